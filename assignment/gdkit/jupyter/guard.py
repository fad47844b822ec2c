"""Draws a picture from the student's answers, or says why it cannot."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

from gdkit.running.calls import describe, is_stub
from gdkit.running.quiet import ignoring_warnings, showing_nothing
from gdkit.running.tracing import TimeLimit, Timeout

Function = Callable[..., Any]

SECONDS = 30


class NoResult(Exception):
    """The message names an answer that returned None."""


def guarded_picture(draw: Function) -> Function:
    """Says what is missing or wrong in place of a traceback, and keeps prints and warnings out of the way."""

    @functools.wraps(draw)
    def guarded(*arguments: Any, **options: Any) -> Any:
        given = inspect.signature(draw).bind(*arguments, **options).arguments
        functions = {name: f for name, f in given.items() if callable(f)}
        for name in given.keys() - functions.keys():
            if draw.__annotations__.get(name) is Function:
                example = f", such as `lambda t: {given[name]}`" if isinstance(given[name], int | float) else ""
                return print(f"`{name}` should be a function{example}. It is a {type(given[name]).__name__}.")
        if unanswered := [getattr(f, "__name__", name) for name, f in given.items() if is_stub(f)]:
            return ask_for(unanswered)
        try:
            with showing_nothing(vars(sys.modules["__main__"])), ignoring_warnings(), TimeLimit(SECONDS).watching():
                return draw(
                    **given | {name: must_return(name, f) for name, f in functions.items() if inspect.isroutine(f)}
                )
        except (Exception, Timeout) as error:
            cause = describe(error)
            text = cause.message if isinstance(error, NoResult | Timeout) else f"{cause.kind}: {cause.message}"
            print(f"This picture could not be drawn: {text}")
            if cause.line:
                print(f"The line was: {cause.line}")
            if answers := ", ".join(name for name, f in functions.items() if name == getattr(f, "__name__", "")):
                print(f"See that these pass their checks, and then look at what this cell passes in: {answers}")
            return None

    return guarded


def must_return(name: str, function: Function) -> Function:
    def call(*arguments: Any, **options: Any) -> Any:
        if (result := function(*arguments, **options)) is None:
            raise NoResult(f"`{getattr(function, '__name__', name)}` returned None. Is its `return` missing?")
        return result

    return call


def ask_for(unanswered: list[str]) -> None:
    *others, last = unanswered
    needs = f"your answers to {', '.join(others)} and {last}" if others else f"your answer to {last}"
    print(f"This picture needs {needs}. Then run this cell again.")
