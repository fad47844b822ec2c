"""All that a question's file needs. docs/questions.md has an example of each."""

from collections.abc import Callable
from typing import Any, TypeVar

from gdkit.checks import Case, Wrong, drawn, examples, listed, title_of
from gdkit.formulas import Formula
from gdkit.running.calls import Convention

__all__ = ["Case", "Convention", "Formula", "Wrong", "drawn", "examples", "listed", "mistake", "picture"]

Function = TypeVar("Function", bound=Callable[..., Any])


def mistake(function: Function) -> Function:
    """A wrong answer. Its name is the label, and its docstring the hint for answers that give the same results."""
    vars(function).update(role="mistake", text=title_of(function))
    return function


def picture(function: Function) -> Function:
    """Returns a Plotly figure. Its parameters name the answers that it needs, and its docstring introduces it."""
    vars(function).update(role="picture", text=title_of(function))
    return function
