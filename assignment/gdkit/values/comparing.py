"""Compares results as what they are: by label where they have labels, exactly where they are not floats."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from gdkit.values.packing import EXACT_AS_A_FLOAT, Labelled, Other
from gdkit.values.showing import show

NUMBERS = (int, float, complex)
KINDS: dict[type, str] = dict.fromkeys(NUMBERS, "one number")
KINDS |= {bool: "True or False", str: "text", list: "a list or an array", pd.Interval: "an Interval"}


@dataclass(frozen=True)
class Tolerance:
    relative: float = 0
    absolute: float = 0
    for_integers: float = float("inf")  # the most, where an integer is due

    def of(self, expected: Any) -> Any:
        size = np.nan_to_num(np.asarray(np.abs(expected), dtype=float), posinf=0)
        allowed = self.relative * size + self.absolute
        return np.minimum(allowed, self.for_integers) if np.asarray(expected).dtype.kind == "i" else allowed


def are_close(yours: Any, expected: Any, allowed: Any) -> Any:
    """Compare entry by entry. Missing values equal each other, and so do infinities."""
    close = abs(yours - expected) <= allowed
    return close if np.all(close) else close | (yours == expected) | np.isnan(yours) & np.isnan(expected)


def kind_of(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return KINDS[list if value.ndim else float]
    if value is None or isinstance(value, Other):
        return repr(value)
    return KINDS.get(type(value), f"a {type(value).__name__}")


def difference(yours: Any, expected: Any, tolerance: Tolerance, at: str = "") -> str:
    """Return the first place where they differ, in words, or nothing if there is none."""
    if type(yours) is type(expected) and type(expected) in (int, float, str) and yours == expected:
        return ""
    if isinstance(yours, Labelled) and isinstance(expected, list | np.ndarray):
        yours = yours.astype(object).to_numpy()
    yours, expected = as_lists(yours), as_lists(expected)
    if is_missing(yours) and is_missing(expected) and (at or type(yours) is type(expected)):
        return ""
    if kind_of(yours) != kind_of(expected):
        return f"{place(at)} should be {kind_of(expected)}, not {kind_of(yours)}"
    if isinstance(expected, Labelled):
        return table_difference(yours, expected, tolerance, at)
    if isinstance(expected, dict):
        return dict_difference(yours, expected, tolerance, at)
    if isinstance(expected, list):
        return list_difference(yours, expected, tolerance, at)
    return "" if is_same(yours, expected, tolerance) else f"{place(at)} should be {show(expected)}, not {show(yours)}"


def place(at: str) -> str:
    return f"the value at {at}" if at else "the result"


def as_lists(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def list_difference(yours: list[Any], expected: list[Any], tolerance: Tolerance, at: str, labels: Any = None) -> str:
    if len(yours) != len(expected):
        return f"{place(at)} should have {len(expected)} entries, not {len(yours)}"
    if set(map(type, yours + expected)) == {float}:  # NumPy is much quicker
        with np.errstate(all="ignore"):
            if are_close(np.array(yours), np.array(expected), tolerance.of(expected)).all():
                return ""
    entries = zip(range(len(yours)) if labels is None else labels, yours, expected)
    return first(difference(mine, due, tolerance, f"{at}[{label!r}]") for label, mine, due in entries)


def dict_difference(yours: dict[Any, Any], expected: dict[Any, Any], tolerance: Tolerance, at: str) -> str:
    if odd := odd_label(yours, expected, "key", at):
        return odd
    mine = {key_of(key): item for key, item in yours.items()}
    return first(difference(mine[key_of(key)], due, tolerance, f"{at}[{key!r}]") for key, due in expected.items())


def table_difference(yours: Labelled, expected: Labelled, tolerance: Tolerance, at: str) -> str:
    """Rows are matched by their labels, and those that share a label may come in any order."""
    if odd := odd_column(yours, expected, at) or odd_label(yours.index, expected.index, "row labelled", at):
        return odd
    mine, due = positions_of(yours.index), positions_of(expected.index)
    if len(due) == len(expected) == len(yours):
        order = [mine[key][0] for key in due]
        names = [f"[{name!r}]" for name in expected.columns] if isinstance(expected, pd.DataFrame) else [""]
        columns = zip(names, columns_of(yours.iloc[order], expected), columns_of(expected, expected))
        return first(list_difference(one, other, tolerance, at + name, expected.index) for name, one, other in columns)
    my_rows, due_rows = rows_of(yours, expected), rows_of(expected, expected)
    for key, positions in due.items():
        groups = [my_rows[k] for k in mine[key]], [due_rows[k] for k in positions]
        if odd := odd_row(*groups, tolerance):
            return f"under the label {show(expected.index[positions[0]])}, {place(at)} {odd}"
    return ""


def difference_in_any_order(yours: Any, expected: Any, tolerance: Tolerance) -> str:
    """Compare the rows of tables, whatever their index, or the entries of lists."""
    expected = as_lists(expected)
    yours = yours.astype(object).to_numpy() if isinstance(yours, Labelled) and isinstance(expected, list) else yours
    yours = as_lists(yours)
    if kind_of(yours) != kind_of(expected) or not isinstance(expected, Labelled | list):
        return difference(yours, expected, tolerance)
    if isinstance(expected, Labelled):
        if odd := odd_column(yours, expected, ""):
            return odd
        yours, expected = rows_of(yours, expected), rows_of(expected, expected)
    odd = odd_row(yours, expected, tolerance)
    return odd and f"the result {odd}"


def odd_row(yours: list[Any], expected: list[Any], tolerance: Tolerance) -> str:
    """Pair each row that is due with one of yours, and say what is left over."""
    unpaired = defaultdict(list)
    for row in yours:
        unpaired[roughly(row)].append(row)
    for due in expected:
        likeliest_first = chain([unpaired.get(roughly(due), [])], unpaired.values())
        candidates = ((rows, k) for rows in likeliest_first for k in range(len(rows)))
        pair = next(((rows, k) for rows, k in candidates if not difference(rows[k], due, tolerance, "a row")), None)
        if not pair:
            return f"lacks {show(due)}"
        del pair[0][pair[1]]
    return first(f"has an extra {show(row)}" for rows in unpaired.values() for row in rows)


def roughly(value: Any) -> Any:
    """Return a key that equal values nearly always share. It only says where to look first."""
    if isinstance(value, list):
        return tuple(map(roughly, value))
    if type(value) is float:
        return round(value, 0 if abs(value) > 1e3 else 3) if value == value else None
    return value if isinstance(value, int | str | pd.Timestamp) else None


def key_of(label: Any) -> Any:
    """Missing labels equal each other, and a time is the same only in the same zone."""
    if isinstance(label, tuple):
        return tuple(map(key_of, label))
    if isinstance(label, pd.Timestamp):
        return label.isoformat(), pd.Timestamp
    return None if is_missing(label) else label


def positions_of(labels: Any) -> dict[Any, list[int]]:
    positions = defaultdict(list)
    for position, label in enumerate(labels):
        positions[key_of(label)].append(position)
    return positions


def odd_label(yours: Any, expected: Any, noun: str, at: str) -> str:
    for labels, others, verb in ((expected, yours, "lacks"), (yours, expected, "should not have")):
        keys = set(map(key_of, others))
        for label in labels:
            if key_of(label) not in keys:
                return f"{place(at)} {verb} the {noun} {show(label)}"
    return ""


def odd_column(yours: Labelled, expected: Labelled, at: str) -> str:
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
    columns, positions = [column.tolist() for _, column in table.items()], positions_of(table.columns)
    return [columns[positions[key_of(name)].pop(0)] for name in like.columns]


def rows_of(table: Labelled, like: Labelled) -> list[Any]:
    if isinstance(table, pd.Series):
        return table.tolist()
    columns = columns_of(table, like)
    return [[column[k] for column in columns] for k in range(len(table))]


def first(differences: Any) -> str:
    return next(filter(None, differences), "")


def is_missing(value: Any) -> bool:
    return value is None or value is pd.NaT or isinstance(value, float | complex) and value != value


def is_same(yours: Any, expected: Any, tolerance: Tolerance) -> bool:
    if isinstance(expected, pd.Timestamp):
        return key_of(yours) == key_of(expected)
    if yours == expected:
        return True
    if isinstance(expected, pd.Timedelta):  # which travels in whole microseconds
        return abs(yours - expected) <= pd.Timedelta(microseconds=2) + abs(expected) * tolerance.relative
    if type(expected) not in NUMBERS:
        return False
    if any(type(each) is int and abs(each) >= EXACT_AS_A_FLOAT for each in (yours, expected)):
        return type(expected) is float and abs(yours) < 1e300 and bool(abs(yours - expected) <= tolerance.of(expected))
    return bool(abs(yours - expected) <= tolerance.of(expected))
