"""Reads cells as IPython does, and splits them into statements."""

import __future__

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from gdkit.running.statements import NOT_PYTHON, Statement, compiled, names_set_in, syntax_message

SET_UP = "gdlab_set_up"  # the single-file notebook's first cell, which the grader has no need of
MAGICS_THAT_RUN_CODE = ("time", "capture", "prun")
# IPython reads a cell again for each line of its own syntax, so a pasted log could take minutes.
MAX_TRANSFORMED_CHARACTERS = 1_000_000
SHORT_CELL = 2000

MAY_BE_IPYTHON = re.compile(r"^[ \t]*(?:[%!?/,;]|>>>|In \[)|=[ \t]*[%!]|\?[ \t]*$", re.MULTILINE)
MAGIC_WITHOUT_ITS_SIGN = re.compile(r"\s*((?:pip|conda|cd|ls) .*)\s*")  # alone in a cell
SEEMS_TO_SET = re.compile(r"(?m)^(?:[ \t]*def +|class +|(?=\w+ *=)|(?:from .*)?import +(?:[\w.]+ as +)?)(\w+)")


class CellReader:
    """A reader takes a notebook's cells in order, because an import from `__future__` holds for those below it."""

    def __init__(self, flags: int = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT) -> None:
        self.flags = flags
        self.characters_left = MAX_TRANSFORMED_CHARACTERS

    def read(self, place: str, source: str, lines_above: int = 0) -> list[Statement]:
        """Return the cell's statements. A cell that is not Python is one statement, which does not run."""
        text = textwrap.dedent("\n".join(lines_of(source)))
        is_plain = len(text) < SHORT_CELL and not MAY_BE_IPYTHON.search(text) and "__future__" not in text
        if is_plain:
            return read_plain_cell(place, text, lines_above, self.flags)
        return self.statements_of(place, text, lines_above)

    def statements_of(self, place: str, text: str, lines_above: int) -> list[Statement]:
        found = []
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                tree = self.parse(text)
            except NOT_PYTHON as error:
                return [not_python(place, text, error)]
            if lines_above:
                ast.increment_lineno(tree, lines_above)
            for node in tree.body:
                found += self.split(place, node, is_last=node is tree.body[-1] and not text.rstrip().endswith(";"))
        return [statement for statement in found if SET_UP not in statement.mentions]

    def parse(self, text: str) -> ast.Module:
        try:
            return ast.parse(text)
        except SyntaxError:
            return ast.parse(self.as_python(text))

    def as_python(self, text: str) -> str:
        """Have IPython turn its own syntax into Python."""
        if command := MAGIC_WITHOUT_ITS_SIGN.fullmatch(text):
            text = f"%{command[1]}"
        cost = len(MAY_BE_IPYTHON.findall(text)) * (len(text) + 100)
        if not 0 < cost <= self.characters_left:
            return text
        self.characters_left -= cost
        from IPython.core.inputtransformer2 import TransformerManager  # slow to import, and seldom needed

        blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
        try:
            return "\n" * blank_lines + TransformerManager().transform_cell(text)
        except Exception:  # it promises nothing for text that is not code
            return text

    def split(self, place: str, node: ast.stmt, is_last: bool) -> list[Statement]:
        """Return the node as statements: one for each name of an import, and those inside a magic such as `%%time`."""
        match node:
            case ast.Import(aliases):  # the grader may lack one and have the others
                return [self.compiled(place, ast.copy_location(ast.Import([each]), node)) for each in aliases]
            case ast.ImportFrom(module, aliases, level):
                if module == "__future__" and any(each.name == "annotations" for each in aliases):
                    self.flags |= __future__.annotations.compiler_flag
                imports = [ast.ImportFrom(module, [each], level) for each in aliases]
                return [self.compiled(place, ast.copy_location(each, node)) for each in imports]
            case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), [ast.Constant(magic), _, body])):
                if magic in MAGICS_THAT_RUN_CODE and isinstance(body, ast.Constant):
                    # The code follows the magic as statements of its own, which keep their lines.
                    code = str(body.value)
                    body.value = "pass"
                    return [self.compiled(place, node), *self.read(place, code, node.lineno)]
        return [compiled(place, node, self.flags, is_shown=is_last and isinstance(node, ast.Expr))]

    def compiled(self, place: str, node: ast.stmt) -> Statement:
        return compiled(place, node, self.flags)


@lru_cache(maxsize=1000)
def read_plain_cell(place: str, text: str, lines_above: int, flags: int) -> list[Statement]:
    """Read a cell once for the whole class, since most are the handout's own."""
    return CellReader(flags).statements_of(place, text, lines_above)


def statements_in(cells: Iterable[tuple[str, str]]) -> list[Statement]:
    """Read cells, each of which is a place, such as "cell 7", and its source."""
    reader = CellReader()
    return [statement for place, source in cells for statement in reader.read(place, source)]


def is_ignored(metadata: Mapping[str, Any]) -> bool:
    """Say whether a cell's metadata tells Otter not to run it."""
    tags, otter = metadata.get("tags"), metadata.get("otter")
    is_tagged = isinstance(tags, list) and "otter_ignore" in tags
    return is_tagged or (isinstance(otter, dict) and bool(otter.get("ignore")))


def names_set_by(sources: Iterable[str]) -> set[str]:
    return names_set_in(statements_in(("", source) for source in sources))


def lines_of(source: str) -> list[str]:
    return re.split(r"\r\n?|\n", source.replace("\0", "").lstrip("\ufeff"))


def not_python(place: str, text: str, error: BaseException) -> Statement:
    """Make the statement that stands for a whole cell with a syntax error."""
    lines = text.split("\n")
    row = min(getattr(error, "lineno", 0) or 1, len(lines))
    message = f"`{lines[row - 1].strip()[:80]}` gives {syntax_message(error)}"
    return Statement(place, row, syntax_error=message, source=text, sets=frozenset(SEEMS_TO_SET.findall(text)))
