"""Holds an attempt with its points, which is what a question's result is made from."""

from dataclasses import dataclass, field

from gdkit.feedback.mending.search import PassingEdit
from gdkit.feedback.record import Feedback
from gdkit.judging.verdicts import Verdict
from gdkit.passes.attempt import Attempt
from gdkit.running.run import Miss
from gdkit.running.statements import Statement


@dataclass(eq=False)
class ScoredAttempt:
    """If it may be the best, `Explainer.explain` fills in the feedback, and `explain_and_credit` the credit."""

    attempt: Attempt
    verdicts: list[Verdict]
    feedback: Feedback = field(default_factory=lambda: Feedback("", ""))
    missed: dict[Statement, Miss] = field(default_factory=dict)  # statements that it may have needed
    mend: PassingEdit | None = None  # one small edit that passes every check
    credit: float = 0  # for a slip
    limits: list[str] = field(default_factory=list)  # what the grader lacked for its calls, which may have cost points

    @property
    def earned(self) -> float:
        """These are the points for its checks, without any credit for a slip."""
        if self.attempt.question.facts.all_or_nothing and not all(verdict.passed for verdict in self.verdicts):
            return 0
        return sum(verdict.points for verdict in self.verdicts if verdict.passed)

    @property
    def lost(self) -> float:
        return sum(verdict.points for verdict in self.verdicts if not verdict.passed)

    @property
    def score(self) -> float:
        return self.earned + self.credit
