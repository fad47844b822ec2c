"""Cuts a script into cells, so that an error in it costs no more than it would in a notebook."""

import ast
import re
import warnings
from itertools import pairwise

from gdkit.running.statements import NOT_PYTHON

CELL_DIVIDER = re.compile(r"(?m)^# (%%(?![a-z])|In\[).*\n")
# How Colab's download as .py spells a cell that starts with %%time.
COMMENTED_OUT = re.compile(r"^# %%(?:time|capture)\b(?!it).*\n((?:#.*\n)+)", re.MULTILINE)
STARTS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
IS_UNFINISHED = re.compile("never closed|unterminated triple")
MAX_PARTS_IN_A_STATEMENT = 300
MAX_UNFINISHED = 100  # after so many statements that never end, no more ends are searched for


def with_timed_cells_restored(script: str) -> str:
    """Bring back the code of each cell that Colab commented out. Every line keeps its number."""
    return COMMENTED_OUT.sub(lambda cell: "\n" + uncommented(cell[1]), script)


def uncommented(comments: str) -> str:
    """Take the `#`, and one space after it, from the start of each line."""
    return re.sub(r"(?m)^# ?", "", comments)


def cells_in(script: str) -> list[tuple[str, str]]:
    """Return the places and sources of the cells that an export marks, or else make a cell of each statement."""
    lines = script.split("\n")
    starts = [row for row, line in enumerate(lines) if CELL_DIVIDER.match(f"{line}\n")]
    if not starts:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            starts = statement_starts(lines)
    edges = sorted({0, *starts, len(lines)})
    return [(f"the script from line {start + 1}", "\n".join(lines[start:end])) for start, end in pairwise(edges)]


def statement_starts(lines: list[str]) -> list[int]:
    """Return the rows, counted from 0, on which a statement starts at the left edge."""
    try:
        nodes = ast.parse("\n".join(lines)).body
    except NOT_PYTHON:
        return starts_despite_errors(lines)
    return [first_row_of(node) for node in nodes if node.col_offset == 0]


def first_row_of(node: ast.stmt) -> int:
    """Return the row of the statement's first decorator, or else its own."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) and node.decorator_list:
        return node.decorator_list[0].lineno - 1
    return node.lineno - 1


def starts_despite_errors(lines: list[str]) -> list[int]:
    """Take each line that is not indented for a start, unless it lies in a bracket or a string that closes later."""
    unindented = [row for row, line in enumerate(lines) if STARTS_STATEMENT.match(line)]
    likely_starts = [row for row in unindented if not lines[row - 1].startswith("@")]
    edges = [*likely_starts, len(lines)]  # which cut the script into parts
    starts = []
    position = 0
    unfinished = 0
    while position < len(likely_starts):
        starts.append(edges[position])
        reach = MAX_PARTS_IN_A_STATEMENT if unfinished < MAX_UNFINISHED else 1
        parts = parts_in_the_statement(lines, edges[position : position + reach + 1])
        if parts is None:
            unfinished += 1
            position += 1
        else:
            position += parts
    return starts


def parts_in_the_statement(lines: list[str], edges: list[int]) -> int | None:
    """Return how many of the parts between these edges make up the first statement, or None if it never ends."""
    start, *ends = edges
    for count, end in enumerate(ends, 1):
        try:
            ast.parse("\n".join(lines[start:end]))
            return count
        except NOT_PYTHON as error:
            if not IS_UNFINISHED.search(str(error)):  # no later part can mend it
                return 1 if count == 1 else None
    return None
