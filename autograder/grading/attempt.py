"""One answer, as it stands at one place in a run of the notebook, put through its checks."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from msgspec.msgpack import encode

from autograder.course.questions import CodeQuestion
from gdkit.feedback.mending.search import Mend
from gdkit.feedback.record import Feedback, Verdict
from gdkit.judging.checks import Case, Check
from gdkit.judging.questions import Question, Trial
from gdkit.judging.verdicts import run_cases
from gdkit.running.caller import Caller
from gdkit.running.calls import Error, Outcome
from gdkit.running.statements import Statement

PASSES_REMEMBERED = 40  # for each case


class Place(NamedTuple):
    strict: bool  # the run, as `Run` explains
    position: int  # how many statements lie above
    tidy: bool  # hidden builtins and patched libraries were put back


@dataclass(eq=False)
class Attempt:
    question: Question  # without its hidden parts, in the public round
    place: Place
    trials: list[Trial]
    verdicts: list[Verdict]
    code: list[Statement]  # the answer and its helpers
    finished_seconds: float
    moment: int | None = None  # at which the run kept the notebook, if the answer failed
    # The rest is filled in for an attempt that may be the best.
    feedback: Feedback = field(init=False)
    missed: dict[Statement, Error] = field(default_factory=dict)  # skipped statements that it may have needed
    mend: Mend | None = None
    is_search_cut_short: bool = False
    credit: float = 0
    limits: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.question.name

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts)

    @property
    def earned(self) -> float:
        return sum(verdict.points for verdict in self.verdicts if verdict.passed)

    @property
    def lost(self) -> float:
        return sum(verdict.points for verdict in self.verdicts if not verdict.passed)

    @property
    def score(self) -> float:
        return self.earned + self.credit

    @property
    def stop(self) -> Error | None:
        """The hang or crash that ended it."""
        last = self.trials[-1].outcome
        return last.error if last.is_fatal else None

    @cached_property
    def results(self) -> list[bytes]:
        """Without the errors' messages, which may hold an address or a time."""
        outcomes = [trial.outcome for trial in self.trials]
        return [encode((each.value, each.changed, each.overwrote, each.error and each.error.kind)) for each in outcomes]

    def is_like(self, other: "Attempt") -> bool:
        """The same code, with the same result for every case that both were given."""
        is_same_code = self.code == other.code and self.place.tidy == other.place.tidy
        return is_same_code and all(mine == theirs for mine, theirs in zip(self.results, other.results))


def trials_of(question: CodeQuestion, caller: Caller, hidden: bool) -> list[Trial]:
    return run_cases(question.queue(hidden), caller.outcomes, partial(judge, question))


def hidden_trials(question: CodeQuestion, caller: Caller, public: list[Trial], earlier: Attempt | None) -> list[Trial]:
    """If the same code fails each check just as it did `earlier`, it cannot earn more, and is not tried in full."""
    if earlier and not earlier.stop and all(a.outcome == b.outcome for a, b in zip(public, earlier.trials)):
        known = earlier.trials[len(public) :]
        failures = {trial.check: trial for trial in reversed(known) if trial.is_flawed}.values()
        if list(caller.outcomes([trial.case.call for trial in failures])) == [trial.outcome for trial in failures]:
            return known
        caller.start_afresh()
    return trials_of(question, caller, hidden=True)


@lru_cache(maxsize=5000)
def known_passes(check: Check, case: Case) -> set[bytes]:
    return set()


def judge(question: Question, check: Check, case: Case, outcome: Outcome) -> Trial:
    """Most right answers agree to the last bit, so a result that has passed before is not judged again."""
    key, passes = hashlib.blake2b(encode(outcome), digest_size=16).digest(), known_passes(check, case)
    if key in passes:
        return Trial(check, case, outcome, question)
    trial = question.trial(check, case, outcome)
    if not trial.is_flawed and len(passes) < PASSES_REMEMBERED:
        passes.add(key)
    return trial
