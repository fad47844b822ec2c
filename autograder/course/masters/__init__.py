"""Describes an assignment that is one notebook, in the form of Otter's master notebooks."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Cell:
    """This is one cell of the master, as students get it and as the solution has it."""

    number: int  # in the master
    kind: str  # code, markdown or raw
    for_students: str | None  # or None, if they do not get it
    worked: str | None  # as the solution has it
    is_an_answer: bool = False
    attachments: dict[str, Any] = field(default_factory=dict)

    def source(self, is_worked: bool) -> str | None:
        return self.worked if is_worked else self.for_students


@dataclass
class CellTest:
    """This is one cell in a question's block of tests."""

    number: int  # of its cell
    code: str
    is_hidden: bool
    points: Any
    advice: str
    is_a_function: bool  # which passes by not raising, whatever it prints
    title: str = ""


@dataclass
class Block:
    """A block is a question or, with no name, what stands between two."""

    name: str = ""
    number: int = 0  # of the cell that begins it
    cells: list[Cell] = field(default_factory=list)
    tests: list[CellTest] = field(default_factory=list)
    points: Any = None
    is_manual: bool = False
    all_or_nothing: bool = False
    question_file: str = ""  # that stands here, as the settings' `questions` would list it
    part: str = ""  # of an outline that stands here, such as `<< rules() >>`


@dataclass
class Master:
    """A master is a list of blocks, with the settings in its first raw cell."""

    path: str
    details: dict[str, Any] = field(default_factory=dict)  # as in an outline's front matter
    blocks: list[Block] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # which may be folders
    requirements: str | list[str] = "requirements.txt"
    before_each_cell: str = ""
    notices: list[str] = field(default_factory=list)

    @property
    def cells(self) -> list[Cell]:
        return [cell for block in self.blocks for cell in block.cells]

    @property
    def own_questions(self) -> list[Block]:
        """These are the questions that it holds itself, and does not take from a file."""
        return [block for block in self.blocks if block.name and not block.question_file]
