"""Runs the student's code again as the grader would, in a second Python with the grader's libraries and files alone.

That finds the faulty line of an answer that fails here, and whether one that passes here can run there.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from gdkit.feedback.mending.patches import editable_code
from gdkit.feedback.mending.pointing import point_at
from gdkit.feedback.mending.search import find_a_mend
from gdkit.feedback.record import Feedback
from gdkit.judging.questions import Question, Trial
from gdkit.jupyter.differences import differences_from_the_grader
from gdkit.jupyter.history import CannotCheck, History
from gdkit.jupyter.second_python import SecondPython
from gdkit.passes import Pass
from gdkit.passes.misses import missed_by, note_on, reason
from gdkit.running.caller import Caller, search_timer
from gdkit.running.client import Worker
from gdkit.running.clock import Clock, OutOfTime
from gdkit.running.dependencies import dependencies_of, setters_in
from gdkit.running.environment import RunLimits
from gdkit.running.requests import Select
from gdkit.running.run import Program
from gdkit.running.statements import Statement
from gdkit.running.usage import Usage

# A student is waiting, so slow experiments are left to the last cell.
SECONDS_PER_STATEMENT = 10
SECONDS_IN_ALL = 60
MB_FOR_LIBRARIES = 600  # which the grader has loaded before it counts


class Replay:
    """A replay serves one check of one question. Use it in a `with` block."""

    def __init__(self, question: Question, history: History) -> None:
        self.question = question
        self.history = history
        self.sources = {run.place: run.source for run in history.runs}
        limits = question.facts.environment.limits
        memory_mb = limits.memory_mb + MB_FOR_LIBRARIES
        limits = RunLimits(SECONDS_PER_STATEMENT, limits.seconds_per_answer, SECONDS_IN_ALL, memory_mb)
        self.environment = replace(question.facts.environment, limits=limits)
        self.clock = Clock(limits)
        self.spare: list[Worker] = []
        if question.name in history.setters:
            with contextlib.suppress(OSError):  # no process can be started
                self.spare.append(SecondPython(self.environment))

    def __enter__(self) -> "Replay":
        return self

    def __exit__(self, *details: object) -> None:
        for worker in self.spare:
            worker.end()

    def add_to(self, feedback: Feedback, trials: list[Trial], usage: Usage) -> None:
        """Add the faulty line to a failure. For a pass, raise CannotCheck if the grader could not run the answer."""
        if feedback.passed:
            feedback.notes += differences_from_the_grader(self.environment)
        if not self.spare:
            return
        with contextlib.suppress(OSError, OutOfTime):
            if feedback.passed:
                self.require_that_the_grader_agrees(usage)
            else:
                self.find_the_line(feedback, trials)

    def start_worker(self) -> Worker:
        return self.spare.pop() if self.spare else SecondPython(self.environment)

    @contextlib.contextmanager
    def pass_through(self, statements: list[Statement]) -> Iterator[Pass]:
        """Run these statements in a new second Python, and yield the pass at their end."""
        program = Program(statements, self.sources, self.start_worker, self.clock)
        with contextlib.closing(Pass(program, {self.question.name: self.question})) as done:
            done.run.advance_to(len(statements))
            yield done

    def only(self, needed: set[Statement]) -> list[Statement]:
        """Return these statements in the order that they ran, with any star import, which could set anything."""
        return [each for each in self.history.statements() if each in needed or "*" in each.sets]

    def find_the_line(self, feedback: Feedback, trials: list[Trial]) -> None:
        name = self.question.name
        code = editable_code([name], self.history.setters, self.question.facts.handout_names)
        needed = dependencies_of([name], self.history.setters)
        read = {name for statement in needed for name in statement.reads}
        needed |= {each for each in self.history.statements() if each.is_import and each.sets & read}
        with self.pass_through(self.only(needed)) as done:
            caller = Caller(done.run, Select(name, self.question.convention), search_timer(self.clock, name))
            point_at(find_a_mend(self.question, trials, code, caller), feedback, self.sources)

    def require_that_the_grader_agrees(self, usage: Usage) -> None:
        """Try the answer with only the code that it needs and, if that fails, with all that the student ran."""
        name = self.question.name
        everything = self.history.statements()
        needed = dependencies_of([name, *usage.names], setters_in(everything, usage.variables))
        for statements in (self.only(needed), everything):
            with self.pass_through(statements) as done:
                done.try_here(name)
            was_too_short = any(error.kind == "Timeout" for error in done.program.stopped.values())
            if done.has_passed(name) or was_too_short:
                return
        allowed = ", ".join(["this notebook", *self.environment.file_names, *self.environment.library_names])
        raise CannotCheck(
            f"it passes here, but the grader could not run it. {self.cause(done, usage)} "
            f"An answer may compute only with {allowed} and the standard library."
        )

    def cause(self, done: Pass, usage: Usage) -> str:
        """Return the likeliest reason why the answer failed in the second Python."""
        for miss in missed_by(self.question.name, usage, done.run).values():
            if miss.is_skipped:
                return note_on(miss)
        for attempt in done.attempts[self.question.name]:
            for error in attempt.errors:
                if error.kind != "NameError":
                    return f"At `{error.line[:100]}`: {reason(error).rstrip('.')}."
        for miss in done.run.misses.values():
            if miss.is_skipped:
                return note_on(miss)
        return "Without other libraries and outside files, it gives another result."
