"""Reads a master notebook into its blocks, with Otter's own rules for markers, stubs and points."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

import nbformat
import yaml
from otter.assign import blocks
from otter.assign.blocks import BlockType
from otter.assign.utils import AssignNotebookFormatException, is_ignore_cell
from otter.test_files.abstract_test import TestCase, TestFile

from autograder.course.markdown import OUTLINE_KEYS, front_matter
from autograder.course.masters import Block, Cell, Master
from autograder.course.masters.cells import forms_of_code, forms_of_text, read_test
from autograder.course.sources import SourceFile
from autograder.problems import Problem

PLACED = re.compile(r"""\s*<<\s*question\(\s*["']([^"']+)["']\s*\)\s*>>\s*""")
PART = re.compile(r"<< *\w+\(.*\) *>>")
QUESTION_KEYS = {"name", "points", "manual", "all_or_nothing"}


def read_master(file: SourceFile) -> Master:
    try:
        details, text = front_matter(file, *OUTLINE_KEYS, "jupyter")
        document = nbformat.reads(text, 4) if file.path.lower().endswith(".ipynb") else from_markdown(text)
        cells = blocks.extract_all_fenced_otter_cells(document.cells)
    except (ValueError, AttributeError, nbformat.ValidationError, AssignNotebookFormatException) as error:
        raise Problem(f"{file.path} cannot be read as a notebook: {error}") from None
    language = document.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise Problem(f"{file.path} is in {language}, and gdlab grades only Python.")
    reader = Reader(file.path)
    reader.master.details = details
    for number, cell in enumerate(cells, 1):
        with reader.naming_the_cell(number):
            reader.read(number, cell)
    return reader.finish()


def from_markdown(text: str) -> Any:
    """Read Markdown as a notebook. Blocks are fenced as `otter`, and a line that places a part is a cell."""
    import jupytext

    if re.search(r"(?m)^<%", text):
        raise ValueError("beside `# BEGIN QUESTION`, it can have no `<% %>`, since its questions are not optional.")
    document = jupytext.reads(text, fmt="md")
    cells = []
    for cell in document.cells:
        if cell.cell_type == "markdown":
            parts = re.split(rf"(?m)^({PART.pattern}) *$", cell.source)
            cells += [nbformat.v4.new_markdown_cell(part.strip()) for part in parts]
        else:
            cells.append(cell)
    document.cells = cells
    return document


class Reader:
    """A reader takes a master's cells in order, and keeps track of the blocks that are open."""

    def __init__(self, path: str) -> None:
        self.master = Master(path, blocks=[Block()])
        self.inside: list[BlockType] = []
        self.otter_calls_tests = False
        self.students_seed: tuple[str, int] | None = None  # a variable, and the value that their copy gives it
        self.ignored_keys: dict[str, None] = {}

    @property
    def block(self) -> Block:
        return self.master.blocks[-1]

    @contextlib.contextmanager
    def naming_the_cell(self, number: int) -> Iterator[None]:
        """Turn an error into a Problem that names the cell."""
        try:
            yield
        except (AssertionError, AttributeError, SyntaxError, TypeError, ValueError, yaml.YAMLError) as error:
            reason = str(error).partition(" in [")[0]  # Otter goes on to quote the whole cell
            raise Problem(f"{self.master.path}, cell {number}: {reason}") from None

    def read(self, number: int, cell: Any) -> None:
        is_an_empty_cell_between_questions = not cell.source.strip() and not self.inside
        if is_an_empty_cell_between_questions or is_ignore_cell(cell):
            return
        if blocks.is_assignment_config_cell(cell):
            return self.configure(blocks.get_cell_config(cell))
        for kind in BlockType:
            if blocks.is_block_boundary_cell(cell, kind):
                return self.begin(kind, number, cell)
            if blocks.is_block_boundary_cell(cell, kind, end=True):
                return self.end(kind)
        if BlockType.TESTS in self.inside:
            return self.add_test(number, cell)
        text = cell.source.strip()
        if cell.cell_type == "markdown" and (PLACED.fullmatch(text) or PART.fullmatch(text)):
            return self.add_part(number, text)
        self.block.cells.append(self.cell_of(number, cell))

    def add_part(self, number: int, text: str) -> None:
        """Add a question file or another part of an outline, as a block of its own."""
        if self.inside:
            raise ValueError(f"`{text}` should stand between questions, not inside one.")
        if placed := PLACED.fullmatch(text):
            block = Block(PurePosixPath(placed[1]).stem, number, question_file=placed[1])
        else:
            block = Block(number=number, part=text)
        self.master.blocks += [block, Block()]

    def configure(self, config: dict[str, Any]) -> None:
        """Take the keys that gdlab acts on out of the assignment's config, and note the rest."""
        tests = config.pop("tests", None) or {}
        self.otter_calls_tests = tests.get("ok_format") is False
        for key in ("files", "student_files"):
            self.master.files += config.pop(key, None) or []
        self.master.requirements = config.pop("requirements", None) or self.master.requirements
        generate = config.pop("generate", None)
        if not isinstance(generate, dict):
            generate = {}
        seed = config.pop("seed", None) or {}
        self.configure_seeds(seed, generate)
        self.ignore(*config, *(f"generate.{key}" for key in generate), *(f"seed.{key}" for key in seed))

    def configure_seeds(self, seed: dict[str, Any], generate: dict[str, Any]) -> None:
        variable = seed.pop("variable", None) or generate.pop("seed_variable", None)
        value = seed.pop("autograder_value", generate.pop("seed", None))
        if variable and seed.get("student_value") is not None:
            self.students_seed = variable, int(seed.pop("student_value"))
        if value is not None:
            libraries = f"__import__('random').seed({int(value)}); __import__('numpy').random.seed({int(value)})"
            self.master.before_each_cell = f"{variable} = {int(value)}" if variable else libraries

    def ignore(self, *keys: str) -> None:
        self.ignored_keys |= dict.fromkeys(keys)

    def begin(self, kind: BlockType, number: int, cell: Any) -> None:
        should_be_inside = [] if kind is BlockType.QUESTION else [BlockType.QUESTION]
        if self.inside != should_be_inside:
            where = f"inside a {self.inside[-1].value} block" if self.inside else "outside any question"
            raise ValueError(f"a {kind.value} block begins {where}.")
        self.inside.append(kind)
        if kind is BlockType.QUESTION:
            self.begin_a_question(number, blocks.get_cell_config(cell))

    def begin_a_question(self, number: int, config: dict[str, Any]) -> None:
        name = str(config.get("name", ""))
        if not re.fullmatch(r"\w[\w.-]*", name, re.ASCII):
            raise ValueError("give the question a `name` of letters, digits, dots, hyphens and underscores.")
        if name.lower() in [block.name.lower() for block in self.master.blocks]:
            raise ValueError(f"there is already a question named {name}.")
        block = Block(name, number, points=config.get("points"), is_manual=bool(config.get("manual")))
        block.all_or_nothing = bool(config.get("all_or_nothing"))
        self.master.blocks.append(block)
        self.ignore(*(key for key in config if key not in QUESTION_KEYS))

    def end(self, kind: BlockType) -> None:
        if self.inside[-1:] != [kind]:
            raise ValueError(f"a {kind.value} block ends, but it is not the one that is open.")
        self.inside.pop()
        if kind is BlockType.QUESTION:
            self.settle(self.block)
            self.master.blocks.append(Block())

    def settle(self, block: Block) -> None:
        """Decide how a finished question is graded."""
        if block.is_manual:
            if block.tests:
                self.master.notices.append(f"A person marks {block.name}, so its tests are not run.")
        elif block.tests:
            share_out_the_points(block)
        else:
            self.master.notices.append(f"{block.name} has no tests and is not `manual`, so it is not graded.")
            block.name = ""

    def add_test(self, number: int, cell: Any) -> None:
        if not cell.source.strip():
            return
        if cell.cell_type != "code":
            raise ValueError("a test should be a code cell.")
        test, other_settings = read_test(number, cell.source, self.otter_calls_tests)
        self.block.tests.append(test)
        test.title = test.title or f"Test {len(self.block.tests)}"
        self.ignore(*other_settings)

    def cell_of(self, number: int, cell: Any) -> Cell:
        found = Cell(number, cell.cell_type, None, None, attachments=dict(cell.get("attachments", {})))
        found.is_an_answer = len(self.inside) > 1  # in a solution or a prompt
        if cell.cell_type == "code":
            found.for_students, found.worked = forms_of_code(cell.source, self.students_seed)
        else:
            found.for_students, found.worked = forms_of_text(cell.source, BlockType.SOLUTION in self.inside)
        if BlockType.PROMPT in self.inside:
            found.worked = None
        return found

    def finish(self) -> Master:
        master = self.master
        if self.inside:
            raise Problem(f"{master.path}, cell {self.block.number}: this question's blocks are never all ended.")
        automatic = [block for block in master.blocks if not block.is_manual]
        if not any(block.tests or block.question_file for block in automatic):
            advice = "Each begins with a raw cell, `# BEGIN QUESTION`, and holds a block of tests."
            raise Problem(f"{master.path} has no question that can be graded automatically. {advice}")
        if master.blocks[0].cells:
            take_the_title_from(master.blocks[0].cells[0], master)
        if self.ignored_keys:
            master.notices.append(f"These keys have no effect in gdlab: {', '.join(map(str, self.ignored_keys))}.")
        return master


def share_out_the_points(block: Block) -> None:
    """Share a question's points among its tests, by Otter's own rule."""
    total = block.points
    if isinstance(total, dict):
        total = total.get("each", 1) * len(block.tests)
    cases = [TestCase("", "", test.is_hidden, test.points, None, None) for test in block.tests]
    for test, case in zip(block.tests, TestFile.resolve_test_file_points(total, cases)):
        test.points = case.points


def take_the_title_from(cell: Cell, master: Master) -> None:
    """Take a heading out of the first cell, because the build puts the title above the set-up cell."""
    if cell.kind != "markdown" or not cell.worked:
        return
    if heading := re.match(r"\s*# (.+)\n?", cell.worked):
        master.details.setdefault("title", heading[1].strip())
        cell.worked = cell.worked.replace(heading[0].strip(), "", 1)
        cell.for_students = (cell.for_students or "").replace(heading[0].strip(), "", 1)
