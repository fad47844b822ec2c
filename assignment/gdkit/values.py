"""Turns whatever an answer returns into plain data, and plain data into text."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

MAX_ITEMS = 5_000
MAX_NUMBERS = 20_000
OTHER_TYPE = "a value of type"


class Endless(Exception):
    """An iterable went on far longer than any right answer does."""


def collect(result: Any) -> Any:
    """Run a generator or any other iterable to its end."""
    if isinstance(result, str | dict | pd.DataFrame) or not (
        isinstance(result, Iterable) or hasattr(type(result), "__getitem__")
    ):
        return result
    items = list(islice(result, MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        raise Endless(f"it was still yielding after {MAX_ITEMS:,} items")
    return items


def plain(value: Any, depth: int = 4) -> Any:
    """A float, None, nested lists, a table as {"columns", "rows"}, or words for anything else."""
    if isinstance(value, np.ndarray):
        if value.size > MAX_NUMBERS:
            return f"an array of shape {value.shape}"
        if value.dtype == np.float64 or value.dtype.kind == "i":
            return value.tolist()
        return plain(value.astype(float).tolist() if value.dtype.kind == "f" else value.tolist(), depth)
    if value is None:
        return None
    if isinstance(value, float | Real | Decimal) and not isinstance(value, bool):
        return float(value)
    if isinstance(value, pd.DataFrame):
        return {"columns": [str(name) for name in value.columns], "rows": plain(value.to_numpy())}
    if isinstance(value, pd.Series | pd.Index):
        return plain(value.to_numpy())
    if isinstance(value, Sequence) and not isinstance(value, str) and depth and len(value) <= MAX_ITEMS:
        return [plain(item, depth - 1) for item in value]
    if isinstance(value, bool | np.bool_ | str):
        return ascii(value[:200]) if isinstance(value, str) else str(value)
    if isinstance(value, dict) and depth and len(value) <= MAX_ITEMS:
        return [[f"{key!a:.200}:", plain(value[key], depth - 1)] for key in sorted(value, key=repr)]
    return f"{OTHER_TYPE} {type(value).__name__}"


def as_array(value: Any) -> np.ndarray | None:
    """Plain data as floats, unless it is ragged or holds anything but numbers."""
    try:
        array = np.array(value.get("rows") if isinstance(value, dict) else value)
    except ValueError:
        return None
    return array.astype(float, copy=False) if array.dtype.kind in "fi" else None


def is_alike(yours: Any, expected: Any, tolerance: float) -> bool:
    """For plain data that is not one array, such as a pair of a vector and a number."""
    if isinstance(expected, list):
        is_as_long = isinstance(yours, list) and len(yours) == len(expected)
        return is_as_long and all(is_alike(*pair, tolerance) for pair in zip(yours, expected))
    if isinstance(expected, int | float):
        return isinstance(yours, int | float) and abs(yours - expected) <= tolerance * (1 + abs(expected))
    return bool(yours == expected)


def show(value: Any, digits: int = 10) -> str:
    """A short text for a result."""
    if isinstance(value, np.ndarray | np.generic):
        return show(value.tolist(), digits)
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}"))
    if isinstance(value, list):
        shown = value if len(value) <= 8 else [*value[:3], "...", *value[-2:]]
        return f"[{', '.join(show(item, digits) for item in shown)}]"
    if isinstance(value, dict):
        return f"a DataFrame with columns {show(value.get('columns'))} and rows {show(value.get('rows'))}"
    return str(value)


def show_call(name: str, arguments: dict[str, Any]) -> str:
    return f"{name}({', '.join(f'{parameter}={show_argument(value)}' for parameter, value in arguments.items())})"


def show_argument(value: Any) -> str:
    """An argument as a student would type it, with long ones cut short."""
    if isinstance(value, np.ndarray):
        return f"np.array({show(value, 17)})" + (f" of shape {value.shape}" if len(value) > 8 else "")
    return repr(value) if isinstance(value, str | dict) else show(value, 17)
