"""What a reference's own code shows of the inputs that matter."""

import ast
import re
from typing import Any

from autograder.course.questions import CodeQuestion
from autograder.course.searching import LARGEST, SMALLEST
from autograder.course.slicing import Code, needed_for


def numbers_in_the_reference(question: CodeQuestion) -> set[float]:
    """Return each with both signs. Any may be a threshold, and only there can `>` be told from `>=`."""
    parts = parts_of_the_reference(question, ast.Name | ast.Constant)
    values = [
        question.parts.get(part.id) if isinstance(part, ast.Name) else getattr(part, "value", None) for part in parts
    ]
    sizes = {abs(each) for each in values if isinstance(each, int | float)}
    return {sign * size for size in sizes if not size or SMALLEST <= size <= LARGEST for sign in (1, -1)}


def returns_nan_on_purpose(question: CodeQuestion) -> bool:
    parts = parts_of_the_reference(question, ast.Return)
    return any(re.fullmatch(r"(?i)(\w+\.|')?-?(nan|inf)'?", ast.unparse(part)) for part in parts)


def parts_of_the_reference(question: CodeQuestion, kind: Any) -> list[Any]:
    """All that stands inside nodes of that kind, in it or in its helpers."""
    statements = needed_for([question.name], Code(question.file, question.modules.libraries).statements)
    nodes = [node for each in statements for node in ast.walk(each.node or ast.Pass()) if isinstance(node, kind)]
    return [part for node in nodes for part in ast.walk(node)]
