"""From trials to verdicts, and to what a student is told. The notebook and the grader share all of it."""

from collections.abc import Callable, Iterator, Sequence

from gdkit.feedback.diagnosis import Finding, diagnose, diagnose_tests
from gdkit.feedback.record import HIDDEN_REMAIN, Failure, Feedback, Verdict
from gdkit.judging.checks import ARGUMENTS, KIND, Case, Check
from gdkit.judging.questions import Question, Trial
from gdkit.judging.showing import show, show_arguments
from gdkit.judging.values import Labelled
from gdkit.running.calls import Error, Outcome, Usage

Calling = Callable[[list[tuple[bytes, int]]], Iterator[Outcome]]
Judging = Callable[[Check, Case, Outcome], Trial]

SLIP_OF_FORM = "the form of the result is counted here, and only here"


def run_cases(queue: Sequence[tuple[Check, Case]], call: Calling, judge: Judging) -> list[Trial]:
    """The calls of the examples serve the check of the arguments too.

    A call that hangs or crashes is the last. Checks that finished before it keep their points.
    """
    trials: list[Trial] = []
    examples = iter(trials)  # they come first, and the check of the arguments has the same cases in the same order
    outcomes = call([case.call for check, case in queue if check is not ARGUMENTS])
    for check, case in queue:
        outcome = next(examples).outcome if check is ARGUMENTS else next(outcomes)
        trials.append(judge(check, case, outcome))
        if outcome.is_fatal:
            break
    return trials


def verdicts_of(checks: Sequence[Check], trials: Sequence[Trial]) -> list[Verdict]:
    first_misshapen = next((trial.check for trial in trials if trial.wrong_form), None)
    tried, failed = {trial.check for trial in trials}, {trial.check for trial in trials if trial.wrong}
    found = []
    for check in checks:
        note = ""
        if check not in tried:
            note = "not run, because an earlier call did not finish"
        elif check is ARGUMENTS and check in failed and not any(trial.has_side_effect for trial in trials):
            note = "this cannot be seen until the calls finish without an error"
        elif check is first_misshapen and check not in failed:
            note = SLIP_OF_FORM
        found.append(Verdict(check.name, check.title, check not in failed and not note, check.hidden, note=note))
    # Doing no harm is no achievement in an answer that does nothing else right.
    easy = (ARGUMENTS.name, *trials[0].question.facts.undemanding)
    is_right = [check in tried - failed for check in checks if not check.hidden and check.name not in easy]
    for verdict in found:
        if verdict.passed and verdict.name in easy and not any(is_right):
            verdict.passed, verdict.note = False, "this counts once another public check passes"
    return found


def explain(
    question: Question, verdicts: list[Verdict], trials: Sequence[Trial], usage: Usage, known: Sequence[Failure] = ()
) -> Feedback:
    """Failures that are `known` already need no diagnosis."""
    is_public = not any(verdict.hidden for verdict in verdicts)
    checks = "public checks" if is_public else "checks"
    headline = f"{sum(each.passed for each in verdicts)} of {len(verdicts)} {checks} passed"
    feedback = Feedback(question.name, headline, verdicts, ran=True, number=question.facts.number)
    if not feedback.passed and question.convention.is_tested_by_cells:
        feedback.failures = [failure_of(question, each) for each in diagnose_tests(question, trials, usage)]
    elif not feedback.passed:
        feedback.failures = list(known) or [
            failure_of(question, finding) for finding in diagnose(question, trials, usage)
        ]
    elif is_public and question.facts.has_hidden_checks:
        feedback.notes.append(HIDDEN_REMAIN)
    return feedback


def failure_of(question: Question, finding: Finding) -> Failure:
    failure = Failure(example_of(question, finding), finding.label, finding.hint)
    trial = finding.trial
    if "sketch" in question.parts and trial.wrong and not trial.outcome.error and not finding.is_side_effect:
        failure.picture, failure.caption = question.parts["sketch"](trial) or ("", "")
    return failure


def call_rows(question: Question, case: Case) -> list[tuple[str, str]]:
    if question.convention.is_tested_by_cells:
        return [("", question.convention.shown or case.arguments["test"])]
    arguments, repeated = show_arguments(case.arguments), f", called {case.repeat} times" * (case.repeat > 1)
    if question.convention.use:
        return [("", question.convention.shown), *[("with", arguments + repeated)] * bool(arguments)]
    return [("", f"{question.name}({arguments}){repeated}")]


def example_of(question: Question, finding: Finding) -> list[tuple[str, str]]:
    trial, rows = finding.trial, call_rows(question, finding.trial.case)
    case, outcome, wrong = trial.case, trial.outcome, trial.wrong_form if finding.is_of_form else trial.wrong
    value = question.value_of(outcome)
    looks_the_same = wrong and show(value) == show(wrong.expected)
    digits = 17 if looks_the_same else 10
    if outcome.error:
        rows += error_rows(outcome.error)
    else:
        results = value[:2] if case.repeat > 1 and isinstance(value, list) else [value]
        rows += [(word, show(result, digits)) for word, result in zip(["yours", "then"], results)]
    rows += finding.rows
    if wrong and not finding.is_side_effect:
        if wrong.expected is case.expected and case.is_solved and trial.check is not KIND:
            rows.append(("expected", "for example, " * case.is_one_of_many + show(case.expected, digits)))
        elif wrong.expected is not None:
            rows.append(("expected", wrong.expected if isinstance(wrong.expected, str) else show(wrong.expected)))
        has_parts = isinstance(case.expected, list | dict | set | Labelled)  # or `where` would repeat the rows above
        if where := wrong.where * has_parts or (
            case.difference(value, case.expected) if looks_the_same and case.is_numeric else ""
        ):
            rows.append(("so", where))
    return [(word, text[: 1000 if word else 2000]) for word, text in rows]


def error_rows(error: Error) -> list[tuple[str, str]]:
    rows = [
        ("stopped", error.message or error.kind)
        if error.is_fatal
        else ("raised", f"{error.kind}: {error.message}".removesuffix(": "))
    ]
    if error.line:
        rows.append(("at", f"{error.line}    (in {error.function})" if error.function else error.line))
    return rows


def cases_to_inspect(trials: Sequence[Trial]) -> list[bytes]:
    """The smallest few that failed, or that passed if none did."""
    finished = [trial for trial in trials if not trial.outcome.is_fatal]
    chosen = [trial for trial in finished if trial.wrong] or finished
    return sorted((trial.case.packed for trial in chosen), key=len)[:3]
