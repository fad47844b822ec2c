"""Compares results as what they are: by label where they have labels, exactly where they are not floats."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from gdkit.values.packing import EXACT_AS_A_FLOAT, Labelled, Other, Text
from gdkit.values.showing import show

NUMBERS = (int, float, complex)
DIGITS_OF_A_LABEL = 12
KINDS: dict[type, str] = dict.fromkeys(NUMBERS, "one number")
KINDS |= {bool: "True or False", str: "text", list: "a list or an array", pd.Interval: "an Interval"}


@dataclass(frozen=True)
class Tolerance:
    relative: float = 0
    absolute: float = 0
    for_integers: float = float("inf")  # the most, where an integer is due
    noise: float = 0  # numbers that are smaller than this all count as 0

    def of(self, expected: Any) -> Any:
        """Return the error that is allowed in each of these numbers."""
        size = np.nan_to_num(np.asarray(np.abs(expected), dtype=float), posinf=0)
        allowed = self.relative * size + self.absolute + (size < self.noise) * (self.noise + size)
        if np.asarray(expected).dtype.kind == "i":
            return np.minimum(allowed, self.for_integers)
        return allowed


def are_close(yours: Any, expected: Any, allowed: Any) -> Any:
    """Compare entry by entry. Missing values equal each other, and so do infinities."""
    close = abs(yours - expected) <= allowed
    if np.all(close):
        return close
    both_missing = np.isnan(yours) & np.isnan(expected)
    return close | (yours == expected) | both_missing


def kind_of(value: Any) -> str:
    """Name the kind of a value, in words that a student knows."""
    if isinstance(value, np.ndarray):
        return KINDS[list if value.ndim else float]
    if value is None or isinstance(value, Other | Text):
        return repr(value)
    return KINDS.get(type(value), f"a {type(value).__name__}")


def difference(yours: Any, expected: Any, tolerance: Tolerance, at: str = "") -> str:
    """Return the first place where they differ, in words, or nothing if there is none.

    `at` is the path to these values inside the whole result, such as `[2]['mass']`.
    """
    has_the_same_type = type(yours) is type(expected)
    if has_the_same_type and type(expected) in (int, float, str) and yours == expected:
        return ""
    if isinstance(yours, Labelled) and isinstance(expected, list | np.ndarray):
        yours = yours.astype(object).to_numpy()
    yours, expected = as_lists(yours), as_lists(expected)
    any_missing_value_will_do = bool(at) or type(yours) is type(expected)  # but a whole result of None is not NaN
    if is_missing(yours) and is_missing(expected) and any_missing_value_will_do:
        return ""
    if kind_of(yours) != kind_of(expected):
        return f"{place(at)} should be {kind_of(expected)}, not {kind_of(yours)}"
    if isinstance(expected, Labelled):
        return table_difference(yours, expected, tolerance, at)
    if isinstance(expected, dict):
        return dict_difference(yours, expected, tolerance, at)
    if isinstance(expected, list):
        return list_difference(yours, expected, tolerance, at)
    if is_same(yours, expected, tolerance):
        return ""
    return f"{place(at)} should be {show(expected)}, not {show(yours)}"


def place(at: str) -> str:
    return f"the value at {at}" if at else "the result"


def as_lists(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def list_difference(yours: list[Any], expected: list[Any], tolerance: Tolerance, at: str, labels: Any = None) -> str:
    """Compare entry by entry. A difference is named by its position, or by its label if there are `labels`."""
    if len(yours) != len(expected):
        return f"{place(at)} should have {len(expected)} entries, not {len(yours)}"
    if set(map(type, yours + expected)) == {float}:  # NumPy is much quicker
        with np.errstate(all="ignore"):
            if are_close(np.array(yours), np.array(expected), tolerance.of(expected)).all():
                return ""
    if labels is None:
        labels = range(len(yours))
    for label, mine, due in zip(labels, yours, expected):
        if found := difference(mine, due, tolerance, f"{at}[{label!r}]"):
            return found
    return ""


def dict_difference(yours: dict[Any, Any], expected: dict[Any, Any], tolerance: Tolerance, at: str) -> str:
    if odd := odd_label(yours, expected, "key", at):
        return odd
    mine = {key_of(key): item for key, item in yours.items()}
    for key, due in expected.items():
        if found := difference(mine[key_of(key)], due, tolerance, f"{at}[{key!r}]"):
            return found
    return ""


def table_difference(yours: Labelled, expected: Labelled, tolerance: Tolerance, at: str) -> str:
    """Compare the rows that have the same label. Those that share a label may come in any order."""
    if odd := odd_column(yours, expected, at):
        return odd
    if odd := odd_label(yours.index, expected.index, "row labelled", at):
        return odd
    mine, due = positions_of(yours.index), positions_of(expected.index)
    has_one_row_a_label = len(due) == len(expected) == len(yours)
    if has_one_row_a_label:
        order = [mine[key][0] for key in due]
        return column_difference(yours.iloc[order], expected, tolerance, at)
    my_rows, due_rows = rows_of(yours, expected), rows_of(expected, expected)
    for key, positions in due.items():
        my_group = [my_rows[position] for position in mine[key]]
        due_group = [due_rows[position] for position in positions]
        if odd := odd_row(my_group, due_group, tolerance):
            return f"under the label {show(expected.index[positions[0]])}, {place(at)} {odd}"
    return ""


def column_difference(yours: Labelled, expected: Labelled, tolerance: Tolerance, at: str) -> str:
    """Compare tables whose rows are in the same order."""
    paths = [at]
    if isinstance(expected, pd.DataFrame):
        paths = [f"{at}[{name!r}]" for name in expected.columns]
    for path, mine, due in zip(paths, columns_of(yours, expected), columns_of(expected, expected)):
        if found := list_difference(mine, due, tolerance, path, expected.index):
            return found
    return ""


def difference_in_any_order(yours: Any, expected: Any, tolerance: Tolerance) -> str:
    """Compare the rows of tables, whatever their index, or the entries of lists."""
    expected = as_lists(expected)
    if isinstance(yours, Labelled) and isinstance(expected, list):
        yours = yours.astype(object).to_numpy()
    yours = as_lists(yours)
    if kind_of(yours) != kind_of(expected) or not isinstance(expected, Labelled | list):
        return difference(yours, expected, tolerance)
    if isinstance(expected, Labelled):
        if odd := odd_column(yours, expected, ""):
            return odd
        yours, expected = rows_of(yours, expected), rows_of(expected, expected)
    if odd := odd_row(yours, expected, tolerance):
        return f"the result {odd}"
    return ""


def odd_row(yours: list[Any], expected: list[Any], tolerance: Tolerance) -> str:
    """Pair each row that is due with one of yours, and say what is left over."""
    unpaired = defaultdict(list)
    for row in yours:
        unpaired[roughly(row)].append(row)
    for due in expected:
        likeliest_first = chain([unpaired.get(roughly(due), [])], unpaired.values())
        if not any(take_out(due, rows, tolerance) for rows in likeliest_first):
            return f"lacks {show(due)}"
    for row in chain.from_iterable(unpaired.values()):
        return f"has an extra {show(row)}"
    return ""


def take_out(due: Any, rows: list[Any], tolerance: Tolerance) -> bool:
    """Remove the first of the rows that equals this one, and say whether there was any."""
    for position, row in enumerate(rows):
        if not difference(row, due, tolerance, "a row"):
            del rows[position]
            return True
    return False


def roughly(value: Any) -> Any:
    """Return a key that equal values nearly always share. It only says where to look first."""
    if isinstance(value, list):
        return tuple(map(roughly, value))
    if type(value) is float and not is_missing(value):
        digits = 0 if abs(value) > 1e3 else 3
        return round(value, digits)
    return value if isinstance(value, int | str | pd.Timestamp) else None


def key_of(label: Any) -> Any:
    """Return a key that is equal for labels that count as the same.

    Missing labels equal each other, floats may differ by rounding, and a time is the same only in the same zone.
    """
    if isinstance(label, tuple):
        return tuple(map(key_of, label))
    if isinstance(label, pd.Timestamp):
        return label.isoformat(), pd.Timestamp
    if is_missing(label):
        return None
    if isinstance(label, float) and not label.is_integer():
        return float(f"{label:.{DIGITS_OF_A_LABEL}g}")
    return label


def positions_of(labels: Any) -> dict[Any, list[int]]:
    positions = defaultdict(list)
    for position, label in enumerate(labels):
        positions[key_of(label)].append(position)
    return positions


def odd_label(yours: Any, expected: Any, noun: str, at: str) -> str:
    """Name a label that only one of the two has, if there is any."""
    for labels, others, verb in ((expected, yours, "lacks"), (yours, expected, "should not have")):
        keys = set(map(key_of, others))
        for label in labels:
            if key_of(label) not in keys:
                return f"{place(at)} {verb} the {noun} {show(label)}"
    return ""


def odd_column(yours: Labelled, expected: Labelled, at: str) -> str:
    """Name a column that the two do not have equally often, if there is any."""
    if isinstance(expected, pd.Series):
        return ""
    if odd := odd_label(yours.columns, expected.columns, "column", at):
        return odd
    mine = positions_of(yours.columns)
    for key, due in positions_of(expected.columns).items():
        if len(mine[key]) != len(due):
            return f"{place(at)} has {len(mine[key])} columns named {show(key)}, not {len(due)}"
    return ""


def columns_of(table: Labelled, like: Labelled) -> list[list[Any]]:
    """Return its columns, in the order that the other table has them."""
    if isinstance(table, pd.Series):
        return [table.tolist()]
    columns = [column.tolist() for _, column in table.items()]
    positions = positions_of(table.columns)
    return [columns[positions[key_of(name)].pop(0)] for name in like.columns]


def rows_of(table: Labelled, like: Labelled) -> list[Any]:
    """Return its rows, with the columns in the order that the other table has them."""
    if isinstance(table, pd.Series):
        return table.tolist()
    columns = columns_of(table, like)
    return [[column[row] for column in columns] for row in range(len(table))]


def is_missing(value: Any) -> bool:
    if isinstance(value, float | complex):
        return value != value
    return value is None or value is pd.NaT


def is_same(yours: Any, expected: Any, tolerance: Tolerance) -> bool:
    """Compare two single values of one kind."""
    if isinstance(expected, pd.Timestamp):
        return key_of(yours) == key_of(expected)
    if yours == expected:
        return True
    if isinstance(expected, set):
        return set(map(key_of, yours)) == set(map(key_of, expected))
    if isinstance(expected, pd.Timedelta):  # which travels in whole microseconds
        return abs(yours - expected) <= pd.Timedelta(microseconds=2) + abs(expected) * tolerance.relative
    if type(expected) not in NUMBERS:
        return False
    if is_a_huge_integer(yours) or is_a_huge_integer(expected):
        can_be_rounded = type(expected) is float and abs(yours) < 1e300
        if not can_be_rounded:
            return False
    return bool(abs(yours - expected) <= tolerance.of(expected))


def is_a_huge_integer(value: Any) -> bool:
    return type(value) is int and abs(value) >= EXACT_AS_A_FLOAT
