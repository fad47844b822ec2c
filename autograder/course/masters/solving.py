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
from autograder.course.modules import LACKS_LIBRARY
from autograder.course.questions import CodeQuestion
from autograder.course.slicing import Code
from autograder.problems import Problem
from gdkit.judging.cases import Case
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
    """This is what running the solution found."""

    drawn: dict[str, Drawn] = field(default_factory=dict)  # by question
    notices: list[str] = field(default_factory=list)


@dataclass
class Solver:
    """A solver runs a master's solution in a second Python, and each test where its question ends."""

    master: Master
    questions: Mapping[str, MastersQuestion | CodeQuestion]
    environment: Environment
    data: Path
    solved: Solved = field(default_factory=Solved)

    def solve(self) -> Solved:
        """Run the solution, and again with other seeds unless the master fixes its own."""
        try:
            cases = self.run_solution("")
            again = cases if self.master.before_each_cell else self.run_solution(OTHER_SEEDS)
        except OutOfTime:
            raise Problem(f"{self.master.path} takes longer than `limits.seconds_per_submission`.") from None
        for question in cases:
            self.solved.drawn[question.name] = self.drawn_for(question, cases[question], again[question])
        return self.solved

    def drawn_for(self, question: MastersQuestion, cases: dict[str, Case], again: dict[str, Case]) -> Drawn:
        public, hidden = {}, {}
        for check, case in cases.items():
            test = question.tests[check]
            if difference(again[check].expected, case.expected, Tolerance(1e-9, 1e-12)):
                advice = "Set a seed in the notebook's own code, or test only what holds for every seed."
                raise self.problem(test.number, f"this test's result varies by chance. {advice}")
            if test.is_hidden:
                hidden[check] = [case]
            else:
                public[check] = [case]
        return Drawn(as_module(public, {}, question.with_tolerance), hidden, {})

    def problem(self, number: int, message: str) -> Problem:
        return Problem(f"{self.master.path}, cell {number}: {message}")

    def run_solution(self, first_line: str) -> dict[MastersQuestion, dict[str, Case]]:
        """Return each test's case, by question and check. `first_line` is run before the notebook and each test."""
        cells, ends = self.cells_of_the_solution(first_line)
        clock = Clock(self.environment.limits)
        start_worker = partial(SecondPython, self.environment, data=self.data)
        program = Program(statements_in(cells), dict(cells), start_worker, clock, self.master.before_each_cell)
        cases: dict[MastersQuestion, dict[str, Case]] = {}
        with contextlib.closing(Run(program)) as run:
            for question, position in ends.items():
                run.advance_to(position)
                self.require_no_errors(run)
                timer = Timer(clock, question.name, clock.limits.seconds_per_answer)
                caller = Caller(run, Select(question.name, question.convention), timer)
                cases[question] = {}
                for check in question.checks:
                    cases[question][check.name] = self.case_of(question.tests[check.name], question, caller, first_line)
        return cases

    def cells_of_the_solution(self, first_line: str) -> tuple[list[tuple[str, str]], dict[MastersQuestion, int]]:
        """Return the cells to run, and how many statements lie above the end of each question."""
        cells = [("cell 0", first_line)]
        ends = {}
        for block in self.master.blocks:
            cells += [(f"cell {cell.number}", cell.worked or "") for cell in block.cells if cell.kind == "code"]
            question = self.questions.get(block.name)
            if isinstance(question, CodeQuestion):
                code = Code(question.file, question.modules.libraries)
                cells.append((f"cell {block.number}", code.text_of(code.needed([question.name]))))
            elif question:
                ends[question] = len(statements_in(cells))
        return cells, ends

    def require_no_errors(self, run: Run) -> None:
        """Raise Problem if an answer raised or lacked something. Any other cell may raise on purpose."""
        answers = {f"cell {cell.number}" for cell in self.master.cells if cell.is_an_answer}
        for miss in run.misses.values():
            error = miss.error
            number = int(miss.cause.place.removeprefix("cell "))
            if error.kind == "ModuleNotFoundError":
                raise self.problem(number, LACKS_LIBRARY.format(error.message.split()[-1].strip("'")))
            if error.kind == "FileNotFoundError" or "has no file" in error.message:
                raise self.problem(number, f"{reason(error)}. List the file under `files`.")
            if miss.cause.place in answers and not miss.is_skipped:
                raise self.problem(number, f"the solution raises {reason(error)}")
            notice = f"Cell {number} does not run to its end on the grader: {reason(error).rstrip('.')}."
            if notice not in self.solved.notices:
                self.solved.notices.append(notice)

    def case_of(self, test: CellTest, question: MastersQuestion, caller: Caller, first_line: str) -> Case:
        """Run a test on the solution, and decide from what it gives how it is to be judged."""
        trying = Case(dict(test=f"{first_line}\npass\n{test.code}", judged_by=BOTH))
        [outcome] = caller.outcomes([trying.call])
        if outcome.error:
            how = "with another random seed" if first_line else "on the solution"
            raise self.problem(test.number, f"this test fails {how}, with {reason(outcome.error).rstrip(': ')}.")
        value, printed = question.value_of(outcome)
        for part in parts_of(value):
            if isinstance(part, Other):
                raise self.problem(test.number, f"this test gives {part}. Test a part of it.")
        gives_nothing = value is None and not printed
        if test.is_a_function or gives_nothing:
            return Case(dict(test=test.code, judged_by=NO_ERROR), is_solved=True)
        if value is None:
            return Case(dict(test=test.code, judged_by=PRINTED), printed)
        return Case(dict(test=test.code, judged_by=VALUE), value)
