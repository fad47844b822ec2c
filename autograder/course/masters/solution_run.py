"""Runs a master's solution once in a second Python, with each test where its question ends."""

import contextlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from autograder.course.masters import Block, Master, Test
from autograder.course.masters.following_through import StandIns
from autograder.course.masters.questions import MastersQuestion
from autograder.course.question_files.questions import CodeQuestion
from autograder.course.question_files.slicing import Code
from gdkit.judging.cases import Case
from gdkit.jupyter.second_python import SecondPython
from gdkit.running.caller import Caller
from gdkit.running.cell_tests import names_read_by
from gdkit.running.cells import statements_in
from gdkit.running.clock import Clock, Timer
from gdkit.running.dependencies import dependencies_of
from gdkit.running.environment import Environment
from gdkit.running.outcomes import Outcome
from gdkit.running.requests import Digests, Origins, Select
from gdkit.running.run import Miss, Program, Run
from gdkit.running.seeds import Seeding
from gdkit.running.stand_ins import StandIn, replacement_with
from gdkit.running.statements import Statement
from gdkit.values.glances import Glance


@dataclass
class Found:
    """Tests are known here by the numbers of their cells."""

    outcomes: dict[int, Outcome] = field(default_factory=dict)
    changing: set[int] = field(default_factory=set)  # hidden tests that changed what a name holds
    origins: dict[int, dict[str, str]] = field(default_factory=dict)  # of the libraries' names that each reads
    glances: dict[str, list[Glance]] = field(default_factory=dict)  # at the answer's names, by question
    stand_ins: StandIns = field(default_factory=StandIns)
    misses: list[Miss] = field(default_factory=list)
    drawing: set[str] = field(default_factory=set)  # the places of the cells that drew a figure


class Solution:
    def __init__(
        self,
        master: Master,
        questions: Mapping[str, MastersQuestion | CodeQuestion],
        environment: Environment,
        data: Path,
        secret_files: Collection[str],
        modules: list[str],
        follows_through: bool,
    ) -> None:
        """The `modules` are loaded before memory is limited, as on the grader."""
        self.master = master
        self.environment = environment
        self.secret_files = tuple((name, "") for name in secret_files)
        self.start_worker = partial(SecondPython, to_load=modules, data=data)
        cells: list[tuple[str, str]] = []
        self.ends: dict[MastersQuestion, int] = {}  # how many statements lie above the end of each
        self.blocks: dict[MastersQuestion, Block] = {}
        self.placed: dict[str, dict[str, StandIn]] = {}  # the solutions of question files
        self.follows_through = follows_through and len(questions) > 1
        self.end_of_the_manual = 0
        for block in master.blocks:
            cells += [(f"cell {cell.number}", cell.worked or "") for cell in block.cells if cell.is_run]
            question = questions.get(block.name_of_check)
            if isinstance(question, CodeQuestion):
                code = Code(question.file, question.modules.libraries)
                source = code.text_of(code.needed([question.name]))
                cells.append((f"cell {block.number}", source))
                self.placed[question.name] = {question.name: StandIn(source=source)}
            elif question:
                self.ends[question] = len(statements_in(cells))
                self.blocks[question] = block
            if block.is_manual:
                self.end_of_the_manual = len(statements_in(cells))
        self.sources = dict(cells)
        self.statements = statements_in(cells)

    @property
    def has_secrets(self) -> bool:
        return bool(self.secret_files) or self.master.config.seeding.each_cell is not None

    def program(self, statements: list[Statement], chance: int = 0, has_secrets: bool = True) -> Program:
        seeding, environment = Seeding(first=chance), self.environment
        if has_secrets:
            seeding = replace(self.master.config.seeding, first=chance)
            environment = replace(environment, files=environment.files + self.secret_files)
        start_worker = partial(self.start_worker, environment, hash_seed=chance)
        return Program(statements, self.sources, start_worker, Clock(environment.limits), seeding)

    def run_each_blank(self, stand_ins: dict[str, dict[str, StandIn]]) -> dict[int, Outcome]:
        """Return what each test comes to when its own answer is blank, and the earlier ones are right."""
        statements: list[Statement] = []
        outcomes = {}
        with contextlib.closing(Run(self.program(statements))) as run:
            for block in self.master.blocks:
                cells = [(f"cell {cell.number}", cell.for_students or "") for cell in block.cells if cell.is_run]
                statements += statements_in(cells)
                for question in [each for each in self.blocks if self.blocks[each] is block]:
                    run.advance_to(len(statements))
                    caller = caller_for(question, run)
                    for test in question.tests.values():
                        [outcomes[test.number]] = caller.outcomes([Case(dict(test=test.to_run)).call])
                if stand_ins.get(block.name_of_check):
                    statements.append(replacement_with(stand_ins[block.name_of_check]))
        return outcomes

    def run(self, chance: int = 0, without: Collection[int] = (), has_secrets: bool = True) -> Found:
        """Run it `without` some tests. Another `chance` changes all that is random, but for the master's own seed."""
        program = self.program(self.statements, chance, has_secrets)
        found = Found()
        is_the_first = not chance and not without and has_secrets
        with contextlib.closing(Run(program)) as run:
            for question, position in self.ends.items():
                run.advance_to(position)
                caller = caller_for(question, run)
                for test in question.tests.values():
                    if test.number not in without:
                        try_test(test, question, caller, found)
                tested = {name for test in question.tests.values() for name in names_read_by(test.to_run)}
                found.glances[question.name] = caller.glances(sorted(tested.intersection(question.own_names)))
                if is_the_first and self.follows_through:
                    found.stand_ins.take(self.blocks[question], self.master, caller)
            if is_the_first:
                run.advance_to(max(run.position, self.end_of_the_manual))
            found.misses = list(run.misses.values())
            found.drawing = run.drawing
        return found


def caller_for(question: MastersQuestion, run: Run) -> Caller:
    clock = run.program.clock
    return Caller(
        run, Select(question.name, question.convention), Timer(clock, question.name, clock.limits.seconds_per_answer)
    )


def try_test(test: Test, question: MastersQuestion, caller: Caller, found: Found) -> None:
    names = set(names_read_by(test.to_run)) if test.is_hidden else set()
    for statement in dependencies_of(names, caller.run.setters):
        names |= statement.reads
    given = [name for name in sorted(names_read_by(test.to_run)) if is_given(name, question, caller.run)]
    found.origins[test.number] = dict(zip(given, caller.reply_to(Origins(given), [])))
    before = caller.reply_to(Digests(sorted(names)), [])
    [found.outcomes[test.number]] = caller.outcomes([Case(dict(test=test.to_run)).call])
    if caller.reply_to(Digests(sorted(names)), []) != before:
        found.changing.add(test.number)


def is_given(name: str, question: MastersQuestion, run: Run) -> bool:
    """Say whether it is built in, or imported by the handout. An answer may be a library's function too."""
    return all(setter.is_import and setter.meaning in question.handed_out for setter in run.setters.get(name, []))
