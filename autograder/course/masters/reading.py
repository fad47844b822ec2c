"""Reads a master notebook into its blocks, with Otter's own rules for markers, stubs and points."""

import re
from pathlib import PurePosixPath
from typing import Any

import yaml
from otter.assign import blocks
from otter.assign.blocks import BlockType
from otter.assign.solutions import OTTER_INCLUDE_TAG, SOLUTION_CELL_TAG
from otter.assign.utils import is_ignore_cell
from otter.test_files.abstract_test import TestCase, TestFile

from autograder.course.masters import LOCKED, Block, Cell, Config, Fault, Master, described
from autograder.course.masters.cells import forms_of_code, forms_of_text, hides_nothing, what_would_leak
from autograder.course.masters.keys import OF_A_QUESTION
from autograder.course.masters.opening import PART, open_master
from autograder.course.masters.test_cells import read_test
from autograder.course.sources import SourceFile
from autograder.problems import Problem
from gdkit.written import QUESTION_NAME

PLACED = re.compile(r"""\s*<<\s*question\(\s*["']([^"']+)["']\s*\)\s*>>\s*""")
HIDES_NOTHING = (
    "this solution block hides nothing, so students would receive the answer. Write `# SOLUTION` after each line to "
    "hide, or move code that is given out of the block."
)


def read_master(file: SourceFile, config: Config, scores_manual_tests: bool) -> Master:
    details, cells = open_master(file)
    reader = Reader(Master(file.path, config, details, [Block()], faults=list(config.faults)), scores_manual_tests)
    for number, cell in enumerate(cells, 1):
        reader.read(number, cell)
    return reader.finish()


class Reader:
    """A reader takes a master's cells in order, and keeps track of the blocks that are open."""

    def __init__(self, master: Master, scores_manual_tests: bool) -> None:
        self.master = master
        self.scores_manual_tests = scores_manual_tests
        self.number = 0  # of the cell in hand
        self.inside: dict[BlockType, int] = {}  # with the number of the cell that began each
        self.without_effect = list(master.config.without_effect)

    @property
    def block(self) -> Block:
        return self.master.blocks[-1]

    def fault(self, *messages: str, cell: int = 0) -> None:
        self.master.faults += [Fault(cell or self.number, message) for message in messages if message]

    def read(self, number: int, cell: Any) -> None:
        self.number = number
        try:
            self.take(cell)
        except (AssertionError, AttributeError, SyntaxError, TypeError, ValueError, yaml.YAMLError) as error:
            self.fault(str(error).partition(" in [")[0])  # Otter goes on to quote the whole cell

    def take(self, cell: Any) -> None:
        is_an_empty_cell_between_questions = not cell.source.strip() and not self.inside
        if is_an_empty_cell_between_questions or is_ignore_cell(cell) or blocks.is_assignment_config_cell(cell):
            return
        for kind in BlockType:
            if blocks.is_block_boundary_cell(cell, kind):
                return self.begin(kind, cell)
            if blocks.is_block_boundary_cell(cell, kind, end=True):
                return self.end(kind)
        if BlockType.TESTS in self.inside:
            return self.add_test(cell)
        text = cell.source.strip()
        if cell.cell_type == "markdown" and (PLACED.fullmatch(text) or PART.fullmatch(text)):
            return self.add_part(text)
        self.add_cell(cell)

    def add_part(self, text: str) -> None:
        """Add a question file or another part of an outline, as a block of its own."""
        if self.inside:
            raise ValueError(f"`{text}` should stand between questions, not inside one.")
        if placed := PLACED.fullmatch(text):
            block = Block(PurePosixPath(placed[1]).stem, self.number, question_file=placed[1])
        else:
            block = Block(number=self.number, part=text)
        self.master.blocks += [block, Block()]

    def begin(self, kind: BlockType, cell: Any) -> None:
        is_a_question = kind is BlockType.QUESTION
        if not is_a_question and not self.inside:
            self.fault(f"a {kind.value} block begins outside any question. Put `# BEGIN QUESTION` above it.")
            self.inside[BlockType.QUESTION] = self.number
        self.close_unended_blocks(but=0 if is_a_question else 1)
        self.inside[kind] = self.number
        if is_a_question:
            self.master.blocks.append(Block(number=self.number))
            self.configure_the_question(blocks.get_cell_config(cell))

    def configure_the_question(self, keys: Any) -> None:
        values, without_effect, faults = OF_A_QUESTION.sort(keys if isinstance(keys, dict) else {})
        self.without_effect += without_effect
        self.fault(*faults)
        name = str(values.get("name", ""))
        if not re.fullmatch(QUESTION_NAME, name):
            raise ValueError("give the question a `name` of letters, digits, spaces, dots, hyphens and brackets.")
        if name.lower() in [each.lower() for block in self.master.blocks for each in (block.name, block.name_of_check)]:
            raise ValueError(f"there is already a question named {name}. Rename one.")
        self.block.name = name
        self.block.points = values.get("points")
        self.block.is_manual = values.get("manual", False)
        self.block.all_or_nothing = values.get("all_or_nothing", False)

    def end(self, kind: BlockType) -> None:
        if kind not in self.inside:
            raise ValueError(f"a {kind.value} block ends, but none has begun. Begin it with a raw cell.")
        self.close_unended_blocks(but=list(self.inside).index(kind) + 1)
        self.close()

    def close_unended_blocks(self, but: int) -> None:
        """Close all but so many of the outer blocks."""
        while len(self.inside) > but:
            kind, begun = list(self.inside.items())[-1]
            self.fault(f"this block is never ended. Add the raw cell `# END {kind.name}`.", cell=begun)
            self.close()

    def close(self) -> None:
        kind, begun = self.inside.popitem()
        if kind is BlockType.QUESTION:
            self.master.blocks.append(Block())
            self.settle(self.master.blocks[-2])
        elif kind is BlockType.SOLUTION:
            cells = [cell for cell in self.block.cells if cell.number > begun]
            has_a_fault = any(fault.cell > begun for fault in self.master.faults)
            if hides_nothing(cells) and not has_a_fault:
                self.fault(HIDES_NOTHING, cell=begun)

    def settle(self, block: Block) -> None:
        """Decide how a finished question is graded."""
        if block.is_manual and not self.scores_manual_tests:
            block.tests = []
        if block.tests:
            self.share_out_the_points(block)
        elif block.name and not block.is_manual:
            self.master.notices.append(f"{block.name} has no tests and is not `manual`, so it is not graded.")
            block.name = ""

    def share_out_the_points(self, block: Block) -> None:
        """Share a question's points among its tests, by Otter's own rule. A marker has what they leave."""
        total = block.points
        if isinstance(total, dict):
            total = total.get("each", 1) * len(block.tests)
        cases = [TestCase("", "", test.is_hidden, test.points, None, None) for test in block.tests]
        try:
            shares = [case.points or 0 for case in TestFile.resolve_test_file_points(total, cases)]
        except (AssertionError, TypeError, ValueError) as error:
            self.fault(f"{error}. Mend the `points` of this question or of its tests.", cell=block.number)
            shares = [1] * len(cases)
        for test, share in zip(block.tests, shares):
            test.points = share
        if block.is_manual:
            block.points = round(max(total - sum(shares), 0), 9) if isinstance(total, int | float) else 0
            if not block.points:
                advice = "To leave the marker some, set its `points`, and give each test fewer."
                self.master.notices.append(f"The tests of {block.name} take all its points. {advice}")

    def add_test(self, cell: Any) -> None:
        if not cell.source.strip():
            return
        if cell.cell_type != "code":
            raise ValueError("a test should be a code cell. Move this one out of the block of tests.")
        test, without_effect, faults = read_test(self.number, cell, self.master.config)
        self.without_effect += without_effect
        self.fault(*faults)
        self.block.tests.append(test)
        test.title = test.title or f"Test {len(self.block.tests)}"

    def add_cell(self, cell: Any) -> None:
        tags = cell.metadata.get("tags", [])
        made = Cell(self.number, cell.cell_type, None, None, attachments=dict(cell.get("attachments", {})))
        made.metadata = dict(cell.metadata)
        made.is_a_solution = BlockType.SOLUTION in self.inside or SOLUTION_CELL_TAG in tags
        made.is_a_prompt = BlockType.PROMPT in self.inside
        is_tagged = "solution" in map(str.lower, tags)  # as in an outline
        if made.kind == "code":
            made.for_students, made.worked = forms_of_code(cell.source, made.is_a_solution, self.master.config)
            if is_tagged and made.for_students == made.worked:
                made.for_students = "..." if made.is_a_solution else None
        else:
            is_kept_back = (made.is_a_solution or is_tagged) and OTTER_INCLUDE_TAG not in tags
            made.for_students, worked = forms_of_text(cell.source, is_kept_back)
            made.worked = None if made.is_a_prompt else worked
        is_the_questions_text = list(self.inside) == [BlockType.QUESTION] and made.for_students == made.worked
        if is_the_questions_text and (made.kind != "code" or "..." not in cell.source):
            made.metadata |= LOCKED
        if cell.metadata.get("otter", {}).get("tests"):
            self.fault(
                "this cell's metadata places tests, which gdlab runs where a question ends. Delete `otter` there."
            )
        self.fault(what_would_leak(made, bool(self.inside), self.master.config))
        self.block.cells.append(made)

    def finish(self) -> Master:
        master = self.master
        self.close_unended_blocks(but=0)
        if not any(block.name and (block.tests or block.question_file) for block in master.blocks):
            advice = "Each begins with a raw cell, `# BEGIN QUESTION`, and holds a block of tests."
            lack = f"{master.path} has no question that can be graded automatically. {advice}"
            raise Problem(described(master.faults, master.path) or lack)
        if master.blocks[0].cells:
            take_the_title_from(master.blocks[0].cells[0], master)
        if keys := dict.fromkeys(self.without_effect):
            master.notices.append(f"These keys have no effect in gdlab: {', '.join(keys)}.")
        return master


def take_the_title_from(cell: Cell, master: Master) -> None:
    """Take a heading out of the first cell, because the build puts the title above the set-up cell."""
    if cell.kind != "markdown" or not cell.worked or not cell.for_students:
        return
    if heading := re.match(r"\s*# (.+)\n?", cell.for_students):
        master.details.setdefault("title", heading[1].strip())
        cell.worked = cell.worked.replace(heading[0].strip(), "", 1)
        cell.for_students = cell.for_students.replace(heading[0].strip(), "", 1)
