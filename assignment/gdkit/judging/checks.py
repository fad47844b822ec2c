"""A check is one line of a question's feedback: some cases, and a judge for them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from gdkit.judging.cases import Case
from gdkit.judging.judges import Judge, anything, is_of_kind


@dataclass(frozen=True, eq=False)
class Check:
    """An answer passes a check if the judge accepts its result for every case."""

    name: str
    title: str
    judge: Judge | None = None  # the question's own judge unless given
    draw: Callable[..., Case] | None = None
    variants: Sequence[Any] = ()
    listed: Callable[[], Iterable[Case]] = tuple
    guards_arguments: bool = False
    hidden: bool = False
    advice: str = ""  # the author's, for when a test fails


Decorator = Callable[[Callable[..., Any]], Check]


def drawn(*variants: Any, judge: Judge | None = None, hidden: bool = False) -> Decorator:
    """Make a check from a function that draws one case. Its docstring is the line that students read.

    Each variant is passed in turn as a second argument, so that every run covers all of them. Example:

        @drawn(judge=is_short)
        def never_too_long(draw):
            "Is never longer than the limit"
            return Case(dict(v=draw(lists(3)), limit=0.3))
    """

    def make_check(function: Callable[..., Any]) -> Check:
        return Check(function.__name__, title_of(function), judge, draw=function, variants=variants, hidden=hidden)

    return make_check


def listed(judge: Judge | None = None, guards_arguments: bool = False, hidden: bool = False) -> Decorator:
    """Make a check from a function that lists its cases. Its docstring is the line that students read.

    Example:

        @listed(hidden=True)
        def long_vectors():
            "Works on long vectors"
            return [Case(dict(v=[1.0] * size)) for size in (100, 1000)]
    """

    def make_check(function: Callable[..., Any]) -> Check:
        name, title = function.__name__, title_of(function)
        return Check(name, title, judge, listed=function, guards_arguments=guards_arguments, hidden=hidden)

    return make_check


def title_of(function: Callable[..., Any]) -> str:
    if not function.__doc__:
        raise ValueError(f"`{function.__name__}` needs a docstring, which is what students read")
    return " ".join(function.__doc__.split())


EXAMPLES = Check("examples", "Is right on some small examples")
ARGUMENTS = Check("arguments", "Leaves its arguments as they were", anything, guards_arguments=True)
KIND = Check("examples", "Is the right kind of value (whether it is the right one is judged only later)", is_of_kind)
IN_FULL = Check("in_full", "")  # judges a law's case again, by the question's own judge
