"""From outcomes to verdicts, with no worker: tolerances, trials, and which checks pass."""

import pytest

from gdkit.judging.cases import Case
from gdkit.judging.checks import ARGUMENTS, EXAMPLES, Check, drawn, listed
from gdkit.judging.questions import Facts, Options, Question
from gdkit.judging.verdicts import run_cases, verdicts_of
from gdkit.running.calls import Convention
from gdkit.running.outcomes import Error, Outcome

LAW = Check("law", "A law")
EASY = Check("easy", "A law that a constant passes")
SECRET = Check("secret", "A hidden law", hidden=True)
TESTS = Convention(runs_tests=True)
RAISES = Outcome(error=Error("ValueError", ""))
HANGS = Outcome(error=Error("Timeout", ""))


def trial_of(outcome, expected, check=LAW, options=None, printed="", **facts):
    question = Question("f", [check], Facts(**facts), options or Options())
    case = question.with_tolerance(Case({}, expected, is_solved=True, printed=printed))
    return question.trial(check, case, outcome)


@pytest.mark.parametrize(
    ("expected", "allowed", "given"),
    [
        (50.0, 50e-6, {}),
        (50.0, 53e-6, dict(typical_size=3)),
        (10**6, 1e-3, {}),
        (50.0, 5.3, dict(typical_size=3, options=Options(tolerance=0.1))),
        (50.0, 25, dict(options=Options(tolerance=lambda right: 25))),
        (50.0, 50e-9, dict(convention=TESTS, typical_size=3)),
        (0.0, 1e-12, dict(convention=TESTS)),
        (10**9, 1e-3, dict(convention=TESTS)),
    ],
)
@pytest.mark.parametrize("wrap", [lambda number: number, lambda number: {"key": number}], ids=["alone", "in a dict"])
def test_a_tolerance_is_what_the_manual_says(expected, allowed, given, wrap):
    for sign in (1, -1):
        assert not trial_of(Outcome(wrap(expected + sign * 0.99 * allowed)), wrap(expected), **given).wrong
        assert trial_of(Outcome(wrap(expected + sign * 1.01 * allowed)), wrap(expected), **given).wrong


def test_a_case_keeps_its_own_tolerance_and_an_unsolved_one_gets_none():
    question = Question("f", [], Facts())
    assert question.with_tolerance(Case({}, 1.0, 0.5)).tolerance == 0.5
    assert question.with_tolerance(Case({})).tolerance is None
    assert question.with_tolerance(Case({}, None, is_solved=True)).tolerance is not None
    assert question.with_tolerance(Case({}, 1.0, is_solved=True)).tolerance == 1e-6


@pytest.mark.parametrize(("printed", "is_right"), [("b\n", True), ("a\n", False), ("c\n", False), ("", False)])
def test_a_test_must_print_the_same(printed, is_right):
    outcome = Outcome(1, printed=printed.encode().decode())  # equal text, as from a worker, and not the same object
    assert bool(trial_of(outcome, 1, printed="b\n", convention=TESTS).wrong) != is_right


def test_a_slip_of_form_is_forgiven_only_in_a_question_file():
    forgiven = trial_of(Outcome([[1.0]]), [1.0])
    assert forgiven.wrong_form and not forgiven.wrong
    assert trial_of(Outcome([[2.0]]), [1.0]).wrong
    assert trial_of(Outcome([[1.0]]), [1.0], convention=TESTS).wrong


@pytest.mark.parametrize("effect", [dict(changed="v became []"), dict(overwrote=True)])
def test_a_side_effect_fails_only_a_check_that_guards_the_arguments(effect):
    assert trial_of(Outcome(1, **effect), 1, ARGUMENTS).wrong
    assert not trial_of(Outcome(1), 1, ARGUMENTS).wrong
    assert not trial_of(Outcome(1, **effect), 1, ARGUMENTS, may_change_arguments=True).wrong
    assert not trial_of(Outcome(1, **effect), 1, LAW).wrong


def test_a_law_is_public_and_minds_no_side_effect_unless_it_says_so():
    def law():
        """A law"""

    for check in (listed()(law), drawn()(law)):
        assert not check.hidden and not check.guards_arguments


def failing_an_assertion(case, value):
    raise AssertionError("a larger number")


@pytest.mark.parametrize(
    ("judge", "is_right"),
    [
        (lambda case, value: None, True),
        (lambda case, value: True, True),
        (lambda case, value: False, False),
        (failing_an_assertion, False),
        (lambda case, value: value / 0, False),
        (lambda case, value: value.shape, False),
        (lambda case, value: [][value], False),
        (lambda case, value: len(value), False),
        (lambda case, value: int("a"), False),
    ],
)
def test_the_ways_for_a_judge_to_object(judge, is_right):
    assert bool(trial_of(Outcome(1), 2, options=Options(judge=judge)).wrong) != is_right


def passed(examples, law, easy, secret):
    """The checks that pass with these outcomes, where each should be [1.0]."""
    question = Question("f", [SECRET, LAW, EASY], Facts(laws_a_constant_passes=("easy",)))
    question.cases = {check.name: [question.with_tolerance(Case({}, [1.0]))] for check in question.checks}
    queue = question.queue(hidden=False) + question.queue(hidden=True)
    trials = run_cases(queue, lambda calls: iter([examples, law, easy, secret]), question.trial)
    return " ".join(verdict.name for verdict in verdicts_of(question.checks, trials) if verdict.passed)


RIGHT, WRONG, COLUMN = Outcome([1.0]), Outcome([2.0]), Outcome([[1.0]])


@pytest.mark.parametrize(
    ("outcomes", "due"),
    [
        ((RIGHT, RIGHT, RIGHT, RIGHT), "examples law easy arguments secret"),
        ((WRONG, RIGHT, RIGHT, WRONG), "law easy arguments"),
        ((WRONG, WRONG, RIGHT, RIGHT), "secret"),
        ((RAISES, RIGHT, WRONG, RIGHT), "law secret"),
        ((RIGHT, HANGS, RIGHT, RIGHT), "examples"),
        ((HANGS, RIGHT, RIGHT, RIGHT), ""),
        ((RIGHT, COLUMN, COLUMN, COLUMN), "examples easy arguments secret"),
        ((Outcome([1.0], changed="v"), RIGHT, RIGHT, RIGHT), "examples law easy secret"),
    ],
)
def test_which_checks_pass(outcomes, due):
    assert passed(*outcomes) == due


def test_the_arguments_are_judged_by_each_examples_own_call():
    question = Question("f", [], Facts())
    question.set_examples([question.with_tolerance(Case(dict(v=v), v)) for v in (1.0, 2.0)])
    outcomes = [Outcome(1.0), Outcome(2.0, changed="v"), Outcome(1.0)]
    trials = run_cases(question.queue(hidden=False), lambda calls: iter(outcomes), question.trial)
    assert [trial.case.expected for trial in trials if trial.check is EXAMPLES] == [1, 2, 1]
    assert [(trial.check, trial.case.expected) for trial in trials if trial.wrong] == [(ARGUMENTS, 2)]
