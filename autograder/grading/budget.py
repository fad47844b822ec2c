"""Shares out a submission's time, so that a slow answer cannot use up another's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from autograder.grading.sandbox.client import Allowance


class Budget:
    """Half is common. The rest is reserved in equal parts, and one use may take half of what is left of its part."""

    def __init__(self, seconds: float, questions: Sequence[str]) -> None:
        self.common = seconds / 2
        self.reserved = dict.fromkeys(questions, seconds / 2 / len(questions))

    @contextmanager
    def spend(self, question: str) -> Iterator[Allowance]:
        own = self.reserved[question] / 2
        granted = own + self.common
        allowance = Allowance(granted)
        yield allowance
        spent = min(granted, granted - allowance.seconds)
        self.reserved[question] -= min(spent, own)
        self.common -= max(0, spent - own)
