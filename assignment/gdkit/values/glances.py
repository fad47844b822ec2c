"""Describes a value of any size in a few small parts: enough to show it, and to say how it differs from another."""

import contextlib
from collections.abc import Mapping, Sized
from dataclasses import dataclass, field
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from gdkit.values.by_text import PackerOfTests
from gdkit.values.packing import Text, as_array, unpacked
from gdkit.values.showing import show

# Kinds so broad that no right answer has another than the solution.
NOTHING, NUMBER, TEXT, SEQUENCE, TABLE = "None", "one number", "text", "a list, an array or a Series", "a table"
FUNCTION, OTHER = "a function", ""
MOST_NUMBERS = 200
LONGEST_TEXT, SHORT_TEXT = 300, 80
STARTS_OF_A_FUNCTION = ("<function", "<bound method", "<built-in")


@dataclass
class Glance:
    of: str  # the name or the expression
    kind: str = OTHER
    text: str = ""
    shape: list[int] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    numbers: list[float] = field(default_factory=list)  # some from all over it, and then the sum of all


def glance_at(of: str, value: Any) -> Glance:
    glance = Glance(of, broad_kind_of(value), text=f"a value of type {type(value).__name__}")
    with contextlib.suppress(Exception):  # a student's object may raise whatever is asked of it
        glance.text = show(unpacked(PackerOfTests().pack(value)))[:LONGEST_TEXT]
        if glance.kind == TABLE:
            glance.columns = [str(label) for label in value]
            glance.shape = [len(value[next(iter(value))]), len(glance.columns)]
        elif glance.kind == SEQUENCE:
            glance.shape = [len(value)]
        numbers = as_array(value) if glance.kind in (NUMBER, SEQUENCE) else None
        if numbers is not None:
            glance.shape = list(numbers.shape)
            step = 1 + numbers.size // MOST_NUMBERS
            glance.numbers = [*numbers.ravel()[::step].tolist(), float(numbers.sum())]
        if glance.shape and (len(glance.text) > SHORT_TEXT or "..." in glance.text):
            glance.text = in_brief(glance)
    return glance


def in_brief(glance: Glance) -> str:
    if glance.kind == TABLE:
        return f"a table of {glance.shape[0]} rows, with the columns {show(glance.columns)}"[:LONGEST_TEXT]
    start = glance.text if len(glance.text) <= SHORT_TEXT else f"{glance.text[:SHORT_TEXT]} ..."
    size = f"{glance.shape[0]} items" if len(glance.shape) == 1 else f"shape {tuple(glance.shape)}"
    return f"{start} ({size})"


def broad_kind_of(value: Any) -> str:
    if value is None:
        return NOTHING
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    if isinstance(value, Text) and value.text.startswith(STARTS_OF_A_FUNCTION):
        return FUNCTION
    if isinstance(value, bool | np.bool_ | Text | type):
        return OTHER
    if isinstance(value, Number):
        return NUMBER
    if isinstance(value, str):
        return TEXT
    if isinstance(value, list | tuple | np.ndarray | pd.Series | pd.Index):
        return SEQUENCE
    if isinstance(value, pd.DataFrame) or is_a_mapping_of_columns(value):
        return TABLE
    return FUNCTION if callable(value) else OTHER


def is_a_mapping_of_columns(value: Any) -> bool:
    """A `datascience.Table` is one."""
    if not isinstance(value, Mapping) or isinstance(value, dict):
        return False
    return all(isinstance(value[label], Sized) for label in value)
