"""An assignment that is one notebook, in the form of Otter's master notebooks."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Cell:
    number: int  # in the master
    kind: str  # code, markdown or raw
    for_students: str | None  # or None, if they do not get it
    worked: str | None  # as the solution has it
    is_an_answer: bool = False
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass
class CellTest:
    number: int  # of its cell
    code: str
    is_hidden: bool
    points: Any
    advice: str
    is_a_function: bool  # which passes by not raising, whatever it prints
    title: str = ""


@dataclass
class Block:
    """A question, or with no name the cells between two."""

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
