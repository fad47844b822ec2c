"""Describes an assignment that is one notebook, in the form of Otter's master notebooks."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gdkit.running.cell_tests import CellTest
from gdkit.running.cells import is_ignored
from gdkit.running.seeds import Seeding

LOCKED = dict(editable=False, deletable=False)  # a cell's metadata


class Fault(NamedTuple):
    """A fault stops a build. Reading goes on, so that all are listed at once, and so that a built zip still opens."""

    cell: int
    message: str  # which says what to do


@dataclass
class Config:
    """This holds those of Otter's settings for an assignment that gdlab acts on."""

    files: list[str] = field(default_factory=list)  # which may be folders
    autograder_files: list[str] = field(default_factory=list)
    config_file: str = ""
    requirements: str | list[str] = "requirements.txt"
    environment: str = ""  # conda's file of requirements
    seeding: Seeding = Seeding()
    students_seed: tuple[str, int | None] | None = None  # a variable, and the value that their copy gives it
    tests_are_functions: bool = False
    strips_every_cell: bool = False
    show_hidden: bool | None = None
    score_threshold: float | None = None
    points_possible: float | None = None
    instructions: str = ""  # for handing in
    cell: int = 1
    without_effect: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


@dataclass
class Cell:
    number: int  # in the master
    kind: str  # code, markdown or raw
    for_students: str | None  # or None, if they do not get it
    worked: str | None  # as the solution has it
    is_a_solution: bool = False
    is_a_prompt: bool = False
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def is_an_answer(self) -> bool:
        return self.is_a_solution or self.is_a_prompt

    @property
    def is_run(self) -> bool:
        return self.kind == "code" and not is_ignored(self.metadata)

    def source(self, is_worked: bool) -> str | None:
        return self.worked if is_worked else self.for_students


@dataclass
class Test:
    number: int  # of its cell
    to_run: CellTest
    is_hidden: bool = False
    points: Any = None
    advice: str = ""
    title: str = ""
    saved_output: str = ""


@dataclass
class Block:
    """A block is a question or, with no name, what stands between two."""

    name: str = ""
    number: int = 0  # of the cell that begins it
    cells: list[Cell] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    points: Any = None  # of a manual question, those that its tests leave to the marker
    is_manual: bool = False
    all_or_nothing: bool = False
    question_file: str = ""  # that stands here, as the settings' `questions` would list it
    part: str = ""  # of an outline that stands here, such as `<< rules() >>`

    @property
    def number_in_its_text(self) -> str:
        """This is the 3.4 of a line that starts "Question 3.4", if its text has one."""
        text = "\n".join(cell.for_students or "" for cell in self.cells if cell.kind == "markdown")
        found = re.search(r"(?m)^[#*_ ]*Question +(\d[a-z\d]*(?:\.[a-z\d]+)*)", text)
        return found[1] if found else ""

    @property
    def name_of_check(self) -> str:
        """A manual question's tests are scored as a question of their own, so that a mark does not replace them."""
        return f"{self.name}_tests" if self.is_manual and self.tests else self.name


@dataclass
class Master:
    """A master is a list of blocks, with the settings in its first raw cell."""

    path: str
    config: Config
    details: dict[str, Any] = field(default_factory=dict)  # as in an outline's front matter
    blocks: list[Block] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    @property
    def cells(self) -> list[Cell]:
        return [cell for block in self.blocks for cell in block.cells]

    @property
    def own_questions(self) -> list[Block]:
        """These are the questions that it holds itself, and does not take from a file."""
        return [block for block in self.blocks if block.name and not block.question_file]


def described(faults: list[Fault], path: str) -> str:
    in_order = sorted(dict.fromkeys(faults), key=lambda fault: fault.cell)
    lines = [f"{path}, cell {fault.cell}: {fault.message}" for fault in in_order]
    heading = [f"{path} has {len(lines)} things to mend."] if len(lines) > 1 else []
    return "\n".join(heading + lines)
