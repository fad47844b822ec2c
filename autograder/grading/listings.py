"""Picks the lines of a student's code that a result keeps, to show beside its feedback."""

import ast
from collections.abc import Mapping

from gdkit.feedback.record import Line
from gdkit.passes.attempt import Attempt
from gdkit.running.cells import lines_of
from gdkit.running.statements import Statement

MAX_LINES_SHOWN = 300
MAX_LINE_LENGTH = 300


def listing_of_answer(attempt: Attempt, sources: Mapping[str, str]) -> list[Line]:
    """Return the lines of the answer and its helpers, without the stub's docstring."""
    statements = sorted(attempt.code, key=position_in_the_notebook)
    lines: list[Line] = []
    for statement in statements[:MAX_LINES_SHOWN]:
        assert statement.node
        left_out = docstring_lines(statement.node, attempt.name)
        texts = lines_of(sources[statement.place])[statement.first_line - 1 : statement.node.end_lineno]
        for number, text in enumerate(texts, statement.first_line):
            if number not in left_out:
                lines.append(Line(statement.place, number, text[:MAX_LINE_LENGTH]))
    return list(dict.fromkeys(lines))[:MAX_LINES_SHOWN]  # statements may share a line


def position_in_the_notebook(statement: Statement) -> tuple[int, str, int]:
    """Return a key to sort by. The length puts "cell 9" before "cell 10"."""
    return len(statement.place), statement.place, statement.line


def docstring_lines(node: ast.AST, name: str) -> range:
    """Return the numbers of its docstring's lines, if the node defines a function of this name."""
    if isinstance(node, ast.FunctionDef) and node.name == name and ast.get_docstring(node):
        docstring = node.body[0]
        return range(docstring.lineno, (docstring.end_lineno or 0) + 1)
    return range(0)


def listing_of_cells(statements: list[Statement], sources: Mapping[str, str]) -> list[Line]:
    """Return the lines of each whole cell that holds one of these statements."""
    places = dict.fromkeys(statement.place for statement in statements)
    lines = []
    for place in places:
        for number, text in enumerate(lines_of(sources[place]), 1):
            lines.append(Line(place, number, text[:MAX_LINE_LENGTH]))
            if len(lines) == MAX_LINES_SHOWN:
                return lines
    return lines
