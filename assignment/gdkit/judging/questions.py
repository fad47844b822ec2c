"""Defines a question as the notebook and the grader both know it, and judges one result at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from gdkit.judging.cases import Case
from gdkit.judging.checks import ARGUMENTS, EXAMPLES, Check
from gdkit.judging.judges import Judge, Wrong, equal, squeezed
from gdkit.running.calls import Convention
from gdkit.running.cell_tests import DIGITS, names_read_by
from gdkit.running.environment import Environment
from gdkit.running.outcomes import Outcome
from gdkit.running.statements import Statement, answered_in
from gdkit.values.comparing import Tolerance, as_lists
from gdkit.values.packing import Labelled, as_array, parts_of, unpacked

DEFAULT_TOLERANCE = 1e-6  # as a share of the right number
TOLERANCE_FOR_INTEGERS = 1e-3
TOLERANCE_OF_A_TEST = Tolerance(10.0**-DIGITS, 0, TOLERANCE_FOR_INTEGERS, noise=1e-12)  # in a master


@dataclass(frozen=True)
class Facts:
    """The build works these out about a question. The students' test file holds them too."""

    position: int = 0  # among the questions
    number: int | str = 0  # as the notebook heads it
    convention: Convention = Convention()
    is_in_a_master: bool = False  # where answers build on each other
    is_a_value: bool = False  # so it counts only at its last check. Code counts wherever it does best.
    environment: Environment = Environment()
    handout_names: tuple[str, ...] = ()  # which are no part of an answer
    may_change_arguments: bool = False
    typical_size: float = 0  # of the numbers in its results
    has_labels: bool = False  # its results hold a Series or a DataFrame
    order_counts: bool = False  # only because its result is a table that is indexed by a count
    answer_names: tuple[str, ...] = ()  # that its solution sets
    changed_names: tuple[str, ...] = ()  # that it sets or changes in place, of those in the handout
    builds_on: tuple[str, ...] = ()  # the earlier questions whose names its solution or its tests use
    handed_out: tuple[str, ...] = ()  # a master's code cells since the check before, if they hold a `...` to replace
    has_hidden_checks: bool = True
    all_or_nothing: bool = False
    laws_a_constant_passes: tuple[str, ...] = ()  # they count only beside another check
    laws_needing_the_reference: tuple[str, ...] = ()  # only their stored cases are tried in the notebook


@dataclass(eq=False)
class Trial:
    """A trial holds a case, what the answer did with it, and whether that was wrong.

    Example, in a question's `sketch`: `error = trial.yours - trial.case.expected`
    """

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
        """This is the result, with any slip of form mended."""
        return self.question.value_of(self.outcome)

    @cached_property
    def yours(self) -> Any:
        """This is the result as an array of floats, or None."""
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
    """A classic mistake is known by the results that it gives. `predict` returns None where it has none."""

    label: str
    text: str
    predict: Callable[[Case], Any]
    is_a_slip: bool = True


@dataclass(frozen=True)
class Options:
    """What a question's file may define to change how its answers are judged and explained."""

    examples: list[Case] | None = None
    tolerance: Any = None  # a share, or a function of the right result
    judge: Judge | None = None
    mend_form: Callable[[Case, Any], Any] = squeezed
    sketch: Callable[[Trial], Any] | None = None
    slips: Sequence[str] = ()
    hints: Mapping[str, str] = field(default_factory=dict)
    hidden_hints: Mapping[str, str] = field(default_factory=dict)


def options_in(names: Mapping[str, Any]) -> Options:
    return Options(
        examples=names.get("EXAMPLES"),
        tolerance=names.get("TOLERANCE"),
        judge=names.get("judge"),
        mend_form=names.get("mend_form", squeezed),
        sketch=names.get("sketch"),
        slips=names.get("SLIPS", ()),
        hints=names.get("HINTS", {}),
        hidden_hints=names.get("HIDDEN_HINTS", {}),
    )


def checks_in(names: Mapping[str, Any]) -> list[Check]:
    return list(dict.fromkeys(value for value in names.values() if isinstance(value, Check)))


@dataclass(eq=False)
class Question:
    name: str
    own_checks: list[Check]  # in its author's order
    facts: Facts
    options: Options = field(default_factory=Options)
    cases: dict[str, list[Case]] = field(default_factory=dict)  # by check
    mistakes: list[Mistake] = field(default_factory=list)

    @property
    def checks(self) -> list[Check]:
        """These are all its checks, with the public ones first."""
        public = [check for check in self.own_checks if not check.hidden]
        hidden = [check for check in self.own_checks if check.hidden]
        if self.convention.sees_the_notebook:
            return public + hidden
        if self.facts.may_change_arguments:
            return [EXAMPLES, *public, *hidden]
        return [EXAMPLES, *public, ARGUMENTS, *hidden]

    @property
    def answer_names(self) -> tuple[str, ...]:
        return self.facts.answer_names

    @cached_property
    def own_names(self) -> tuple[str, ...]:
        return tuple(sorted({*self.answer_names, *self.facts.changed_names}))

    @cached_property
    def names_read(self) -> frozenset[str]:
        if not self.convention.runs_tests:
            return frozenset(self.answer_names)
        tests = [case.arguments["test"] for cases in self.cases.values() for case in cases]
        return frozenset(name for test in tests for name in names_read_by(test))

    @property
    def names_tested(self) -> list[str]:
        return [name for name in self.own_names if name in self.names_read]

    def is_answered_in(self, statements: Iterable[Statement]) -> bool:
        """Say whether the text holds an answer. A question that sets no name counts as answered."""
        return not self.answer_names or bool(answered_in(statements, self.answer_names))

    @property
    def convention(self) -> Convention:
        return self.facts.convention

    def queue(self, hidden: bool) -> list[tuple[Check, Case]]:
        """Return the cases of the public checks or of the hidden ones, in the order to try them."""
        checks = [check for check in self.checks if check.hidden == hidden]
        return [(check, case) for check in checks for case in self.cases[check.name]]

    def queue_as_written(self) -> list[tuple[Check, Case]]:
        """Return all its cases in its author's order, since one test cell may leave something for the next."""
        return [(check, case) for check in self.own_checks for case in self.cases[check.name]]

    def set_examples(self, cases: list[Case]) -> None:
        if self.options.examples is not None:
            self.options.examples[:] = cases  # in place, because laws may draw from that list
        with_a_repeat = [*cases, cases[0]]  # in case the answer remembers its calls
        self.cases["examples"] = self.cases["arguments"] = with_a_repeat

    def with_tolerance(self, case: Case) -> Case:
        """Return the case with a tolerance: its own, or else the file's, or else the default."""
        if case.tolerance is not None or not case.is_solved:
            return case
        given = self.options.tolerance
        if callable(given):
            return replace(case, tolerance=given(case.expected))
        if self.convention.runs_tests:
            tolerance = TOLERANCE_OF_A_TEST
        elif given:
            tolerance = Tolerance(given, given * self.facts.typical_size)
        else:
            near_zero = DEFAULT_TOLERANCE * self.facts.typical_size
            tolerance = Tolerance(DEFAULT_TOLERANCE, near_zero, TOLERANCE_FOR_INTEGERS)
        if isinstance(case.expected, np.ndarray):
            return replace(case, tolerance=tolerance.of(case.expected))
        return replace(case, tolerance=tolerance)

    def value_of(self, outcome: Outcome) -> Any:
        """Return the result in an outcome. Labels are kept only where the reference's results have any."""
        return unpacked(outcome.value, self.facts.has_labels) if outcome.is_tagged else outcome.value

    def trial(self, check: Check, case: Case, outcome: Outcome) -> Trial:
        """Judge what the answer did with one case."""
        trial = Trial(check, case, outcome, self)
        if outcome.error:
            trial.wrong = Wrong(case.expected)
            return trial
        trial.wrong = self.objection(check, case, trial.value)
        if outcome.printed != case.printed and not trial.wrong:
            trial.wrong = Wrong(case.expected)
        if trial.wrong and not self.convention.runs_tests:
            self.forgive_its_form(trial)
        if check.guards_arguments and not trial.wrong and trial.has_side_effect:
            trial.wrong = Wrong(None)
        return trial

    def forgive_its_form(self, trial: Trial) -> None:
        """If the result has a slip of form, such as a column for a vector, note that and judge it as mended."""
        if mended := self.options.mend_form(trial.case, trial.value):
            value, trial.wrong_form = mended
            trial.value = as_lists(value)  # as results come
            trial.wrong = self.objection(trial.check, trial.case, trial.value)

    def judge_of(self, check: Check) -> Judge:
        return check.judge or self.options.judge or equal

    def objection(self, check: Check, case: Case, value: Any) -> Wrong | None:
        """Return what the check's judge finds wrong with the value, if anything."""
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
    if isinstance(value, np.ndarray):
        return False
    return any(isinstance(part, Labelled) for part in parts_of(value))


def public_question(name: str, names: Mapping[str, Any]) -> Question:
    """Make a question from the names in a built test file."""
    facts, cases, mistakes = names["gdkit_stored"]()
    return with_stored_cases(Question(name, checks_in(names), facts, options_in(names)), cases, mistakes)


def with_stored_cases(
    question: Question, stored_cases: dict[str, list[Case]], mistakes: dict[str, tuple[str, list[Any]]]
) -> Question:
    """Let stored results stand in for the reference and for the mistakes."""
    for check, cases in stored_cases.items():
        question.cases[check] = [question.with_tolerance(case) for case in cases]
    examples = question.cases.get("examples", [])
    if EXAMPLES in question.checks:
        question.set_examples(examples)
    for label, (text, results) in mistakes.items():
        result_by_case = dict(zip(examples, results))
        question.mistakes.append(Mistake(label, text, result_by_case.get))
    return question
