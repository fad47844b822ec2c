"""What a question, a check and a case are, and how one result is judged."""

import pickle
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from gdkit.running.calls import Convention, Outcome
from gdkit.values import as_array, is_alike


@dataclass(eq=False)
class Case:
    """One input, and the right result where there is only one."""

    arguments: dict[str, Any]
    expected: Any = None
    tolerance: Any = None
    repeat: int = 1
    traits: tuple[str, ...] = ()  # labels of hints that apply if only such cases fail

    def __post_init__(self) -> None:
        if (numbers := as_array(self.expected)) is not None:
            self.expected = numbers
            if self.tolerance is None:
                self.tolerance = tolerance_for(10 + np.abs(numbers).max(initial=0))

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.expected, np.ndarray)

    @cached_property
    def packed(self) -> bytes:
        return pickle.dumps(self.arguments)

    @property
    def call(self) -> tuple[bytes, int]:
        """As a worker takes it."""
        return self.packed, self.repeat

    def matches(self, yours: np.ndarray | None, target: Any = None) -> bool:
        """Whether `yours` is the expected result, or else `target`, apart from rounding."""
        target = self.expected if target is None else target
        if yours is None or yours.shape != np.shape(target):
            return False
        return bool((abs(yours - target) <= self.tolerance).all())


def examples(*arguments: dict[str, Any]) -> list[Case]:
    """Inputs small enough to work by hand. Their expected results are filled in when the question is loaded."""
    return list(map(Case, arguments))


def tolerance_for(size_of_terms: Any) -> Any:
    """Well above what rearranging a formula changes (1e-10), and well below a real error (1e-7)."""
    return 2e-9 * size_of_terms


class Wrong(Exception):
    """A result is not right. `expected` is a value or a description; `label` names the mistake, if known."""

    def __init__(self, expected: Any, label: str = "") -> None:
        self.expected = expected
        self.label = label


Judge = Callable[[Case, Any], bool | None]  # it raises, asserts, or returns False


def equal(case: Case, value: Any) -> None:
    if not (case.matches(as_array(value)) if case.is_numeric else is_alike(value, case.expected, tolerance_for(10))):
        raise Wrong(case.expected)


def shaped(case: Case, value: Any) -> np.ndarray:
    """The value as an array, which must be finite and have the expected shape."""
    yours = as_array(value)
    if yours is None or yours.shape != case.expected.shape or not np.isfinite(yours).all():
        raise Wrong(case.expected)
    return yours


def same_signs(case: Case, value: Any) -> None:
    """Right about positive, negative and zero, whatever the size."""

    def signs(numbers: np.ndarray) -> np.ndarray:
        return np.sign(numbers) * (abs(numbers) > case.tolerance)

    if not np.array_equal(signs(shaped(case, value)), signs(case.expected)):
        raise Wrong(case.expected)


def is_zero_only_when_due(case: Case, value: Any) -> None:
    if case.matches(shaped(case, value), 0 * case.expected) == case.expected.any():
        raise Wrong(case.expected)


def anything(case: Case, value: Any) -> None:
    """For a check that looks at the arguments afterwards, not at the result."""


def squeezed(case: Case, value: Any) -> tuple[Any, Wrong] | None:
    """The usual slip of form: an axis of length 1 too many or too few, as in a column for a vector."""
    yours = as_array(value) if case.is_numeric else None
    if yours is None or yours.shape == case.expected.shape or yours.squeeze().shape != case.expected.squeeze().shape:
        return None
    return yours.reshape(case.expected.shape).tolist(), Wrong(case.expected, "wrong_form")


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    title: str
    judge: Judge | None = None  # the question's own judge unless given
    draw: Callable[..., Case] | None = None
    variants: Sequence[Any] = ()
    listed: Callable[[], Iterable[Case]] = tuple
    guards_arguments: bool = False
    hidden: bool = False


Decorator = Callable[[Callable[..., Any]], Check]


def drawn(*variants: Any, judge: Judge | None = None, hidden: bool = False) -> Decorator:
    """Make a check from a function that draws one case. Its docstring is the line that students read.

    Each variant is passed in turn as a second argument, so that every run covers all of them.
    """
    return lambda function: Check(function.__name__, title_of(function), judge, function, variants, hidden=hidden)


def listed(judge: Judge | None = None, guards_arguments: bool = False, hidden: bool = False) -> Decorator:
    """Make a check from a function that lists its cases."""
    return lambda f: Check(f.__name__, title_of(f), judge, listed=f, guards_arguments=guards_arguments, hidden=hidden)


def title_of(function: Callable[..., Any]) -> str:
    if not function.__doc__:
        raise ValueError(f"`{function.__name__}` needs a docstring, which is what students read")
    return " ".join(function.__doc__.split())


@dataclass(eq=False)
class Trial:
    """A case, what the answer did with it, and the verdict."""

    check: Check
    case: Case
    outcome: Outcome
    value: Any  # the result, with any slip of form mended
    wrong: Wrong | None = None
    slip: Wrong | None = None

    @cached_property
    def yours(self) -> Any:
        return as_array(self.value)

    @property
    def has_shape(self) -> bool:
        """The result is numbers, in the shape that is due."""
        return self.case.is_numeric and self.yours is not None and self.yours.shape == self.case.expected.shape

    @property
    def has_side_effect(self) -> bool:
        return bool(self.outcome.changed or self.outcome.overwrote)

    @property
    def is_flawed(self) -> bool:
        return bool(self.wrong or self.slip)


@dataclass
class Mistake:
    """A classic mistake, known by the results that it gives. `predict` may have none for a case."""

    label: str
    text: str
    predict: Callable[[Case], Any]


EXAMPLES = Check("examples", "Is right on some small examples")
ARGUMENTS = Check("arguments", "Leaves its arguments as they were", anything, guards_arguments=True)
IN_FULL = Check("in_full", "")


@dataclass(eq=False)
class Question:
    """`parts` holds what the question's files define. docs/questions.md lists the names that count."""

    name: str
    parts: Mapping[str, Any]
    cases: dict[str, list[Case]] = field(default_factory=dict)  # by check
    mistakes: list[Mistake] = field(default_factory=list)

    @cached_property
    def checks(self) -> list[Check]:
        """The public ones first."""
        own = [part for part in self.parts.values() if isinstance(part, Check)]
        return [EXAMPLES, *(c for c in own if not c.hidden), ARGUMENTS, *(c for c in own if c.hidden)]

    @property
    def convention(self) -> Convention:
        return self.parts.get("CONVENTION", Convention())

    def queue(self, hidden: bool) -> list[tuple[Check, Case]]:
        return [(check, case) for check in self.checks if check.hidden == hidden for case in self.cases[check.name]]

    def set_examples(self, cases: list[Case]) -> None:
        self.parts.get("EXAMPLES", [])[:] = cases  # laws may draw from them
        self.cases["examples"] = self.cases["arguments"] = [*cases, cases[0]]  # once more, in case it remembers

    def trial(self, check: Check, case: Case, outcome: Outcome) -> Trial:
        trial = Trial(check, case, outcome, outcome.value)
        if outcome.error:
            trial.wrong = Wrong(case.expected)
            return trial
        trial.wrong = self.verdict(check, case, trial.value)
        if trial.wrong and (mended := self.parts.get("mend_form", squeezed)(case, trial.value)):
            value, trial.slip = mended
            # Plain data, as every result is.
            trial.value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
            trial.wrong = self.verdict(check, case, trial.value)
        if check.guards_arguments and not trial.wrong and trial.has_side_effect:
            trial.wrong = Wrong(None)
        return trial

    def verdict(self, check: Check, case: Case, value: Any) -> Wrong | None:
        try:
            returned = (check.judge or self.parts.get("judge", equal))(case, value)
            if returned is not None and not returned:
                return Wrong(case.expected)
        except Wrong as wrong:
            return wrong.with_traceback(None)
        except AssertionError as failed:  # the short way to state a law
            return Wrong(str(failed) or case.expected)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return Wrong(case.expected)  # a judge need not foresee every shape that a wrong result may have
        return None


def public_question(name: str, parts: Mapping[str, Any]) -> Question:
    """From the names in a built test file, whose CASES and MISTAKES stand in for the reference."""
    question = Question(name, dict(parts), dict(parts["CASES"]))
    question.set_examples(cases := parts["CASES"]["examples"])
    for label, (text, results) in parts["MISTAKES"].items():
        question.mistakes.append(Mistake(label, text, dict(zip(cases, results)).get))
    return question
