"""Draws a picture from the student's answers, or says why it cannot."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

from gdkit.running.outcomes import describe
from gdkit.running.quiet import ignoring_warnings, showing_nothing
from gdkit.running.stubs import is_stub
from gdkit.running.tracing import TimeLimit, Timeout

Function = Callable[..., Any]

SECONDS = 30


class NoResult(Exception):
    """The message names an answer that returned None."""


def guarded_picture(draw: Function) -> Function:
    """Make a picture say what is missing or wrong in place of a traceback, and keep its prints and warnings away."""

    @functools.wraps(draw)
    def guarded(*arguments: Any, **options: Any) -> Any:
        given = inspect.signature(draw).bind(*arguments, **options).arguments
        for name, value in given.items():
            if draw.__annotations__.get(name) is Function and not callable(value):
                return ask_for_a_function(name, value)
        if unanswered := [getattr(value, "__name__", name) for name, value in given.items() if is_stub(value)]:
            return ask_for(unanswered)
        functions = {name: must_return(name, value) for name, value in given.items() if inspect.isroutine(value)}
        try:
            with showing_nothing(vars(sys.modules["__main__"])), ignoring_warnings(), TimeLimit(SECONDS).watching():
                return draw(**given | functions)
        except (Exception, Timeout) as error:
            return say_why_it_failed(error, given)

    return guarded


def say_why_it_failed(error: BaseException, given: dict[str, Any]) -> None:
    cause = describe(error)
    text = cause.message if isinstance(error, NoResult | Timeout) else f"{cause.kind}: {cause.message}"
    print(f"This picture could not be drawn: {text}")
    if cause.line:
        print(f"The line was: {cause.line}")
    answers = [name for name, value in given.items() if callable(value) and getattr(value, "__name__", "") == name]
    if answers:
        print(f"See that these pass their checks, and then look at what this cell passes in: {', '.join(answers)}")


def must_return(name: str, function: Function) -> Function:
    """Wrap an answer, so that it raises NoResult where it would return None."""

    def call(*arguments: Any, **options: Any) -> Any:
        result = function(*arguments, **options)
        if result is None:
            raise NoResult(f"`{getattr(function, '__name__', name)}` returned None. Is its `return` missing?")
        return result

    return call


def ask_for_a_function(name: str, value: Any) -> None:
    example = f", such as `lambda t: {value}`" if isinstance(value, int | float) else ""
    print(f"`{name}` should be a function{example}. It is a {type(value).__name__}.")


def ask_for(unanswered: list[str]) -> None:
    *others, last = unanswered
    needs = f"your answers to {', '.join(others)} and {last}" if others else f"your answer to {last}"
    print(f"This picture needs {needs}. Then run this cell again.")
