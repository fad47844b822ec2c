"""Reads cells as IPython does, and splits them into statements, so that a bad line costs only its own."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache

from gdkit.running.statements import NOT_PYTHON, Statement, compiled, said

SCRIPT = "the script"  # the place of code that is not in cells
SET_UP = "gdlab_set_up"  # the single-file notebook's first cell, which the grader has no need of
MAGICS_THAT_RUN_CODE = ("time", "capture", "prun")
# IPython reads a cell again for each line of its own syntax, so a pasted log could take minutes.
MAX_TRANSFORMED_CHARACTERS = 1_000_000
MAX_SYNTAX_ERRORS_MENDED = 100

MAY_BE_IPYTHON = re.compile(r"^[ \t]*(?:[%!?/,;]|>>>|In \[)|=[ \t]*[%!]|\?[ \t]*$", re.MULTILINE)
STARTS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
SEEMS_TO_SET = re.compile(r"^(?:[ \t]*def +|class +|(?=\w+ *=))(\w+)", re.MULTILINE)
# Python 3.12 allows f-strings that older ones do not, and a print must not decide a grade.
PRINTED_F_STRING = re.compile(r"""^([ \t]*)print\(f["'].*\)[ \t]*$""", re.MULTILINE)


def statements_in(cells: Iterable[tuple[str, str]]) -> list[Statement]:
    """Each cell is a place, such as "cell 7", and its source."""
    reader = CellReader()
    found = []
    for place, source in cells:
        is_ordinary = len(source) < 2000 and not MAY_BE_IPYTHON.search(source)
        found += read_ordinary_cell(place, source) if is_ordinary else reader.read(place, source)
    return found


def names_set_by(sources: Iterable[str]) -> set[str]:
    return {name for each in statements_in(("", source) for source in sources) for name in each.sets}


@lru_cache(maxsize=1000)
def read_ordinary_cell(place: str, source: str) -> list[Statement]:
    """Most cells are the handout's own, and the same for the whole class."""
    return CellReader().read(place, source)


def lines_of(source: str) -> list[str]:
    return re.split(r"\r\n?|\n", source.replace("\0", "").lstrip("\ufeff"))


class CellReader:
    def __init__(self) -> None:
        self.transform_allowance = MAX_TRANSFORMED_CHARACTERS
        self.errors_left_to_mend = MAX_SYNTAX_ERRORS_MENDED

    def read(self, place: str, source: str, lines_above: int = 0) -> list[Statement]:
        found: list[Statement] = []
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for item in self.split(place, textwrap.dedent("\n".join(lines_of(source))), lines_above):
                if isinstance(item, Statement):
                    found.append(item)
                    continue
                found += [each for each in self.unwrap(place, item) if SET_UP not in each.mentions]
                if isinstance(item, ast.Raise) and place != SCRIPT:
                    break
        return found

    def parse(self, text: str, lines_above: int) -> list[ast.stmt]:
        try:
            tree = ast.parse(text)
        except SyntaxError:
            tree = RunTimedCode().visit(ast.parse(self.as_python(text)))
        return ast.increment_lineno(tree, lines_above).body if lines_above else tree.body

    def as_python(self, text: str) -> str:
        cost = len(MAY_BE_IPYTHON.findall(text)) * (len(text) + 100)
        if not 0 < cost <= self.transform_allowance:
            return text
        self.transform_allowance -= cost
        from IPython.core.inputtransformer2 import TransformerManager  # slow to import, and seldom needed

        blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
        try:
            return "\n" * blank_lines + TransformerManager().transform_cell(text)
        except Exception:  # it promises nothing for text that is not code
            return text

    def split(self, place: str, text: str, lines_above: int) -> Iterator[ast.stmt | Statement]:
        try:
            yield from self.parse(text, lines_above)
            return
        except NOT_PYTHON:
            lines = text.split("\n")
        starts = [0]
        for row in range(1, len(lines)):
            if STARTS_STATEMENT.match(lines[row]) and not lines[row - 1].startswith("@"):
                starts.append(row)
        starts.append(len(lines))
        position, last_was_broken = 0, False
        while position < len(starts) - 1:
            start, end = starts[position : position + 2]
            parsed = self.shortest_statement(lines, starts, position, lines_above)
            if isinstance(parsed, tuple):
                position, nodes = parsed
                yield from nodes
            else:
                position += 1
                statement = broken(place, lines[start:end], lines_above + start, parsed)
                if statement.sets or not last_was_broken:  # a pasted log is one error, not hundreds
                    yield statement
            last_was_broken = not isinstance(parsed, tuple)

    def shortest_statement(
        self, lines: list[str], starts: list[int], position: int, lines_above: int
    ) -> tuple[int, list[ast.stmt]] | BaseException:
        """Where it ends and what it holds, or why it is not Python. A string or a bracket may span several starts."""
        errors: list[BaseException] = []
        for end in range(position + 1, min(position + 300, len(starts))):
            text = "\n".join(lines[starts[position] : starts[end]])
            for version in dict.fromkeys([text, PRINTED_F_STRING.sub(r"\1pass", text)]):
                try:
                    return end, self.parse(version, lines_above + starts[position])
                except NOT_PYTHON as error:
                    errors.append(error)
            if self.errors_left_to_mend <= 0 or not re.search("never closed|unterminated triple", str(errors[-1])):
                break
        self.errors_left_to_mend -= 1
        return errors[0]

    def unwrap(self, place: str, node: ast.stmt) -> list[Statement]:
        match node:
            case ast.Import(names=aliases) if len(aliases) > 1:  # one may fail without the others
                return [compiled(place, ast.copy_location(ast.Import([alias]), node)) for alias in aliases]
            case ast.ImportFrom(module, aliases, level) if len(aliases) > 1:
                return [compiled(place, ast.copy_location(ast.ImportFrom(module, [a], level), node)) for a in aliases]
            case ast.Expr(
                ast.Call(ast.Attribute(attr="run_cell_magic"), [ast.Constant(magic), _, ast.Constant(str(body))])
            ) if magic in MAGICS_THAT_RUN_CODE:
                return self.read(place, body, node.lineno)
        return [compiled(place, node)]


class RunTimedCode(ast.NodeTransformer):
    """Puts the code of `%time code` in place of the magic."""

    def timed(self, node: ast.expr) -> ast.stmt | None:
        match node:
            case ast.Call(ast.Attribute(attr="run_line_magic"), [ast.Constant("time"), ast.Constant(str(code))]):
                body = ast.increment_lineno(ast.parse(code), node.lineno - 1).body or [ast.Pass()]
                whole = body[0] if len(body) == 1 else ast.If(ast.Constant(True), body, [])
                return ast.fix_missing_locations(ast.copy_location(whole, node))
        return None

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return self.timed(node.value) or node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        if isinstance(timed := self.timed(node.value), ast.Expr):
            node.value = timed.value
        return node


def broken(place: str, lines: list[str], lines_above: int, error: BaseException) -> Statement:
    row = min(getattr(error, "lineno", 0) or 1, len(lines))
    source = "\n".join(lines)
    message = f"`{lines[row - 1].strip()[:80]}` gives {said(error)}"
    sets = frozenset(SEEMS_TO_SET.findall(source))
    return Statement(place, lines_above + row, syntax_error=message, source=source, sets=sets)
