"""Functions to pass to an answer, kept as text so that they can be shown and sent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from types import CodeType
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Formula:
    source: str
    given: str = ""  # code that defines what it uses besides `np`, and is not shown

    def __repr__(self) -> str:
        return self.source

    def build(self) -> Callable[..., Any]:
        return eval(code_of(self.source), dict(names_from(self.given)))


def built(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments, with a real function in place of each formula."""
    return {name: value.build() if isinstance(value, Formula) else value for name, value in arguments.items()}


@lru_cache(maxsize=4096)
def code_of(source: str) -> CodeType:
    return compile(source, "<formula>", "eval")


@cache
def names_from(code: str) -> dict[str, Any]:
    """Those that the instructor's code defines."""
    names = {"np": np, "__name__": "given"}
    exec(code, names)
    return names
