"""Holds the shape of an answer's code, which is the same whatever its names, comments, layout, printing and order."""

import ast
import textwrap
import warnings
import zlib
from collections.abc import Iterator, Sequence

from gdkit.feedback.mending.trees import is_beside_the_point
from gdkit.feedback.record import Line
from gdkit.running.statements import NOT_PYTHON

Shape = list[tuple[int, int]]  # a digest and a length in words for each statement


def shape_of(code: Sequence[Line]) -> Shape:
    """Return the shape of an answer, which is empty if it is not Python."""
    source = "\n".join(line.text for line in code)
    statements: list[list[str]] = []
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(textwrap.dedent(source))
        for node in tree.body:
            statements += statements_in(node)
    except NOT_PYTHON:
        return []

    shape = []
    for words in statements:
        if len(words) > 1:
            digest = zlib.crc32(" ".join(words).encode())
            shape.append((digest, len(words)))
    return sorted(shape)


def statements_in(node: ast.AST) -> Iterator[list[str]]:
    """Yield the words of a statement, and those of each statement under it. A `def` line has none."""
    if is_beside_the_point(node):
        return
    if not isinstance(node, ast.FunctionDef):
        yield words_of(node)
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield from statements_in(child)


def words_of(node: ast.AST) -> list[str]:
    """Return a word for the node and for each node in it, but not for the statements under it."""
    if isinstance(node, ast.Constant):
        words = [ascii(node.value)]
    elif isinstance(node, ast.Attribute):
        words = [node.attr]
    else:
        words = [type(node).__name__]
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt | ast.expr_context):
            words += words_of(child)
    return words
