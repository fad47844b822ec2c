"""Holds a question's cases, as the cache and autograder.zip keep them."""

from dataclasses import dataclass, field, replace
from typing import Any

from gdkit.judging.cases import Case
from gdkit.judging.questions import Question, with_stored_cases


@dataclass(eq=False, kw_only=True)
class FullQuestion(Question):
    """A question with its hidden checks, as only the instructor's side has it."""

    public: Question = field(init=False)  # as the notebook knows it


@dataclass
class Drawn:
    public: str  # Python that sets CASES and MISTAKES, for the handout and the grader alike
    hidden: dict[str, list[Case]]
    facts: dict[str, Any]  # those that only the results tell
    public_facts: dict[str, Any] = field(default_factory=dict)  # those that differ in the students' copy

    def give_to(self, question: FullQuestion) -> None:
        """Give the question its cases, and its public copy."""
        question.facts = replace(question.facts, **self.facts)
        stored: dict[str, Any] = {}
        exec(self.public, stored)
        checks = [check for check in question.own_checks if not check.hidden]
        public = Question(question.name, checks, replace(question.facts, **self.public_facts), question.options)
        question.public = with_stored_cases(public, stored["CASES"], stored["MISTAKES"])
        question.cases = dict(question.public.cases)
        for check, cases in self.hidden.items():
            question.cases[check] = [question.with_tolerance(case) for case in cases]
