"""Reads a master notebook into its blocks, with Otter's own rules for markers, stubs and points."""

import ast
import contextlib
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

import nbformat
import yaml
from otter.assign import blocks, solutions
from otter.assign.blocks import BlockType
from otter.assign.tests_manager import AssignmentTestsManager
from otter.assign.utils import AssignNotebookFormatException, is_ignore_cell
from otter.test_files.abstract_test import TestCase, TestFile

from autograder.course.markdown import LOOKS_LIKE_ONE, OUTLINE_KEYS, SOLUTION, for_the_solution, front_matter
from autograder.course.masters import Block, Cell, CellTest, Master
from autograder.course.sources import SourceFile
from autograder.problems import Problem
from gdkit.running.cells import statements_in

PLACED = re.compile(r"""\s*<<\s*question\(\s*["']([^"']+)["']\s*\)\s*>>\s*""")
PART = re.compile(r"<< *\w+\(.*\) *>>")
OTTERS_OWN_LINE = re.compile(r"import otter\s*$|grader *= *otter\.Notebook\(.*\)\s*$|grader\.export\(.*\)\s*$")
LEFT_MARKER = re.compile(
    r"#\s*(BEGIN |END )?SOLUTION\b|BEGIN (HIDDEN TESTS|MARK SCHEME)"
    r"|(?<=[^\s#]) +#\s*(?i:solution) *$",
    re.M,
)
MARKED_LINE = re.compile(r"# ?SOLUTION")
QUESTION_KEYS = {"name", "points", "manual", "all_or_nothing"}


def read_master(file: SourceFile) -> Master:
    try:
        details, text = front_matter(file, *OUTLINE_KEYS, "jupyter")
        document = nbformat.reads(text, 4) if file.path.lower().endswith(".ipynb") else from_markdown(text)
        cells = blocks.extract_all_fenced_otter_cells(document.cells)
    except (ValueError, AttributeError, nbformat.ValidationError, AssignNotebookFormatException) as error:
        raise Problem(f"{file.path} cannot be read as a notebook: {error}") from None
    if (language := document.metadata.get("kernelspec", {}).get("language", "python")).lower() != "python":
        raise Problem(f"{file.path} is in {language}, and gdlab grades only Python.")
    reader = Reader(file.path)
    reader.master.details = details
    for number, cell in enumerate(cells, 1):
        with reader.naming_the_cell(number):
            reader.read(number, cell)
    return reader.finish()


def from_markdown(text: str) -> Any:
    """Its boundaries are blocks that are fenced as `otter`, and a line that places a part is a cell."""
    import jupytext

    if re.search(r"(?m)^<%", text):
        raise ValueError("beside `# BEGIN QUESTION`, it can have no `<% %>`, since its questions are not optional.")
    document, cells = jupytext.reads(text, fmt="md"), []
    for cell in document.cells:
        parts = re.split(rf"(?m)^({PART.pattern}) *$", cell.source) if cell.cell_type == "markdown" else []
        cells += [nbformat.v4.new_markdown_cell(part.strip()) for part in parts] or [cell]
    document.cells = cells
    return document


class Reader:
    def __init__(self, path: str) -> None:
        self.master = Master(path, blocks=[Block()])
        self.inside: list[BlockType] = []
        self.calls_tests_itself = False  # as Otter does without its OK format, whatever call the cell holds
        self.students_seed: tuple[str, int] | None = None  # a variable, and the value that their copy gives it
        self.ignored_keys: dict[str, None] = {}

    @property
    def block(self) -> Block:
        return self.master.blocks[-1]

    @contextlib.contextmanager
    def naming_the_cell(self, number: int) -> Iterator[None]:
        try:
            yield
        except (AssertionError, AttributeError, SyntaxError, TypeError, ValueError, yaml.YAMLError) as error:
            reason = str(error).partition(" in [")[0]  # Otter goes on to quote the whole cell
            raise Problem(f"{self.master.path}, cell {number}: {reason}") from None

    def read(self, number: int, cell: Any) -> None:
        if not cell.source.strip() and not self.inside or is_ignore_cell(cell):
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
        if not self.inside and cell.cell_type == "markdown" and (placed := PLACED.fullmatch(cell.source)):
            self.master.blocks += [Block(PurePosixPath(placed[1]).stem, number, question_file=placed[1]), Block()]
            return
        if cell.cell_type == "markdown" and PART.fullmatch(cell.source.strip()):
            if self.inside:
                raise ValueError(f"`{cell.source.strip()}` should stand between questions, not inside one.")
            self.master.blocks += [Block(number=number, part=cell.source.strip()), Block()]
            return
        self.block.cells.append(self.cell_of(number, cell))

    def configure(self, config: dict[str, Any]) -> None:
        generate, seed = config.pop("generate", None), config.pop("seed", None) or {}
        generate = generate if isinstance(generate, dict) else {}
        self.calls_tests_itself = (config.pop("tests", None) or {}).get("ok_format") is False
        self.master.files += [*(config.pop("files", None) or []), *(config.pop("student_files", None) or [])]
        self.master.requirements = config.pop("requirements", None) or self.master.requirements
        variable = seed.pop("variable", None) or generate.pop("seed_variable", None)
        value = seed.pop("autograder_value", generate.pop("seed", None))
        if variable and seed.get("student_value") is not None:
            self.students_seed = variable, int(seed.pop("student_value"))
        if value is not None:
            libraries = f"__import__('random').seed({int(value)}); __import__('numpy').random.seed({int(value)})"
            self.master.before_each_cell = f"{variable} = {int(value)}" if variable else libraries
        self.ignore(*config, *(f"generate.{key}" for key in generate), *(f"seed.{key}" for key in seed))

    def ignore(self, *keys: str) -> None:
        self.ignored_keys |= dict.fromkeys(keys)

    def begin(self, kind: BlockType, number: int, cell: Any) -> None:
        if self.inside != ([] if kind is BlockType.QUESTION else [BlockType.QUESTION]):
            where = f"inside a {self.inside[-1].value} block" if self.inside else "outside any question"
            raise ValueError(f"a {kind.value} block begins {where}.")
        self.inside.append(kind)
        if kind is not BlockType.QUESTION:
            return
        config = blocks.get_cell_config(cell)
        name = str(config.get("name", ""))
        if not re.fullmatch(r"\w[\w.-]*", name, re.ASCII):
            raise ValueError("give the question a `name` of letters, digits, dots, hyphens and underscores.")
        if name.lower() in [each.name.lower() for each in self.master.blocks]:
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
        """Share a question's points among its tests."""
        if block.is_manual and block.tests:
            self.master.notices.append(f"A person marks {block.name}, so its tests are not run.")
        if not block.is_manual and not block.tests:
            self.master.notices.append(f"{block.name} has no tests and is not `manual`, so it is not graded.")
            block.name = ""
        if block.is_manual or not block.tests:
            return
        total = block.points.get("each", 1) * len(block.tests) if isinstance(block.points, dict) else block.points
        cases = [TestCase("", "", test.is_hidden, test.points, None, None) for test in block.tests]
        for test, case in zip(block.tests, TestFile.resolve_test_file_points(total, cases)):
            test.points = case.points

    def add_test(self, number: int, cell: Any) -> None:
        if not cell.source.strip():
            return
        if cell.cell_type != "code":
            raise ValueError("a test should be a code cell.")
        lines = cell.source.splitlines()
        is_hidden = lines[0].lstrip().startswith("#") and bool(re.search(r"(?i)\bhidden\b", lines[0]))
        config, last_of_config = AssignmentTestsManager._parse_test_config(None, lines)
        code = "\n".join(lines[is_hidden if last_of_config is None else last_of_config + 1 :])
        code = re.sub(r"(?m) *# IGNORE *$", "", code).strip()
        body = ast.parse(code, "the test").body
        is_a_function = bool(body) and isinstance(body[0], ast.FunctionDef) and body[0].name.startswith("test")
        if is_a_function and (len(body) == 1 or self.calls_tests_itself):
            code = f"{ast.get_source_segment(code, body[0])}\n\n{call_of(body[0])}"
        advice, is_hidden = str(config.pop("failure_message", None) or ""), bool(config.pop("hidden", is_hidden))
        self.block.tests.append(CellTest(number, code, is_hidden, config.pop("points", None), advice, is_a_function))
        self.block.tests[-1].title = str(config.pop("name", None) or f"Test {len(self.block.tests)}")
        self.ignore(*config)

    def cell_of(self, number: int, cell: Any) -> Cell:
        is_in_a_solution = BlockType.SOLUTION in self.inside
        found = Cell(number, cell.cell_type, None, None, len(self.inside) > 1, dict(cell.get("attachments", {})))
        lines = solutions.remove_ignored_lines(cell.source.splitlines())
        if cell.cell_type == "code":
            lines = [line for line in lines if not OTTERS_OWN_LINE.match(line) and not line.rstrip().endswith("# SEED")]
            found.worked = "\n".join(lines)
            found.for_students = self.with_the_students_seed(stub_of(lines))
            left = LEFT_MARKER.search(found.for_students)
        else:
            found.worked, text = for_the_solution("\n".join(lines)), SOLUTION.sub("\n", "\n".join(lines))
            found.for_students = None if is_in_a_solution else text
            left = LOOKS_LIKE_ONE.search(found.for_students or "")
        if left:
            raise ValueError(f"`{left[0].strip()}` looks like the mark of a solution, but students would receive it.")
        if BlockType.PROMPT in self.inside:
            found.worked = None
        return found

    def with_the_students_seed(self, source: str) -> str:
        if not self.students_seed:
            return source
        one_cell = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
        return solutions.overwrite_seed_vars(one_cell, *self.students_seed).cells[0].source

    def finish(self) -> Master:
        master = self.master
        if self.inside:
            raise Problem(f"{master.path}, cell {self.block.number}: this question's blocks are never all ended.")
        if not any(block.tests or block.question_file for block in master.blocks if not block.is_manual):
            advice = "Each begins with a raw cell, `# BEGIN QUESTION`, and holds a block of tests."
            raise Problem(f"{master.path} has no question that can be graded automatically. {advice}")
        first = master.blocks[0].cells[:1]
        if first and first[0].kind == "markdown" and (heading := re.match(r"\s*# (.+)\n?", first[0].worked or "")):
            master.details.setdefault("title", heading[1].strip())
            first[0].worked = (first[0].worked or "").replace(heading[0].strip(), "", 1)
            first[0].for_students = (first[0].for_students or "").replace(heading[0].strip(), "", 1)
        if self.ignored_keys:
            master.notices.append(f"These keys have no effect in gdlab: {', '.join(map(str, self.ignored_keys))}.")
        return master


def stub_of(lines: list[str]) -> str:
    """Otter hides only the marked line. Where that leaves half of a statement, all of it is hidden."""
    stub = "\n".join(solutions.replace_solutions(lines, "python"))
    if not any(each.syntax_error for each in statements_in([("", stub)])):
        return stub
    nodes = [node for each in statements_in([("", "\n".join(lines))]) if each.node for node in ast.walk(each.node)]
    simple = [node for node in nodes if isinstance(node, ast.stmt) and not hasattr(node, "body")]
    lines = list(lines)
    for node in sorted(simple, key=lambda node: -node.lineno):
        span = slice(node.lineno - 1, node.end_lineno)
        if lines[span][1:] and any(MARKED_LINE.search(line) for line in lines[span]):
            lines[span] = [f"{lines[span][0].partition('#')[0]} # SOLUTION"]
    return "\n".join(solutions.replace_solutions(lines, "python"))


def call_of(test: Any) -> str:
    """Otter gives a test function the notebook's names for its parameters, and all of them for `env`."""
    arguments = ["globals()" if each.arg == "env" else each.arg for each in test.args.args]
    return f"{test.name}({', '.join(arguments)})"
