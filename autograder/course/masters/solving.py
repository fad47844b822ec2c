"""Runs a master's solution in a worker, to find what each test should come to."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from autograder.course.drawing import Drawn
from autograder.course.literals import as_module
from autograder.course.masters import CellTest, Master
from autograder.course.masters.questions import MastersQuestion
from autograder.course.questions import CodeQuestion
from autograder.course.slicing import Code
from autograder.course.sources import LACKS_LIBRARY
from autograder.problems import Problem
from gdkit.judging.checks import Case
from gdkit.jupyter.second_python import SecondPython
from gdkit.passes.misses import reason
from gdkit.running.caller import Caller
from gdkit.running.cell_tests import BOTH, NO_ERROR, PRINTED, VALUE
from gdkit.running.cells import statements_in
from gdkit.running.clock import Clock, OutOfTime, Timer
from gdkit.running.environment import Environment
from gdkit.running.requests import Select
from gdkit.running.run import Program, Run
from gdkit.values.comparing import Tolerance, difference
from gdkit.values.packing import Other, parts_of

OTHER_SEEDS = "[seed(1) for seed in __import__('gdkit.running.seeds', fromlist=['_']).SEEDS]"


@dataclass
class Solved:
    drawn: dict[str, Drawn] = field(default_factory=dict)  # by question
    notices: list[str] = field(default_factory=list)


@dataclass
class Solver:
    master: Master
    questions: Mapping[str, MastersQuestion | CodeQuestion]
    environment: Environment
    data: Path
    solved: Solved = field(default_factory=Solved)

    def solve(self) -> Solved:
        try:
            cases = self.run_solution("")
            again = cases if self.master.before_each_cell else self.run_solution(OTHER_SEEDS)
        except OutOfTime:
            raise Problem(f"{self.master.path} takes longer than `limits.seconds_per_submission`.") from None
        for name, theirs in cases.items():
            question = self.questions[name]
            assert isinstance(question, MastersQuestion)
            for check, case in theirs.items():
                if difference(again[name][check].expected, case.expected, Tolerance(1e-9, 1e-12)):
                    advice = "Set a seed in the notebook's own code, or test only what holds for every seed."
                    raise self.problem(question.tests[check].number, f"this test's result varies by chance. {advice}")
            public = {check: [case] for check, case in theirs.items() if not question.tests[check].is_hidden}
            hidden = {check: [case] for check, case in theirs.items() if check not in public}
            self.solved.drawn[name] = Drawn(as_module(public, {}, question.with_tolerance), hidden, {})
        return self.solved

    def problem(self, number: int, message: str) -> Problem:
        return Problem(f"{self.master.path}, cell {number}: {message}")

    def run_solution(self, first_line: str) -> dict[str, dict[str, Case]]:
        """Return each test's case, by question and check. `first_line` is run before the notebook and each test."""
        cells, ends = [("cell 0", first_line)], {}
        for block in self.master.blocks:
            cells += [(f"cell {cell.number}", cell.worked or "") for cell in block.cells if cell.kind == "code"]
            question = self.questions.get(block.name)
            if isinstance(question, CodeQuestion):
                code = Code(question.file, question.modules.libraries)
                cells.append((f"cell {block.number}", code.text_of(code.needed([question.name]))))
            elif question:
                ends[question] = len(statements_in(cells))
        start_worker, clock = partial(SecondPython, self.environment, data=self.data), Clock(self.environment.limits)
        program = Program(statements_in(cells), dict(cells), start_worker, clock, self.master.before_each_cell)
        cases = {}
        with contextlib.closing(Run(program)) as run:
            for question, position in ends.items():
                run.advance_to(position)
                self.require_no_errors(run)
                timer = Timer(clock, question.name, clock.limits.seconds_per_answer)
                caller = Caller(run, Select(question.name, question.convention), timer)
                tests = {check.name: question.tests[check.name] for check in question.checks}
                cases[question.name] = {k: self.case_of(t, question, caller, first_line) for k, t in tests.items()}
        return cases

    def require_no_errors(self, run: Run) -> None:
        """A cell that is no answer may raise on purpose."""
        answers = {f"cell {cell.number}" for cell in self.master.cells if cell.is_an_answer}
        for miss in run.misses.values():
            error, number = miss.error, int(miss.cause.place.split()[-1])
            if error.kind == "ModuleNotFoundError":
                raise self.problem(number, LACKS_LIBRARY.format(error.message.split()[-1].strip("'")))
            if error.kind == "FileNotFoundError" or "has no file" in error.message:
                raise self.problem(number, f"{reason(error)}. List the file under `files`.")
            if miss.cause.place in answers and not miss.is_skipped:
                raise self.problem(number, f"the solution raises {reason(error)}")
            notice = f"Cell {number} does not run to its end on the grader: {reason(error).rstrip('.')}."
            self.solved.notices += [notice] * (notice not in self.solved.notices)

    def case_of(self, test: CellTest, question: MastersQuestion, caller: Caller, first_line: str) -> Case:
        trying = Case(dict(test=f"{first_line}\npass\n{test.code}", judged_by=BOTH))
        [outcome] = caller.outcomes([trying.call])
        if outcome.error:
            how = "with another random seed" if first_line else "on the solution"
            raise self.problem(test.number, f"this test fails {how}, with {reason(outcome.error).rstrip(': ')}.")
        value, printed = question.value_of(outcome)
        for part in parts_of(value):
            if isinstance(part, Other):
                raise self.problem(test.number, f"this test gives {part}. Test a part of it.")
        if test.is_a_function or value is None and not printed:
            return Case(dict(test=test.code, judged_by=NO_ERROR), is_solved=True)
        judged_by, expected = (PRINTED, printed) if value is None else (VALUE, value)
        return Case(dict(test=test.code, judged_by=judged_by), expected)
