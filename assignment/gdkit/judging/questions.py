"""A question as the notebook and the grader both know it, and the trial of one result."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from gdkit.judging.checks import ARGUMENTS, EXAMPLES, Case, Check, Wrong, equal, squeezed
from gdkit.running.calls import Convention, Outcome
from gdkit.running.environment import Environment
from gdkit.running.statements import Statement, answered_in
from gdkit.values.comparing import Tolerance
from gdkit.values.packing import Labelled, as_array, parts_of, unpacked

DEFAULT_TOLERANCE, FOR_INTEGERS = 1e-6, 1e-3


@dataclass(frozen=True)
class Facts:
    """What the build works out about a question. The students' test file holds it too."""

    number: int = 0  # in the notebook
    convention: Convention = Convention()
    environment: Environment = Environment()
    given: tuple[str, ...] = ()  # names that the handout defines, which are no part of an answer
    may_change_arguments: bool = False
    typical_size: float = 0  # of the numbers in its results
    has_labels: bool = False  # its results hold a Series or a DataFrame
    order_counts: bool = False  # only because its result is a table that is indexed by a count
    answer_names: tuple[str, ...] = ()  # that its solution sets
    builds_on: tuple[str, ...] = ()  # the earlier questions whose names its solution uses
    has_hidden_checks: bool = True
    all_or_nothing: bool = False
    laws_a_constant_passes: tuple[str, ...] = ()  # laws that a constant passes
    laws_needing_the_reference: tuple[
        str, ...
    ] = ()  # laws that need the reference's result, so only their stored cases are tried


@dataclass(eq=False)
class Trial:
    """A case, what the answer did with it, and the verdict."""

    check: Check
    case: Case
    outcome: Outcome
    question: "Question"
    wrong: Wrong | None = None
    wrong_form: Wrong | None = None  # such as a column for a vector

    def __post_init__(self) -> None:
        if self.question.facts.may_change_arguments:
            self.outcome = replace(self.outcome, changed="", overwrote=False)

    @cached_property
    def value(self) -> Any:
        """The result, with any slip of form mended."""
        return self.question.value_of(self.outcome)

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
        return bool(self.wrong or self.wrong_form)


@dataclass
class Mistake:
    """A classic mistake, known by the results that it gives. `predict` gives None where it has none."""

    label: str
    text: str
    predict: Callable[[Case], Any]
    is_a_slip: bool = True


@dataclass(eq=False)
class Question:
    """`parts` holds what the question's file defines. docs/questions.md lists the names that count."""

    name: str
    parts: Mapping[str, Any]
    facts: Facts
    cases: dict[str, list[Case]] = field(default_factory=dict)  # by check
    mistakes: list[Mistake] = field(default_factory=list)

    @property
    def checks(self) -> list[Check]:
        """The public ones first."""
        public, hidden = ([each for each in self.own_checks if each.hidden == kind] for kind in (False, True))
        if self.convention.is_tested_by_cells:
            return public + hidden
        guard = [] if self.facts.may_change_arguments else [ARGUMENTS]
        return [EXAMPLES, *public, *guard, *hidden]

    @property
    def answer_names(self) -> tuple[str, ...]:
        return self.facts.answer_names

    def is_answered_in(self, statements: Iterable[Statement]) -> bool:
        """This goes by the text. A question that sets no name, as when it edits a table, counts as answered."""
        return not self.answer_names or bool(answered_in(statements, self.answer_names))

    @cached_property
    def own_checks(self) -> list[Check]:
        return list(dict.fromkeys(part for part in self.parts.values() if isinstance(part, Check)))

    @property
    def convention(self) -> Convention:
        return self.facts.convention

    def queue(self, hidden: bool) -> list[tuple[Check, Case]]:
        return [(check, case) for check in self.checks if check.hidden == hidden for case in self.cases[check.name]]

    def set_examples(self, cases: list[Case]) -> None:
        self.parts.get("EXAMPLES", [])[:] = cases  # laws may draw from them
        self.cases["examples"] = self.cases["arguments"] = [*cases, cases[0]]  # once more, in case it remembers

    def with_tolerance(self, case: Case) -> Case:
        """The case's own, or else the file's, or else the default."""
        if case.tolerance is not None or not case.is_solved:
            return case
        given = self.parts.get("TOLERANCE")
        if callable(given):
            return replace(case, tolerance=given(case.expected))
        share = given or DEFAULT_TOLERANCE
        tolerance = Tolerance(share, share * self.facts.typical_size, float("inf") if given else FOR_INTEGERS)
        return replace(
            case, tolerance=tolerance.of(case.expected) if isinstance(case.expected, np.ndarray) else tolerance
        )

    def value_of(self, outcome: Outcome) -> Any:
        """Labels are kept only where the reference's results have any."""
        return unpacked(outcome.value, self.facts.has_labels) if outcome.is_tagged else outcome.value

    def trial(self, check: Check, case: Case, outcome: Outcome) -> Trial:
        trial = Trial(check, case, outcome, self)
        if outcome.error:
            trial.wrong = Wrong(case.expected)
            return trial
        trial.wrong = self.verdict(check, case, trial.value)
        forgives_form = not self.convention.is_tested_by_cells
        if trial.wrong and forgives_form and (mended := self.parts.get("mend_form", squeezed)(case, trial.value)):
            value, trial.wrong_form = mended
            trial.value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value  # as results come
            trial.wrong = self.verdict(check, case, trial.value)
        if check.guards_arguments and not trial.wrong and trial.has_side_effect:
            trial.wrong = Wrong(None)
        return trial

    def judge_of(self, check: Check) -> Callable[[Case, Any], Any]:
        return check.judge or self.parts.get("judge", equal)

    def verdict(self, check: Check, case: Case, value: Any) -> Wrong | None:
        try:
            returned = self.judge_of(check)(case, value)
            if returned is not None and not returned:
                return Wrong(case.expected)
        except Wrong as wrong:
            return wrong.with_traceback(None)
        except AssertionError as failed:  # the short way to state a law
            return Wrong(str(failed) or case.expected)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return Wrong(case.expected)  # a judge need not foresee every shape that a wrong result may have
        return None


def holds_labels(value: Any) -> bool:
    return not isinstance(value, np.ndarray) and any(isinstance(part, Labelled) for part in parts_of(value))


def public_question(name: str, parts: Mapping[str, Any]) -> Question:
    """From the names in a built test file, in which what `gdkit_stored` gives stands in for the reference."""
    facts, stored_cases, mistakes = parts["gdkit_stored"]()
    question = Question(name, dict(parts), facts)
    question.cases = {check: list(map(question.with_tolerance, cases)) for check, cases in stored_cases.items()}
    cases = question.cases.get("examples", [])
    if EXAMPLES in question.checks:
        question.set_examples(cases)
    for label, (text, results) in mistakes.items():
        question.mistakes.append(Mistake(label, text, dict(zip(cases, results)).get))
    return question
