"""Runs the student's code again as the grader would, in a second Python with fewer libraries and no files.

That finds the faulty line of an answer that fails here, and whether one that passes here can run there.
"""

import contextlib
from collections.abc import Iterator

from gdkit.feedback.mending.patches import editable_code
from gdkit.feedback.mending.search import find_a_mend, lines_of_mend
from gdkit.feedback.record import Feedback
from gdkit.judging.questions import Question, Trial
from gdkit.judging.verdicts import run_cases
from gdkit.jupyter.history import CannotCheck, History
from gdkit.jupyter.second_python import SecondPython
from gdkit.running.budget import Budget
from gdkit.running.caller import Caller
from gdkit.running.calls import Error, Usage
from gdkit.running.client import Worker
from gdkit.running.libraries import PACKAGES
from gdkit.running.requests import Select
from gdkit.running.run import Program, Run
from gdkit.running.statements import Statement, behind, reached_from, setters_in

SECONDS_IN_ALL, SECONDS_PER_STATEMENT, SECONDS_PER_CALL = 60, 10, 5  # a student is waiting


class Replay:
    """Use it in a `with` block."""

    def __init__(self, question: Question, history: History) -> None:
        self.question, self.history = question, history
        self.sources = {run.place: run.source for run in history.runs}
        self.budget = Budget([question.name], SECONDS_IN_ALL, SECONDS_PER_STATEMENT, SECONDS_PER_CALL)
        self.spare: list[Worker] = []
        if question.name in history.setters:
            with contextlib.suppress(OSError):  # no process can be started
                self.spare.append(SecondPython(question.facts.environment))

    def __enter__(self) -> "Replay":
        return self

    def __exit__(self, *details: object) -> None:
        for worker in self.spare:
            worker.end()

    def add_to(self, feedback: Feedback, trials: list[Trial], usage: Usage) -> None:
        if self.spare:
            with contextlib.suppress(OSError):
                if feedback.passed:
                    self.require_that_the_grader_agrees(usage)
                else:
                    self.find_the_line(feedback, trials)

    def start_worker(self) -> Worker:
        return self.spare.pop() if self.spare else SecondPython(self.question.facts.environment)

    @contextlib.contextmanager
    def caller_after(self, statements: list[Statement], strict: bool = False) -> Iterator[Caller]:
        name = self.question.name
        with contextlib.closing(
            Run(Program(statements, self.sources, [name], self.start_worker, self.budget), strict)
        ) as run:
            for _ in run.pauses():
                pass
            yield Caller(run, Select(name, self.question.convention))

    def find_the_line(self, feedback: Feedback, trials: list[Trial]) -> None:
        name, setters = self.question.name, self.history.setters
        needed = behind([name], setters)
        code = editable_code(name, setters, self.question.facts.given)
        statements = [each for each in self.history.statements() if each in needed or each.is_import]
        with self.caller_after(statements) as caller:
            feedback.lines = lines_of_mend(find_a_mend(self.question, trials, code, caller), self.sources)

    def require_that_the_grader_agrees(self, usage: Usage) -> None:
        """The student's experiments are run again only if the answer fails without them."""
        everything = self.history.statements()
        needed = behind([self.question.name, *usage.names], setters_in(everything, usage.variables))
        fewest = [each for each in everything if each in needed or each.is_import]
        for statements, strict in ((fewest, False), (everything, False), (everything, True)):
            with self.caller_after(statements, strict) as caller:
                errors = self.errors_of(caller)
            if errors is None:
                return
            reason = self.reason(caller.run, errors, usage)
            if statements is everything and not caller.run.would_differ_if_strict:
                break
        environment = self.question.facts.environment
        allowed = ", ".join(["this notebook", *environment.files, *PACKAGES, *environment.libraries])
        raise CannotCheck(
            f"it passes here, but the grader could not run it. {reason} "
            f"An answer may use only {allowed} and the standard library."
        )

    def errors_of(self, caller: Caller) -> list[Error] | None:
        """Those that the answer raises. None if it passes, or if the time here is too short to tell."""
        trials = []
        if self.question.name in caller.run.definitions:
            trials = run_cases(self.question.queue(hidden=False), caller.outcomes, self.question.trial)
        errors = [trial.outcome.error for trial in trials if trial.outcome.error]
        has_passed = trials and not any(trial.is_flawed for trial in trials)
        is_unknown = any(error.kind == "Timeout" for error in [*errors, *caller.run.errors.values()])
        return None if has_passed or is_unknown else errors

    def reason(self, run: Run, errors: list[Error], usage: Usage) -> str:
        missed = reached_from([self.question.name, *usage.names], list(run.errors), usage.variables)
        causes = [(str(each), run.errors[each]) for each in missed if each.code]
        causes += [(f"`{error.line[:100]}`", error) for error in errors[:1] if error.kind != "NameError"]
        causes += [(str(each), error) for each, error in run.errors.items() if "grader" in error.message]
        for line, error in causes:
            return f"{line} gives {error.kind}: {error.message}."
        return "Without the libraries that only show things, or outside files, it gives another result."
