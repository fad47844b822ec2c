"""What a reference's own code shows of the inputs that matter."""

import ast
import re

from autograder.course.questions import CodeQuestion
from autograder.course.searching import LARGEST, SMALLEST
from autograder.course.slicing import Code, needed_for


def thresholds_of(question: CodeQuestion) -> set[float]:
    """The numbers that the reference compares with. Only at one of them can `>` be told from `>=`."""
    parts = parts_of_the_reference(question, ast.Compare)
    values = [
        question.parts.get(part.id) if isinstance(part, ast.Name) else getattr(part, "value", None) for part in parts
    ]
    return {each for each in values if isinstance(each, int | float) and (not each or SMALLEST <= abs(each) <= LARGEST)}


def returns_nan_on_purpose(question: CodeQuestion) -> bool:
    parts = parts_of_the_reference(question, ast.Return)
    return any(re.fullmatch(r"(?i)(\w+\.|')?-?(nan|inf)'?", ast.unparse(part)) for part in parts)


def parts_of_the_reference(question: CodeQuestion, kind: type[ast.AST]) -> list[ast.AST]:
    """All that stands inside nodes of that kind, in it or in its helpers."""
    statements = needed_for([question.name], Code(question.file, question.modules.libraries).statements)
    nodes = [node for each in statements for node in ast.walk(each.node or ast.Pass()) if isinstance(node, kind)]
    return [part for node in nodes for part in ast.walk(node)]
