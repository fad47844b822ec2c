"""Every name that a question's file uses. docs/questions.md shows each."""

from collections.abc import Callable
from typing import Any, TypeVar

from gdkit.feedback.sketches import Canvas, Sketch
from gdkit.judging.checks import (
    Case,
    Wrong,
    any_order,
    by_position,
    drawn,
    equal,
    examples,
    in_order,
    is_zero_only_when_due,
    listed,
    same_signs,
    shaped,
    title_of,
)
from gdkit.judging.questions import Trial
from gdkit.judging.strategies import Draw, arrays, counts, lists, numbers, positives
from gdkit.values.formulas import Formula, built
from gdkit.values.packing import as_array
from gdkit.values.showing import show

__all__ = ["Case", "Formula", "Wrong", "drawn", "examples", "listed", "mistake", "non_answer", "picture"]
__all__ += ["any_order", "by_position", "equal", "in_order", "is_zero_only_when_due", "same_signs"]  # judges
__all__ += ["as_array", "built", "shaped", "show"]  # for writing one
__all__ += ["Draw", "arrays", "counts", "lists", "numbers", "positives"]  # for drawing inputs
__all__ += ["Canvas", "Sketch", "Trial"]  # for a picture of a failure

Function = TypeVar("Function", bound=Callable[..., Any])


def mistake(function: Function) -> Function:
    """A wrong answer. An answer that gives the same results is told its docstring, and gets the credit for a slip."""
    return with_role(function, "mistake")


def non_answer(function: Function) -> Function:
    """A mistake whose results take no work to get, so that they earn nothing back."""
    return with_role(function, "non-answer")


def picture(function: Function) -> Function:
    """Returns a Plotly figure. Its parameters name the answers that it needs, and its docstring introduces it."""
    return with_role(function, "picture")


def with_role(function: Any, role: str) -> Any:
    function.gdkit_role, function.gdkit_text = role, title_of(function)
    return function
