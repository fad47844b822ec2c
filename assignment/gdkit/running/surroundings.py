"""Describes the names and labels around an answer, which an edit may put in the place of those that it uses."""

import contextlib
import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import pandas as pd

from gdkit.values.glances import TABLE, broad_kind_of

MOST_LABELS = 30  # of one table


@dataclass
class Surroundings:
    kinds: dict[str, str] = field(default_factory=dict)  # by name, the latest last
    labels: list[list[str]] = field(default_factory=list)  # of each table that the answer reads


def surroundings_in(notebook: dict[str, Any], read: Iterable[str]) -> Surroundings:
    found = Surroundings()
    for name, value in notebook.items():
        is_a_librarys = isinstance(value, ModuleType) or (callable(value) and not is_the_notebooks(value))
        if not name.startswith("_") and name not in ("In", "Out", "grader") and not is_a_librarys:
            found.kinds[name] = broad_kind_of(value) or type(value).__name__
    for name in sorted(found.kinds.keys() & set(read)):
        value = notebook[name]
        if found.kinds[name] == TABLE or isinstance(value, Mapping | pd.Series):
            labels = list(value.keys())[:MOST_LABELS]
            found.labels.append([label for label in labels if isinstance(label, str)])
    return found


def is_the_notebooks(value: Any) -> bool:
    return getattr(value, "__module__", "") == "__main__"


def copies_of(names: Iterable[str], notebook: dict[str, Any]) -> dict[str, Any]:
    """Return a copy of the data that each name holds, so that what one patch changes is not left to the next."""
    copies: dict[str, Any] = {}
    already: dict[int, Any] = {}
    for name in notebook.keys() & set(names):
        if not isinstance(notebook[name], ModuleType) and not callable(notebook[name]):
            with contextlib.suppress(Exception):  # such as a connection, which is used as it is
                copies[name] = copy.deepcopy(notebook[name], already)
    return copies
