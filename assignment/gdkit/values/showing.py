"""Short texts for results and for calls."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from gdkit.values.packing import is_numbered

MOST_SHOWN = 12  # entries of a list that is shown whole


def with_commas(texts: Iterable[str]) -> str:
    items = list(texts)
    return ", ".join(items if len(items) <= MOST_SHOWN else [*items[:3], "...", *items[-2:]])


def show(value: Any, digits: int = 10) -> str:
    """As Python would write it, with long ones cut short."""
    if isinstance(value, np.ndarray | np.generic):
        return show(value.tolist(), digits)
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}"))
    if isinstance(value, list):
        ends = value if len(value) <= MOST_SHOWN else value[:MOST_SHOWN] + value[-2:]
        return f"[{with_commas(show(item, digits) for item in ends)}]"
    if isinstance(value, dict):
        return f"{{{with_commas(f'{show(key)}: {show(item, digits)}' for key, item in value.items())}}}"
    if isinstance(value, set):
        return f"{{{with_commas(sorted(map(show, value)))}}}" if value else "set()"
    if isinstance(value, pd.Series | pd.DataFrame):
        index = "" if is_numbered(value) else f", index={show(value.index.tolist(), digits)}"
        if isinstance(value, pd.Series):
            return f"pd.Series({show(value.tolist(), digits)}{index})"
        columns = with_commas(f"{show(name)}: {show(column.tolist(), digits)}" for name, column in value.items())
        return f"pd.DataFrame({{{columns}}}{index})"
    if isinstance(value, int) and value.bit_length() > 3000:
        return "an integer of over 900 digits"
    return repr(value)


def show_arguments(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{parameter}={show_argument(value)}" for parameter, value in arguments.items())


def show_argument(value: Any) -> str:
    """As a student would type it."""
    if isinstance(value, np.ndarray):
        return f"np.array({show(value, 17)})" + (f" of shape {value.shape}" if len(value) > MOST_SHOWN else "")
    if isinstance(value, np.random.Generator):
        return f"np.random.default_rng({seed_of(value)})"
    return show(value, 17)


def seed_of(generator: np.random.Generator) -> Any:
    return getattr(generator.bit_generator.seed_seq, "entropy", None)
