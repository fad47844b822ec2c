"""A copy of the student's code that can be edited, and compiled into patches for a worker to try."""

import ast
import marshal
import pickle
from collections.abc import Container, Mapping, Sequence

from gdkit.feedback.mending.counting import count_passes
from gdkit.feedback.mending.edits import Edit, edits_of
from gdkit.running.dependencies import dependencies_of
from gdkit.running.requests import Patch
from gdkit.running.statements import NOT_PYTHON, Statement, body_of, compile_node

MAX_BYTES_OF_CODE = 20_000


def editable_code(
    names: Sequence[str], setters: Mapping[str, Sequence[Statement]], given: Container[str]
) -> list[Statement]:
    """The answer, and the student's own helpers and constants, in the order that they ran."""
    own = {each: statements for each, statements in setters.items() if each not in given}
    kinds = ast.FunctionDef | ast.ClassDef | ast.Assign
    editable = {statement for statement in dependencies_of(names, own) if isinstance(statement.node, kinds)}
    return list(dict.fromkeys(each for statements in own.values() for each in statements if each in editable))


class Draft:
    def __init__(self, code: list[Statement]) -> None:
        self.nodes = {each: stripped(each.node) for each in code if each.node and len(each.code) < MAX_BYTES_OF_CODE}
        looping = [statement for statement, node in self.nodes.items() if count_passes(node)]
        self.code = {statement: self.compiled(statement) for statement in self.nodes}
        self.needs = {statement: names_needed_to_run(node) for statement, node in self.nodes.items()}
        # Bodies that count their passes. They go into the notebook's own functions, so nothing is run again.
        self.bodies = [
            marshal.dumps(body_of(self.code[each])) for each in looping if isinstance(each.node, ast.FunctionDef)
        ]

    def edits(self) -> list[Edit]:
        return [edit for statement, node in reversed(self.nodes.items()) for edit in edits_of(statement, node)]

    def compiled(self, statement: Statement) -> bytes:
        return marshal.dumps(compile_node(statement.place, self.nodes[statement], statement.flags))

    def as_it_stands(self) -> Patch:
        return self.patch_of({})

    def with_edit(self, edit: Edit) -> Patch:
        """Empty if the edit does not compile."""
        edit.swap()
        try:
            return self.patch_of({edit.statement: self.compiled(edit.statement)})
        except NOT_PYTHON:
            return []
        finally:
            edit.swap()

    def patch_of(self, tried: dict[Statement, bytes]) -> Patch:
        """The edited statements, and those that went on to use them."""
        patch, names = list(self.bodies), set[str]()
        for statement, code in (self.code | tried).items():
            if statement in tried or self.needs[statement] & names:
                patch.append(code)
                names |= statement.sets
        return patch


def names_needed_to_run(node: ast.stmt) -> set[str]:
    """A function's body looks its names up only when it is called."""
    parts = [node.args, *node.decorator_list] if isinstance(node, ast.FunctionDef) else [node]
    return {each.id for part in parts for each in ast.walk(part) if isinstance(each, ast.Name)}


def stripped(node: ast.stmt) -> ast.stmt:
    """A copy to edit, without the type hints that would only slow compiling."""
    copy = pickle.loads(pickle.dumps(node))
    for part in ast.walk(copy):
        if isinstance(part, ast.FunctionDef):
            part.returns = None
        elif isinstance(part, ast.arg):
            part.annotation = None
    return copy
