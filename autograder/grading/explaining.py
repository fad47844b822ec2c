"""What is said of an attempt that failed: the hints, the line, what was skipped, and any limit that was met."""

from collections.abc import Iterable, Mapping

from autograder.grading.attempt import Attempt
from gdkit.feedback.mending.search import Mend, find_a_mend, lines_of_mend
from gdkit.feedback.mending.testing import PatchTester
from gdkit.feedback.record import Failure, Feedback, as_text
from gdkit.judging.verdicts import cases_to_inspect, explain
from gdkit.running.caller import Caller
from gdkit.running.calls import Error, Usage
from gdkit.running.requests import Select
from gdkit.running.run import Program, Run
from gdkit.running.statements import Statement, reached_from

VAGUE = ("", "one_entry_wrong", "wrong_shape")  # labels that say little
BESIDE_THE_VALUES = ("changes_argument", "shared_result", "wrong_form")


def explain_failure(attempt: Attempt, run: Run, public: Attempt | None) -> None:
    """`public` is the answer's best attempt on the public checks alone, once there is one."""
    selection = Select(attempt.name, attempt.question.convention, attempt.place.tidy, attempt.moment)
    caller = Caller(run, selection, attempt.finished_seconds)
    earlier = public if public and not public.passed and public.is_like(attempt) else None  # a failure of this code
    usage = caller.usage(cases_to_inspect(attempt.trials))
    attempt.missed = missed_by(attempt.name, usage, run)
    usage.unset = {name: error for statement, error in attempt.missed.items() for name in statement.sets}
    attempt.feedback = with_hints(attempt, usage, earlier.feedback.failures if earlier else [])
    attempt.feedback.notes += notes_on(attempt.missed)
    attempt.mend = mend_of(attempt, caller, earlier)
    attempt.feedback.lines = lines_of_mend(attempt.mend, run.program.sources)
    if caller.allowance.seconds <= 0 or earlier and earlier.is_search_cut_short:
        attempt.is_search_cut_short = not attempt.mend


def with_hints(attempt: Attempt, usage: Usage, shown: list[Failure]) -> Feedback:
    """The hints that were `shown` before publication stay. If they name the mistake, it is not looked for again."""
    is_named = bool(shown) and shown[0].label not in (*VAGUE, *BESIDE_THE_VALUES)
    feedback = explain(attempt.question, attempt.verdicts, attempt.trials, usage, shown if is_named else [])
    labels = [each.label for each in feedback.failures]
    feedback.failures += [each for each in shown if each.label and each.label not in labels]
    return feedback


def mend_of(attempt: Attempt, caller: Caller, earlier: Attempt | None) -> Mend | None:
    if earlier:
        if not earlier.mend:
            return None  # where no one edit passed the public checks, none passes them all
        cases, trials = attempt.question.queue(hidden=True), [each for each in attempt.trials if each.check.hidden]
        if PatchTester(attempt.question, cases, trials, caller).passes(earlier.mend.patch):
            return earlier.mend
    return find_a_mend(attempt.question, attempt.trials, attempt.code, caller)


def missed_by(name: str, usage: Usage, run: Run) -> dict[Statement, Error]:
    """The skipped statements that this answer may have needed. That decides only what is said, and no score."""
    skipped = [each for each in run.program.statements if each in run.errors]
    return {each: run.errors[each] for each in reached_from([name, *usage.names], skipped, usage.variables)}


def notes_on(skipped: Mapping[Statement, Error], most: int = 3) -> list[str]:
    notes = []
    for statement, error in list(skipped.items())[:most]:
        is_worded = error.is_fatal or error.kind == "SyntaxError"
        notes.append(f"Skipped {statement}: {error.message if is_worded else f'{error.kind}: {error.message}'}.")
    return notes


def name_limits(best: Attempt, attempts: Iterable[Attempt], program: Program) -> None:
    """Nothing says which answers a stopped statement would have changed, so it is named for each that lost points."""
    stopped = {each: error for each, error in program.stopped.items() if error.is_a_limit}
    best.limits = notes_on(stopped)
    told = as_text(best.feedback)
    untold = [note for note in best.limits if note not in told]
    for attempt in attempts:
        if attempt.stop and attempt.stop.is_a_limit:
            best.limits.append(f"A call was stopped: {attempt.stop.message or 'it ran out of memory'}.")
            untold += [] if best.stop else best.limits[-1:]
        if attempt.is_search_cut_short:
            best.limits.append("The search for a faulty line used up the time that was left for it.")
            untold += best.limits[-1:]
    best.limits = list(dict.fromkeys(best.limits))
    best.feedback.notes += [f"{note} That limit may have cost points here." for note in dict.fromkeys(untold)]
