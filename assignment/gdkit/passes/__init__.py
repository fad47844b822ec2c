"""Runs a notebook once and tries its answers where they count, for the grader and for the last cell alike.

A function counts at its checks and at the end. A value counts at its last check, or at the end if it has none.
"""

import ast
from collections.abc import Callable, Mapping
from functools import partial

from gdkit.feedback.mending.patches import editable_code
from gdkit.judging.checks import Case, Check
from gdkit.judging.questions import Question, Trial
from gdkit.judging.verdicts import run_cases
from gdkit.passes.attempt import Attempt
from gdkit.running.caller import Caller
from gdkit.running.calls import Outcome
from gdkit.running.clock import Timer
from gdkit.running.requests import Select
from gdkit.running.run import Program, Run
from gdkit.running.statements import Statement, dependencies_of

Judging = Callable[[Question, Check, Case, Outcome], Trial]


class Pass:
    """One run of a notebook, in a new worker. Close it afterwards."""

    def __init__(self, program: Program, questions: Mapping[str, Question], judge: Judging = Question.trial) -> None:
        self.program, self.questions, self.judge = program, questions, judge
        self.run = Run(program)
        self.attempts: dict[str, list[Attempt]] = {name: [] for name in questions}

    def close(self) -> None:
        self.run.close()

    def has_passed(self, name: str) -> bool:
        return any(attempt.passed for attempt in self.attempts[name])

    def try_here(self, name: str) -> None:
        """Try the answer as it now stands, unless it cannot do better than it has done."""
        if not self.has_passed(name) and (attempt := self.new_attempt(name)):
            self.attempts[name].append(attempt)
            if not attempt.passed:
                self.run.keep_names()

    def new_attempt(self, name: str) -> Attempt | None:
        """Return None if there is no answer, or if it fails just as it did last time."""
        question = self.questions[name]
        caller = Caller(self.run, Select(name, question.convention), self.timer_for(name))
        if not caller.select():
            return None
        code = editable_code(question.answer_names, self.run.setters, question.facts.given)
        if any(earlier.code == code and earlier.fails_again(caller) for earlier in self.attempts[name][-1:]):
            return None
        return Attempt(question, self.run.position, self.trials_of(question, caller), code, caller.timer)

    def timer_for(self, name: str) -> Timer:
        clock = self.program.clock
        return Timer(clock, f"the checks of `{name}`", clock.limits.seconds_per_answer)

    def trials_of(self, question: Question, caller: Caller) -> list[Trial]:
        return run_cases(question.queue(hidden=False), caller.outcomes, partial(self.judge, question))


class PublicPass(Pass):
    """The first pass, which has the public cases alone. It finds the checks by running them."""

    def go(self) -> None:
        self.places: dict[str, list[int]] = {name: [] for name in self.questions}  # the positions where each counts
        while not self.run.is_at_its_end:
            self.run.advance_to(self.run.position + 1)
            checked = self.run.checked
            self.give_up_on_endless_answers(self.program.statements[self.run.position - 1])
            for name, question in self.questions.items():
                # A master's later questions may reuse a name, so checking them all must not move its place.
                is_in_check_all = "*" in checked and not (question.convention.is_tested_by_cells and self.places[name])
                if name in checked or is_in_check_all:
                    self.count_here(name)
        for name, question in self.questions.items():
            has_its_place = question.convention.is_tested_by_cells and self.places[name]
            if not has_its_place and self.run.position not in self.places[name]:
                self.count_here(name)

    def count_here(self, name: str) -> None:
        if self.questions[name].convention.is_tested_by_cells:
            self.places[name].clear()
            self.attempts[name].clear()
        self.places[name].append(self.run.position)
        self.try_here(name)

    def give_up_on_endless_answers(self, statement: Statement) -> None:
        """If the statement ran out of time, try the answers that it uses. Each that hangs would stop the next too."""
        if statement not in self.program.stopped or self.program.stopped[statement].kind != "Timeout":
            return
        used = {name for each in dependencies_of(statement.reads, self.run.setters) for name in each.sets}
        endless = set()
        for name, question in self.questions.items():
            functions = [each for each in question.answer_names if each in used and self.may_be_called(each, question)]
            endless.update(functions if functions and self.is_endless(name) else [])
        if endless:
            self.program.hung_on[statement] = endless
            self.run.close()  # a new worker gives up on them when it comes to that statement

    def may_be_called(self, name: str, question: Question) -> bool:
        is_defined = any(isinstance(each.node, ast.FunctionDef) for each in self.run.setters.get(name, []))
        return is_defined or not question.convention.is_tested_by_cells

    def is_endless(self, name: str) -> bool:
        attempt = self.new_attempt(name)
        return any(each.has_timed_out for each in ([attempt] if attempt else self.attempts[name][-1:]))
