"""An attempt is one answer, as it stands at one place in a run of the notebook, put through its checks."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from gdkit.judging.checks import Check
from gdkit.judging.questions import Question, Trial
from gdkit.judging.verdicts import Verdict, verdicts_of
from gdkit.running.caller import Caller
from gdkit.running.clock import Timer
from gdkit.running.outcomes import Error, Outcome
from gdkit.running.statements import Statement
from gdkit.values.glances import Glance


@dataclass(eq=False)
class Attempt:
    question: Question  # without its hidden parts, in the public pass
    position: int  # how many statements lie above
    trials: list[Trial]
    code: list[Statement]  # the answer and its helpers
    timer: Timer  # of its calls
    glances: list[Glance] = field(default_factory=list)  # at the names that a master's tests read, if any fails

    @property
    def name(self) -> str:
        return self.question.name

    @cached_property
    def verdicts(self) -> list[Verdict]:
        checks = [check for check in self.question.checks if check.name in self.question.cases]
        return verdicts_of(checks, self.trials)

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts)

    @property
    def errors(self) -> list[Error]:
        return [trial.outcome.error for trial in self.trials if trial.outcome.error]

    @property
    def stop(self) -> Error | None:
        """This is the hang or crash that ended it, if one did."""
        return next((error for error in self.errors if error.is_fatal), None)

    @property
    def has_timed_out(self) -> bool:
        return self.stop is not None and self.stop.kind == "Timeout"

    def is_like(self, other: "Attempt") -> bool:
        """Say whether it has the same code, and the same result for every case that both were given."""
        return self.code == other.code and had_outcomes(self.trials, [trial.outcome for trial in other.trials])

    def fails_again(self, caller: Caller) -> bool:
        """Say whether the same code, called here, fails as it did on the first case that each check failed.

        Then it could earn no more here. Code that ran out of time is not called again.
        """
        if self.has_timed_out:
            return True
        first_failures: dict[Check, Trial] = {}
        for trial in self.trials:
            if trial.is_flawed:
                first_failures.setdefault(trial.check, trial)
        calls = [trial.case.call for trial in first_failures.values()]
        return had_outcomes(first_failures.values(), list(caller.outcomes(calls)))


def had_outcomes(trials: Iterable[Trial], outcomes: Iterable[Outcome]) -> bool:
    return all(is_same_outcome(trial.outcome, outcome) for trial, outcome in zip(trials, outcomes))


def is_same_outcome(one: Outcome, other: Outcome) -> bool:
    """Compare outcomes without their errors' messages, which may hold an address or a time."""
    if one.error and other.error:
        return (one.error.kind, one.error.line) == (other.error.kind, other.error.line)
    return one == other or repr(one) == repr(other)  # by which NaN equals NaN
