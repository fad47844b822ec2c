"""Compares results as what they are: by label where they have labels, exactly where they are not floats."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gdkit.judging.showing import show
from gdkit.judging.values import EXACT_AS_A_FLOAT, Labelled


@dataclass(frozen=True)
class Tolerance:
    relative: float = 0
    absolute: float = 0
    for_integers: float = float("inf")  # the most, where an integer is due

    def of(self, expected: Any) -> Any:
        size = np.nan_to_num(np.abs(np.asarray(expected, dtype=float)), posinf=0)
        allowed = self.relative * size + self.absolute
        return np.minimum(allowed, self.for_integers) if np.asarray(expected).dtype.kind == "i" else allowed


def are_close(yours: Any, expected: Any, allowed: Any) -> Any:
    """Entry by entry. Missing values equal each other, and so do infinities."""
    close = abs(yours - expected) <= allowed
    return close if np.all(close) else close | (yours == expected) | np.isnan(yours) & np.isnan(expected)


def kind_of(value: Any) -> str:
    kinds = {bool: "True or False", int: "one number", float: "one number", str: "text", list: "a list or an array"}
    if isinstance(value, np.ndarray):
        return kinds[list if value.ndim else float]
    return "None" if value is None else kinds.get(type(value), f"a {type(value).__name__}")


def by_label(value: Labelled | dict[Any, Any]) -> dict[Any, Any]:
    """A DataFrame by column. A label that is repeated has the list of its values."""
    groups: dict[Any, list[Any]] = {}
    for label, item in value.items():
        groups.setdefault(None if label != label else label, []).append(item)
    return {label: items if items[1:] else items[0] for label, items in groups.items()}


def difference(yours: Any, expected: Any, tolerance: Tolerance, at: str = "") -> str:
    """The first place where they differ, in words. Empty if there is none."""
    if isinstance(yours, Labelled) and isinstance(expected, list | np.ndarray):
        yours = yours.astype(object).to_numpy()
    yours, expected = (
        each.tolist() if isinstance(each, np.ndarray | np.generic) else each for each in (yours, expected)
    )
    place = f"the value at {at}" if at else "the result"
    if is_missing(yours) and is_missing(expected) and (at or type(yours) is type(expected)):
        return ""
    if kind_of(yours) != kind_of(expected):
        return f"{place} should be {kind_of(expected)}, not {kind_of(yours)}"
    if isinstance(expected, Labelled | dict):
        noun = {pd.DataFrame: "column", pd.Series: "row labelled"}.get(type(expected), "key")
        yours, expected = by_label(yours), by_label(expected)
        for label in [*expected, *yours]:
            if (label in yours) != (label in expected):
                return f"{place} {'lacks' if label in expected else 'should not have'} the {noun} {show(label)}"
        pairs = [(label, yours[label], item) for label, item in expected.items()]
    elif isinstance(expected, list):
        if len(yours) != len(expected):
            return f"{place} should have {len(expected)} entries, not {len(yours)}"
        pairs = list(zip(range(len(yours)), yours, expected))
    else:
        return "" if is_same(yours, expected, tolerance) else f"{place} should be {show(expected)}, not {show(yours)}"
    differences = (difference(mine, due, tolerance, f"{at}[{label!r}]") for label, mine, due in pairs)
    return next(filter(None, differences), "")


def is_missing(value: Any) -> bool:
    return value is None or value is pd.NaT or isinstance(value, float) and value != value


def is_same(yours: Any, expected: Any, tolerance: Tolerance) -> bool:
    if yours == expected:
        return True
    if isinstance(expected, pd.Timedelta):  # which travels in whole microseconds
        return abs(yours - expected) <= pd.Timedelta(microseconds=2) + abs(expected) * tolerance.relative
    if type(expected) not in (int, float):
        return False
    if any(type(each) is int and abs(each) >= EXACT_AS_A_FLOAT for each in (yours, expected)):
        return type(expected) is float and abs(yours) < 1e300 and bool(abs(yours - expected) <= tolerance.of(expected))
    return bool(abs(yours - expected) <= tolerance.of(expected))
