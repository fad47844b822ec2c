"""Holds the names that a student may have meant by the one that they wrote."""

from collections import defaultdict
from difflib import get_close_matches

import numpy as np

from gdkit.feedback.mending.trees import Names

# Any name in a group may be written for any other.
MIXED_UP = """
    sum mean, median mean, min max, argmin argmax, idxmin idxmax, sin cos, zeros ones, zeros_like ones_like,
    floor ceil, empty zeros, asarray array, append extend, vstack hstack column_stack array, int float,
    float32 float64, sqrt square abs, choice permutation, shuffle permutation, sort_index sort_values
"""
SIBLINGS = """
    mean average median sum min max std var count, len sum, size count nunique, head tail, loc iloc,
    cumsum cumprod diff, nlargest nsmallest, argmax argmin idxmax idxmin max min, any all, log log10 log2 exp,
    round floor ceil int, sin cos tan, upper lower title, column select drop, take exclude, num_rows num_columns,
    arange linspace, dropna fillna, unique value_counts,
    above below above_or_equal_to below_or_equal_to equal_to, between between_or_equal_to
"""
COMMON_NAMES = "True False None abs enumerate float int len list max min print range round sorted sum tuple zip"
COMMON_TYPES = (list, dict, str, set, np.ndarray)
MOST_SPELLINGS = 2


def index_of(groups: str) -> dict[str, list[str]]:
    """Return, for each name, the other names in its groups."""
    index: dict[str, list[str]] = defaultdict(list)
    for group in groups.split(","):
        names = group.split()
        for name in names:
            index[name] += [other for other in names if other != name]
    return dict(index)


def common_members() -> list[str]:
    """Return the public methods and attributes of the COMMON_TYPES."""
    members: set[str] = set()
    for common_type in COMMON_TYPES:
        members.update(name for name in dir(common_type) if not name.startswith("_"))
    return sorted(members)


MIX_UPS = index_of(MIXED_UP)
SIBLINGS_BY_NAME = index_of(SIBLINGS)
MEMBERS = common_members()


def mixed_up_with(name: str) -> list[str]:
    """Return the functions that are often confused with this one."""
    return MIX_UPS.get(name, [])


def siblings_of(name: str) -> list[str]:
    return list(dict.fromkeys(SIBLINGS_BY_NAME.get(name, [])))


def name_spellings(name: str, names: Names) -> list[str]:
    """Return the known names that this one may be a misspelling of."""
    known = [*COMMON_NAMES.split(), *sorted(names.called), *names.first_set]
    by_lower_case = {other.lower(): other for other in known if other != name}
    matches = get_close_matches(name.lower(), by_lower_case, MOST_SPELLINGS, cutoff=0.7)
    return [by_lower_case[match] for match in matches]


def member_spellings(name: str) -> list[str]:
    """Return the common methods and attributes that this one may be a misspelling of."""
    if name in MEMBERS:
        return []
    return get_close_matches(name, MEMBERS, MOST_SPELLINGS, cutoff=0.75)
