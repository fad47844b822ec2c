"""Counts a notebook's time against its limits. Computing and waiting count, but not queueing on a busy machine."""

import math
from collections import defaultdict
from dataclasses import dataclass

from gdkit.running.environment import RunLimits

MOST_NAMED = 5


class OutOfTime(Exception):
    """The submission has used up its time."""


class Clock:
    """A clock holds the time that one submission has taken, and what took it."""

    def __init__(self, limits: RunLimits) -> None:
        self.limits = limits
        self.spent = 0.0
        self.spent_on: dict[object, float] = defaultdict(float)

    @property
    def is_up(self) -> bool:
        return self.spent > self.limits.seconds_per_submission

    def charge(self, what: object, seconds: float) -> None:
        self.spent += seconds
        self.spent_on[what] += seconds
        if self.is_up:
            raise OutOfTime

    def slowest(self) -> list[str]:
        """Describe the few things that took most of the time so far."""
        ranked = sorted(self.spent_on.items(), key=lambda pair: pair[1], reverse=True)[:MOST_NAMED]
        return [f"{what}, {seconds:.0f} s" for what, seconds in ranked if seconds >= ranked[0][1] / 10]


@dataclass
class Timer:
    """A timer holds the time that one statement, or one answer's calls, may take."""

    clock: Clock
    what: object  # whose text a student would know it by
    limit: float
    limit_per_reply: float = math.inf
    spent: float = 0

    @property
    def is_up(self) -> bool:
        return self.spent >= self.limit or self.clock.is_up

    def charge(self, seconds: float) -> None:
        self.spent += seconds
        self.clock.charge(self.what, seconds)
