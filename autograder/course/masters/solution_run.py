"""Runs a master's solution once in a second Python, with each test where its question ends."""

import contextlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from autograder.course.masters import Master, Test
from autograder.course.masters.questions import MastersQuestion
from autograder.course.questions import CodeQuestion
from autograder.course.slicing import Code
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
from gdkit.values.glances import Glance


@dataclass
class Found:
    """Tests are known here by the numbers of their cells."""

    outcomes: dict[int, Outcome] = field(default_factory=dict)
    changing: set[int] = field(default_factory=set)  # hidden tests that changed what a name holds
    origins: dict[int, dict[str, str]] = field(default_factory=dict)  # of the libraries' names that each reads
    glances: dict[str, list[Glance]] = field(default_factory=dict)  # at the answer's names, by question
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
    ) -> None:
        """The `modules` are loaded before memory is limited, as on the grader."""
        self.master = master
        self.environment = environment
        self.secret_files = tuple((name, "") for name in secret_files)
        self.start_worker = partial(SecondPython, to_load=modules, data=data)
        cells: list[tuple[str, str]] = []
        self.ends: dict[MastersQuestion, int] = {}  # how many statements lie above the end of each
        self.end_of_the_manual = 0
        for block in master.blocks:
            cells += [(f"cell {cell.number}", cell.worked or "") for cell in block.cells if cell.is_run]
            question = questions.get(block.name_of_check)
            if isinstance(question, CodeQuestion):
                code = Code(question.file, question.modules.libraries)
                cells.append((f"cell {block.number}", code.text_of(code.needed([question.name]))))
            elif question:
                self.ends[question] = len(statements_in(cells))
            if block.is_manual:
                self.end_of_the_manual = len(statements_in(cells))
        self.sources = dict(cells)
        self.statements = statements_in(cells)

    @property
    def has_secrets(self) -> bool:
        return bool(self.secret_files) or self.master.config.seeding.each_cell is not None

    def run(self, chance: int = 0, without: Collection[int] = (), has_secrets: bool = True) -> Found:
        """Run it `without` some tests. Another `chance` changes all that is random, but for the master's own seed."""
        clock = Clock(self.environment.limits)
        seeding, environment = Seeding(first=chance), self.environment
        if has_secrets:
            seeding = replace(self.master.config.seeding, first=chance)
            environment = replace(environment, files=environment.files + self.secret_files)
        start_worker = partial(self.start_worker, environment, hash_seed=chance)
        program = Program(self.statements, self.sources, start_worker, clock, seeding)
        found = Found()
        with contextlib.closing(Run(program)) as run:
            for question, position in self.ends.items():
                run.advance_to(position)
                timer = Timer(clock, question.name, clock.limits.seconds_per_answer)
                caller = Caller(run, Select(question.name, question.convention), timer)
                for test in question.tests.values():
                    if test.number not in without:
                        try_test(test, question, caller, found)
                tested = {name for test in question.tests.values() for name in names_read_by(test.to_run)}
                found.glances[question.name] = caller.glances(sorted(tested.intersection(question.own_names)))
            if not chance and not without and has_secrets:
                run.advance_to(max(run.position, self.end_of_the_manual))
            found.misses = list(run.misses.values())
            found.drawing = run.drawing
        return found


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
