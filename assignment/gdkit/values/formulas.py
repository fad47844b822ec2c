"""A formula is a function to pass to an answer. It is kept as text, so that it can be shown and sent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from types import CodeType
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Formula:
    """A formula is a function among a case's arguments. Its code may use `np`.

    Example: `Case(dict(loss=Formula("lambda w: np.sum(w**2)"), start=[1.0]))`
    """

    source: str
    given: str = ""  # code that defines what it uses besides `np`, and is not shown

    def __repr__(self) -> str:
        return self.source

    def build(self) -> Callable[..., Any]:
        return eval(code_of(self.source), dict(names_from(self.given)))


def built(arguments: dict[str, Any]) -> dict[str, Any]:
    """Return the arguments, with a real function in place of each formula.

    Example: `loss = built(case.arguments)["loss"]`
    """
    return {name: value.build() if isinstance(value, Formula) else value for name, value in arguments.items()}


@lru_cache(maxsize=4096)
def code_of(source: str) -> CodeType:
    return compile(source, "<formula>", "eval")


@cache
def names_from(code: str) -> dict[str, Any]:
    """Run the instructor's code once, and return the names that it defines."""
    names = {"np": np, "__name__": "given"}
    exec(code, names)
    return names
