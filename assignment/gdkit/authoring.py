"""Gathers every name that a question's file uses. Each has an example where it is defined."""

from collections.abc import Callable
from typing import Any, TypeVar

from gdkit.feedback.sketches import Canvas, Sketch
from gdkit.judging.cases import Case, examples
from gdkit.judging.checks import drawn, listed, title_of
from gdkit.judging.judges import (
    Wrong,
    any_order,
    by_position,
    equal,
    in_order,
    is_zero_only_when_due,
    same_signs,
    shaped,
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
    """Mark a wrong answer. An answer with the same results is told its docstring, and gets the credit for a slip.

    Example:

        @mistake
        def always_scaled(v, limit):
            "A short vector should stay as it is."
            return limit * np.array(v) / np.linalg.norm(v)
    """
    return with_role(function, "mistake")


def non_answer(function: Function) -> Function:
    """Mark a mistake whose results take no work to get. It is named, but earns nothing back.

    Example:

        @non_answer
        def unchanged(v, limit):
            "It returns the vector as it came."
            return v
    """
    return with_role(function, "non-answer")


def picture(function: Function) -> Function:
    """Mark a function that returns a Plotly figure. Its parameters name the answers that it needs.

    Example:

        @picture
        def lengths(clip):
            "Look for the line levelling off."
            return go.Figure(go.Scatter(y=[clip([k / 4], 1.0)[0] for k in range(1, 9)]))
    """
    return with_role(function, "picture")


def with_role(function: Any, role: str) -> Any:
    function.gdkit_role = role
    function.gdkit_text = title_of(function)
    return function
