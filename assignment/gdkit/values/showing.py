"""Writes results and arguments as short texts."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from gdkit.values.packing import is_numbered

MOST_SHOWN = 12  # entries of a list that is shown whole
ALL_DIGITS = 17


def with_commas(texts: Iterable[str]) -> str:
    """Join the texts, or only the first and the last few if there are many."""
    items = list(texts)
    if len(items) > MOST_SHOWN:
        items = [*items[:3], "...", *items[-2:]]
    return ", ".join(items)


def show(value: Any, digits: int = 10) -> str:
    """Write a value as Python would, with long ones cut short.

    Example: `raise Wrong(f"a list that starts with {show(case.expected[0])}")`
    """
    if isinstance(value, np.ndarray | np.generic):
        return show(value.tolist(), digits)
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}"))
    if isinstance(value, list):
        if len(value) > MOST_SHOWN:
            value = value[:MOST_SHOWN] + value[-2:]  # which spares showing the rest
        return "[" + with_commas(show(item, digits) for item in value) + "]"
    if isinstance(value, dict):
        return "{" + with_commas(f"{show(key)}: {show(item, digits)}" for key, item in value.items()) + "}"
    if isinstance(value, set) and value:
        return "{" + with_commas(sorted(map(show, value))) + "}"
    if isinstance(value, pd.Series | pd.DataFrame):
        return show_table(value, digits)
    if isinstance(value, int) and value.bit_length() > 3000:
        return "an integer of over 900 digits"
    return repr(value)


def show_table(table: Any, digits: int) -> str:
    index = "" if is_numbered(table) else f", index={show(table.index.tolist(), digits)}"
    if isinstance(table, pd.Series):
        return f"pd.Series({show(table.tolist(), digits)}{index})"
    columns = with_commas(f"{show(name)}: {show(column.tolist(), digits)}" for name, column in table.items())
    return "pd.DataFrame({" + columns + "}" + index + ")"


def show_arguments(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{parameter}={show_argument(value)}" for parameter, value in arguments.items())


def show_argument(value: Any) -> str:
    """Write an argument as a student would type it."""
    if isinstance(value, np.ndarray):
        shape = f" of shape {value.shape}" if len(value) > MOST_SHOWN else ""
        return f"np.array({show(value, ALL_DIGITS)}){shape}"
    if isinstance(value, np.random.Generator):
        return f"np.random.default_rng({seed_of(value)})"
    return show(value, ALL_DIGITS)


def seed_of(generator: np.random.Generator) -> Any:
    return getattr(generator.bit_generator.seed_seq, "entropy", None)
