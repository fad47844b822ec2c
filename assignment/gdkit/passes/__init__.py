"""Runs a notebook once and tries its answers where they count, for the grader and for the last cell alike.

A function counts at its checks and at the end. A value counts at its last check. If it has none, that is the last
`check_all`, or else the end.
"""

import ast
from collections.abc import Callable, Mapping
from functools import partial

from gdkit.feedback.mending.patches import editable_code
from gdkit.feedback.mending.slices import work_on
from gdkit.judging.blanks import failing_blanks, is_untouched
from gdkit.judging.cases import Case
from gdkit.judging.checks import Check
from gdkit.judging.questions import Question, Trial
from gdkit.judging.verdicts import run_cases
from gdkit.passes.attempt import Attempt
from gdkit.running.caller import Caller
from gdkit.running.clock import Timer
from gdkit.running.dependencies import dependencies_of
from gdkit.running.outcomes import Outcome
from gdkit.running.requests import Select
from gdkit.running.run import Program, Run
from gdkit.running.statements import Statement, names_set_in

Judging = Callable[[Question, Check, Case, Outcome], Trial]


class Pass:
    """A pass is one run of a notebook, in a new worker. Close it afterwards."""

    def __init__(
        self, program: Program, questions: Mapping[str, Question], make_trial: Judging = Question.trial
    ) -> None:
        self.program = program
        self.questions = questions
        self.make_trial = make_trial
        self.run = Run(program)
        self.attempts: dict[str, list[Attempt]] = {name: [] for name in questions}

    def close(self) -> None:
        self.run.close()

    def has_passed(self, name: str) -> bool:
        return any(attempt.passed for attempt in self.attempts[name])

    def try_here(self, name: str) -> None:
        """Try the answer as it now stands, unless it cannot do better than it has done."""
        if self.has_passed(name):
            return
        if attempt := self.new_attempt(name):
            self.attempts[name].append(attempt)
            if not attempt.passed:
                self.run.keep_names()

    def new_attempt(self, name: str) -> Attempt | None:
        """Try the answer here. Return None if there is none, or if it fails just as it did last time."""
        question = self.questions[name]
        caller = Caller(self.run, Select(name, question.convention), self.timer_for(name))
        if is_untouched(question, self.run.statements_above) or not caller.select():
            return None
        code = self.code_of(question)
        last = self.last_attempt(name)
        if last and last.code == code and last.fails_again(caller):
            return None
        attempt = Attempt(question, self.run.position, self.trials_of(question, caller), code, caller.timer)
        if question.convention.runs_tests and not attempt.passed and not attempt.stop:
            attempt.glances = caller.glances(question.names_tested)  # now, as later cells may change them
        return attempt

    def code_of(self, question: Question) -> list[Statement]:
        if question.convention.runs_tests and question.facts.is_a_value:
            return work_on(question, self.run.statements_above)
        return editable_code(question.answer_names, self.run.setters, question.facts.handout_names)

    def last_attempt(self, name: str) -> Attempt | None:
        return self.attempts[name][-1] if self.attempts[name] else None

    def timer_for(self, name: str) -> Timer:
        clock = self.program.clock
        return Timer(clock, f"the checks of `{name}`", clock.limits.seconds_per_answer)

    def trials_of(self, question: Question, caller: Caller) -> list[Trial]:
        return self.try_cases(question.queue(hidden=False), question, caller)

    def try_cases(self, queue: list[tuple[Check, Case]], question: Question, caller: Caller) -> list[Trial]:
        make_trial = partial(self.make_trial, question)
        unless_blank = failing_blanks(make_trial, question, self.run.statements_above, self.run.setters)
        return run_cases(queue, caller.outcomes, unless_blank)


class PublicPass(Pass):
    """The first pass has the public cases alone. It finds the check cells by running them."""

    def go(self) -> None:
        self.places: dict[str, list[int]] = {name: [] for name in self.questions}  # the positions where each counts
        while not self.run.is_at_its_end:
            self.run.advance_to(self.run.position + 1)
            checked = self.run.checked
            self.give_up_on_endless_answers(self.program.statements[self.run.position - 1])
            for name, question in self.questions.items():
                has_its_own_place = question.facts.is_a_value and name in self.run.ever_checked
                if name in checked or ("*" in checked and not has_its_own_place):
                    self.count_here(name)
        for name in self.questions:
            if not self.is_settled(name) and self.run.position not in self.places[name]:
                self.count_here(name)

    def is_settled(self, name: str) -> bool:
        """A value that has had a check does not count at the end, as later cells may reuse its names."""
        return self.questions[name].facts.is_a_value and bool(self.places[name])

    def count_here(self, name: str) -> None:
        """Try the answer here. For a function this is one more place, and for a value it replaces the last."""
        if self.questions[name].facts.is_a_value:
            self.places[name].clear()
            self.attempts[name].clear()
        self.places[name].append(self.run.position)
        self.try_here(name)

    def give_up_on_endless_answers(self, statement: Statement) -> None:
        """If the statement ran out of time, try the answers that it uses. Each that hangs would stop the next too."""
        if statement not in self.program.stopped or self.program.stopped[statement].kind != "Timeout":
            return
        used = names_set_in(dependencies_of(statement.reads, self.run.setters))
        endless: set[str] = set()
        for name, question in self.questions.items():
            functions = used.intersection(self.functions_of(question))
            if functions and self.is_endless(name):
                endless |= functions
        if endless:
            self.program.hung_on[statement] = endless
            self.run.close()  # a new worker gives up on them when it comes to that statement

    def functions_of(self, question: Question) -> list[str]:
        """Return the names in its answer that an experiment may call."""
        if not question.facts.is_a_value:
            return list(question.answer_names)
        return [name for name in question.answer_names if self.is_set_by_a_def(name)]

    def is_set_by_a_def(self, name: str) -> bool:
        return any(isinstance(setter.node, ast.FunctionDef) for setter in self.run.setters.get(name, []))

    def is_endless(self, name: str) -> bool:
        attempt = self.new_attempt(name) or self.last_attempt(name)
        return attempt is not None and attempt.has_timed_out
