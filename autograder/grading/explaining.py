"""What is said of an attempt: the hints, the line, what did not run, and any limit that it met."""

import contextlib
from dataclasses import dataclass, field

from gdkit.feedback.failures import explain
from gdkit.feedback.mending.search import Mend, find_a_mend, point_at
from gdkit.feedback.mending.testing import PatchTester
from gdkit.feedback.record import Failure, Feedback
from gdkit.judging.verdicts import Verdict, cases_to_inspect
from gdkit.passes.attempt import Attempt
from gdkit.passes.misses import missed_by, notes_on, reason
from gdkit.running.caller import Caller, search_timer
from gdkit.running.clock import OutOfTime
from gdkit.running.requests import Select
from gdkit.running.run import Miss, Run
from gdkit.running.statements import Statement
from gdkit.running.usage import Usage

VAGUE = ("", "one_entry_wrong", "wrong_shape")  # labels that say little
BESIDE_THE_VALUES = ("changes_argument", "shared_result", "wrong_form")
SEARCH_CUT_SHORT = "The search for a faulty line ran out of time, so any credit for a slip may be missing."


@dataclass(eq=False)
class Scored:
    """An attempt with its points. The rest is filled in if it may be the best."""

    attempt: Attempt
    verdicts: list[Verdict]
    feedback: Feedback = field(init=False)
    missed: dict[Statement, Miss] = field(default_factory=dict)  # statements that it may have needed
    mend: Mend | None = None
    credit: float = 0
    limits: list[str] = field(default_factory=list)  # what the grader lacked for its calls, which may have cost points

    @property
    def earned(self) -> float:
        if self.attempt.question.facts.all_or_nothing and not self.attempt.passed:
            return 0
        return sum(verdict.points for verdict in self.verdicts if verdict.passed)

    @property
    def lost(self) -> float:
        return sum(verdict.points for verdict in self.verdicts if not verdict.passed)

    @property
    def score(self) -> float:
        return self.earned + self.credit


class Explainer:
    """Explains one answer's attempts, once their run is over. `public` is its best on the public checks, if known."""

    def __init__(self, run: Run, name: str, public: Scored | None) -> None:
        self.run, self.public = run, public
        self.timer = search_timer(run.program.clock, name)

    def explain(self, scored: Scored) -> None:
        attempt = scored.attempt
        if attempt.passed:
            scored.feedback = explain(attempt.question, scored.verdicts, attempt.trials, Usage())
            return
        earlier = self.earlier_failure(attempt)
        caller = Caller(self.run, Select(attempt.name, attempt.question.convention, attempt.position), self.timer)
        usage = Usage()
        with contextlib.suppress(OutOfTime):  # the trials are over, so their scores stand
            usage = caller.usage(cases_to_inspect(attempt.trials))
            scored.mend = mend_of(attempt, caller, earlier)
        usage.names += attempt.question.answer_names
        scored.missed = missed_by(attempt.name, usage, self.run)
        usage.unset = {name: miss.error for statement, miss in scored.missed.items() for name in statement.sets}
        scored.feedback = with_hints(scored, usage, earlier.feedback.failures if earlier else [])
        point_at(scored.mend, scored.feedback, self.run.program.sources)
        scored.feedback.notes += notes_on(scored.missed.values())
        self.name_limits(scored, earlier)

    def earlier_failure(self, attempt: Attempt) -> Scored | None:
        """Return what was said before publication, if that was of a failure of this very code."""
        public = self.public
        return public if public and not public.attempt.passed and public.attempt.is_like(attempt) else None

    def name_limits(self, scored: Scored, earlier: Scored | None) -> None:
        lacks = [error for error in scored.attempt.errors if error.is_a_limit or error.is_a_lack]
        scored.limits = [f"A call was stopped: {reason(error) or 'it ran out of memory'}." for error in lacks[-1:]]
        was_cut_short = self.timer.is_up or bool(earlier and SEARCH_CUT_SHORT in earlier.limits)
        if was_cut_short and not scored.mend:
            scored.limits.append(SEARCH_CUT_SHORT)
            scored.feedback.notes.append(SEARCH_CUT_SHORT)


def with_hints(scored: Scored, usage: Usage, shown: list[Failure]) -> Feedback:
    """The hints that were `shown` before publication stay. If they name the mistake, it is not looked for again."""
    is_named = bool(shown) and shown[0].label not in (*VAGUE, *BESIDE_THE_VALUES)
    attempt = scored.attempt
    feedback = explain(attempt.question, scored.verdicts, attempt.trials, usage, shown if is_named else [])
    labels = [each.label for each in feedback.failures]
    feedback.failures += [each for each in shown if each.label and each.label not in labels]
    return feedback


def mend_of(attempt: Attempt, caller: Caller, earlier: Scored | None) -> Mend | None:
    if earlier:
        if not earlier.mend:
            return None  # where no one edit passed the public checks, none passes them all
        cases, trials = attempt.question.queue(hidden=True), [each for each in attempt.trials if each.check.hidden]
        if PatchTester(attempt.question, cases, trials, caller).passes(earlier.mend.patch):
            return earlier.mend
    return find_a_mend(attempt.question, attempt.trials, attempt.code, caller)
