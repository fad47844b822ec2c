"""Looks for a reference's code in the finished handout, however it got there."""

import ast
import re

from autograder.building.cutting import QuestionCode, defines_code
from autograder.course.question_files.slicing import without_its_docstring
from gdkit.running.statements import Statement

SHORT_LINE = 12  # characters, which could stand anywhere by chance
SHORT_CODE = 24


def require_no_reference(source: QuestionCode, handout: dict[str, str]) -> None:
    """Raise Problem if one file holds the whole reference, or most of the lines of it or of a helper."""
    texts = {name: squashed(text) for name, text in handout.items()}
    for secret in source.secrets():
        lines = lines_beyond_the_stub(secret, source)
        enough = max(SHORT_CODE, sum(map(len, lines)) / 2)
        telling = [line for line in lines if len(line) > SHORT_LINE]
        is_looked_for_whole = secret is source.reference and defines_code(secret)
        whole = squashed(source.code.text_of([secret]))
        for name, text in texts.items():
            holds_it_whole = is_looked_for_whole and whole in text
            if holds_it_whole or sum(len(line) for line in telling if line in text) > enough:
                message = f"the code of `{min(secret.sets)}` also stands in the handout's {name}."
                raise source.code.problem(secret, message)


def lines_beyond_the_stub(secret: Statement, source: QuestionCode) -> list[str]:
    """Return its lines without their comments, squashed, apart from those that students are given."""
    assert secret.node
    body = without_its_docstring(secret.node) if isinstance(secret.node, ast.FunctionDef) else [secret.node]
    lines = []
    for node in body:
        lines += [
            squashed(line.partition("#")[0]) for line in source.code.lines_of(secret, node.lineno, node.end_lineno)
        ]
    stub = squashed(source.stub())
    return [line for line in lines if line not in stub]


def squashed(code: str) -> str:
    """Take out white space and escapes, so that code reads the same inside a string."""
    return re.sub(r"\\n|\\|\s", "", code)
