"""Reads a reference's own code for the inputs that matter."""

import ast
import re

from autograder.course.question_files.questions import CodeQuestion
from autograder.course.question_files.searching import LARGEST, SMALLEST
from autograder.course.question_files.slicing import Code, needed_for

NAN_OR_INFINITY = re.compile(r"(?i)(\w+\.|')?-?(nan|inf)'?")


def numbers_in_the_reference(question: CodeQuestion) -> set[float]:
    """Return each with both signs. Any may be a threshold, and only there can `>` be told from `>=`."""
    numbers: set[float] = set()
    for node in nodes_of_the_reference(question):
        match node:
            case ast.Name(name):
                value = question.names.get(name)
            case ast.Constant():
                value = node.value
            case _:
                continue
        if isinstance(value, int | float) and could_be_drawn(value):
            numbers |= {abs(value), -abs(value)}
    return numbers


def could_be_drawn(number: float) -> bool:
    return number == 0 or SMALLEST <= abs(number) <= LARGEST


def returns_nan_on_purpose(question: CodeQuestion) -> bool:
    """Say whether a `return` of the reference's spells out NaN or infinity."""
    returns = [node for node in nodes_of_the_reference(question) if isinstance(node, ast.Return)]
    texts = [ast.unparse(part) for node in returns for part in ast.walk(node)]
    return any(NAN_OR_INFINITY.fullmatch(text) for text in texts)


def nodes_of_the_reference(question: CodeQuestion) -> list[ast.AST]:
    """Return every node in it and in its helpers."""
    statements = needed_for([question.name], Code(question.file, question.modules.libraries).statements)
    return [node for statement in statements for node in statement.walk()]
