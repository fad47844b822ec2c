"""Works out what is said of an attempt: the hints, the line, what did not run, and any limit that it met."""

import contextlib

from gdkit.feedback.failures import explain
from gdkit.feedback.mending.pointing import point_at
from gdkit.feedback.mending.search import PassingEdit, find_a_mend
from gdkit.feedback.mending.testing import PatchTester
from gdkit.feedback.record import Failure, Feedback
from gdkit.judging.verdicts import cases_to_inspect
from gdkit.passes.attempt import Attempt
from gdkit.passes.misses import missed_by, notes_on, reason
from gdkit.passes.scored import ScoredAttempt
from gdkit.running.caller import Caller, search_timer
from gdkit.running.clock import OutOfTime
from gdkit.running.outcomes import Error
from gdkit.running.requests import Select
from gdkit.running.run import Miss, Run
from gdkit.running.statements import Statement
from gdkit.running.usage import Usage

VAGUE_LABELS = ("", "one_entry_wrong", "wrong_shape")
LABELS_BESIDE_THE_VALUES = ("changes_argument", "shared_result", "wrong_form")
SEARCH_CUT_SHORT = "The search for a faulty line ran out of time, so any credit for a slip may be missing."
WITHOUT_ITS_CHECK = (
    'The notebook runs no `grader.check("{}")`, so this was judged after later cells, which may have changed it. '
    "Put that check just below the answer."
)


class Explainer:
    def __init__(self, run: Run, name: str, public: ScoredAttempt | None) -> None:
        self.run = run
        self.public = public  # the answer's best attempt on the public checks, if that is known
        self.timer = search_timer(run.program.clock, name)

    def explain(self, scored: ScoredAttempt) -> None:
        """Fill in the attempt's feedback. For a failure, also find its mend, what it missed and the limits it met."""
        attempt = scored.attempt
        if attempt.passed:
            scored.feedback = explain(attempt.question, scored.verdicts, attempt.trials, Usage())
            return

        earlier = self.earlier_failure(attempt)
        caller = Caller(self.run, Select(attempt.name, attempt.question.convention, attempt.position), self.timer)
        usage = Usage()
        with contextlib.suppress(OutOfTime):  # the trials are over, so their scores stand
            usage = caller.usage(cases_to_inspect(attempt.trials))
            if not attempt.question.convention.sees_the_notebook:  # those have a run of their own, and no credit
                scored.mend = mend_of(attempt, caller, earlier)

        usage.names += attempt.question.answer_names
        scored.missed = missed_by(attempt.name, usage, self.run)
        usage.unset = names_left_unset(scored.missed)

        already_shown = earlier.feedback.failures if earlier else []
        scored.feedback = feedback_with_hints(scored, usage, already_shown)
        point_at(scored.mend, scored.feedback, self.run.program.sources)
        scored.feedback.notes += notes_on(scored.missed.values())
        facts = attempt.question.facts
        if facts.is_in_a_master and facts.is_a_value and attempt.name not in self.run.ever_checked:
            scored.feedback.notes.append(WITHOUT_ITS_CHECK.format(attempt.name))
        self.note_limits(scored, earlier)

    def earlier_failure(self, attempt: Attempt) -> ScoredAttempt | None:
        """Return what was said before publication, if that was of a failure of this very code."""
        if self.public is None or self.public.attempt.passed:
            return None
        return self.public if self.public.attempt.is_like(attempt) else None

    def note_limits(self, scored: ScoredAttempt, earlier: ScoredAttempt | None) -> None:
        """Record the last limit or lack that stopped a call, and whether the search for a line was cut short."""
        scored.limits = []
        stops = [error for error in scored.attempt.errors if error.is_a_limit or error.is_a_lack]
        if stops:
            why = reason(stops[-1]) or "it ran out of memory"
            scored.limits.append(f"A call was stopped: {why}.")
        was_cut_short_before = earlier is not None and SEARCH_CUT_SHORT in earlier.limits
        has_searched = not scored.attempt.question.convention.sees_the_notebook
        was_cut_short = has_searched and (self.timer.is_up or was_cut_short_before)
        if was_cut_short and not scored.mend:
            scored.limits.append(SEARCH_CUT_SHORT)
            scored.feedback.notes.append(SEARCH_CUT_SHORT)


def names_left_unset(missed: dict[Statement, Miss]) -> dict[str, Error]:
    """Return each name that a missed statement would have set, with the error that kept it from running."""
    unset = {}
    for statement, miss in missed.items():
        for name in statement.sets:
            unset[name] = miss.error
    return unset


def feedback_with_hints(scored: ScoredAttempt, usage: Usage, already_shown: list[Failure]) -> Feedback:
    """Return the feedback on a failed attempt.

    The hints that were shown before publication stay. If they name the mistake, it is not looked for again.
    """
    attempt = scored.attempt
    known = already_shown if names_the_mistake(already_shown) else []
    feedback = explain(attempt.question, scored.verdicts, attempt.trials, usage, known)
    if attempt.question.convention.runs_tests:  # whose failures are all there again
        return feedback
    labels = [failure.label for failure in feedback.failures]
    for failure in already_shown:
        if failure.label and failure.label not in labels:
            feedback.failures.append(failure)
    return feedback


def names_the_mistake(failures: list[Failure]) -> bool:
    """Say whether the first failure tells just what is wrong with the values."""
    if not failures:
        return False
    return failures[0].label not in VAGUE_LABELS + LABELS_BESIDE_THE_VALUES


def mend_of(attempt: Attempt, caller: Caller, earlier: ScoredAttempt | None) -> PassingEdit | None:
    """Return one small edit that passes every check, if there is one. The public pass's edit is tried first."""
    if earlier:
        if not earlier.mend:
            return None  # where no one edit passed the public checks, none passes them all
        hidden_cases = attempt.question.queue(hidden=True)
        hidden_trials = [trial for trial in attempt.trials if trial.check.hidden]
        tester = PatchTester(attempt.question, hidden_cases, hidden_trials, caller)
        if tester.passes(earlier.mend.patch):
            return earlier.mend
    return find_a_mend(attempt.question, attempt.trials, attempt.code, caller)
