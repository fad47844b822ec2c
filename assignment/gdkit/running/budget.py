"""Shares out a submission's time, so that slow code in one place cannot use up that of another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gdkit.running.statements import Statement

DEFINITIONS, OTHER_STATEMENTS = "the definitions", "the other statements"
LEAST_SECONDS = 0.1  # for a statement, while its reserve lasts


class Budget:
    """Most of the time is common, and one step may take half of what is left of that. The rest is held in reserve."""

    def __init__(self, questions: Sequence[str], in_all: float, per_statement: float, per_call: float) -> None:
        self.per_statement, self.per_call = per_statement, per_call
        self.ran_out = f"it used up all the time that was left for it, of the {in_all:g} seconds for the whole notebook"
        self.common = 0.7 * in_all
        self.reserved = dict.fromkeys(questions, 0.2 * in_all / len(questions))
        self.reserved |= {DEFINITIONS: 0.02 * in_all, OTHER_STATEMENTS: 0.08 * in_all}

    def for_starting(self) -> "Allowance":
        return Allowance(self, DEFINITIONS, self.common, math.inf)

    def for_answer(self, name: str) -> "Allowance":
        return Allowance(self, name, self.common / 2, self.reserved[name] / 2)

    def for_statement(self, statement: Statement, has_finished_before: bool) -> "Allowance":
        kind = DEFINITIONS if statement.is_definition else OTHER_STATEMENTS
        reserve = self.reserved[kind]
        shared = self.common if has_finished_before else self.common / 2  # what has finished once is no hang
        return Allowance(self, kind, shared, min(reserve, max(reserve / 20, LEAST_SECONDS)))


@dataclass
class Allowance:
    """The time that one step may still take."""

    budget: Budget
    owner: str  # of the reserve
    from_common: float
    from_reserve: float

    @property
    def seconds(self) -> float:
        return min(self.from_common, self.budget.common) + self.from_reserve

    def charge(self, seconds: float) -> None:
        shared = min(seconds, self.from_common, self.budget.common)
        self.from_common -= shared
        self.budget.common -= shared
        self.from_reserve -= seconds - shared
        self.budget.reserved[self.owner] -= seconds - shared
