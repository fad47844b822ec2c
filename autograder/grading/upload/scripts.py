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
MOST_STARTS_IN_A_STATEMENT = 300
MOST_UNFINISHED = 100


def with_timed_cells_restored(script: str) -> str:
    return COMMENTED_OUT.sub(lambda cell: "\n" + re.sub(r"(?m)^# ?", "", cell[1]), script)


def cells_in(script: str) -> list[tuple[str, str]]:
    """Return the places and sources of the cells that an export marks, or else make a cell of each statement."""
    lines = script.split("\n")
    dividers = [row for row, line in enumerate(lines) if CELL_DIVIDER.match(f"{line}\n")]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        starts = sorted({0, *(dividers or statement_starts(lines)), len(lines)})
    return [(f"the script from line {start + 1}", "\n".join(lines[start:end])) for start, end in pairwise(starts)]


def statement_starts(lines: list[str]) -> list[int]:
    try:
        nodes = ast.parse("\n".join(lines)).body
    except NOT_PYTHON:
        return starts_despite_errors(lines)
    outermost = [node for node in nodes if not node.col_offset]
    return [min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1 for node in outermost]


def starts_despite_errors(lines: list[str]) -> list[int]:
    """Take each line that is not indented for a start, unless it lies in a bracket or a string that closes later."""
    unindented = [row for row, line in enumerate(lines) if STARTS_STATEMENT.match(line)]
    likely = [row for row in unindented if not lines[row - 1].startswith("@")]
    likely.append(len(lines))
    starts, position, unfinished = [], 0, 0
    while position < len(likely) - 1:
        starts.append(likely[position])
        reach = MOST_STARTS_IN_A_STATEMENT if unfinished < MOST_UNFINISHED else 1
        parts = parts_in_the_statement(lines, likely[position : position + reach + 1])
        unfinished += not parts
        position += parts or 1
    return starts


def parts_in_the_statement(lines: list[str], starts: list[int]) -> int:
    """Return how many of the parts between these starts make up the first statement, or 0 if it never ends."""
    for count, end in enumerate(starts[1:], 1):
        try:
            ast.parse("\n".join(lines[starts[0] : end]))
            return count
        except NOT_PYTHON as error:
            if not IS_UNFINISHED.search(str(error)):
                return 1 if count == 1 else 0
    return 0
