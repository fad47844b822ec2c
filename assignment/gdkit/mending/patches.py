"""A copy of the student's code that can be edited, and compiled into patches for a worker to try."""

import ast
import marshal
import pickle
from collections.abc import Callable, Mapping, Sequence

from gdkit.calls import Outcome
from gdkit.checks import Case
from gdkit.data import provided
from gdkit.mending.edits import Edit, edits_of
from gdkit.mending.loops import count_passes
from gdkit.statements import NOT_PYTHON, Statement, code_behind, compile_node
from gdkit.worker import Patch, TryPatches

MAX_BYTES_OF_CODE = 20_000

# Has a worker serve the request. It gives fewer replies if a patch stops the worker, and starts another next time.
RunPatches = Callable[[TryPatches], list[list[Outcome]]]


def try_patches(
    runner: RunPatches, patches: list[Patch], cases: list[Case], passes_for: Callable[[Case], int]
) -> list[list[Outcome]]:
    """Each patch's outcomes. One that hangs or crashes has fewer than there are cases."""
    calls, passes = [(case.packed, case.repeat) for case in cases], list(map(passes_for, cases))
    found: list[list[Outcome]] = []
    while len(found) < len(patches):
        found += runner(TryPatches(patches[len(found) :], calls, passes)) if cases else []
        if len(found) < len(patches):
            found.append([])
    return [outcomes[: len(cases)] for outcomes in found]


def editable_code(name: str, setters: Mapping[str, Sequence[Statement]]) -> list[Statement]:
    """The answer, and the student's own helpers and constants, in the order that they ran."""
    given = provided()
    own = {each: statements for each, statements in setters.items() if each not in given}
    kinds = ast.FunctionDef | ast.ClassDef | ast.Assign
    editable = {statement for statement in code_behind(name, own) if isinstance(statement.node, kinds)}
    return list(dict.fromkeys(each for statements in own.values() for each in statements if each in editable))


class Draft:
    def __init__(self, code: list[Statement]) -> None:
        self.nodes = {each: stripped(each.node) for each in code if each.node and len(each.code) < MAX_BYTES_OF_CODE}
        self.kept: list[Edit] = []
        self.changed: dict[Statement, bytes] = {}  # compiled, for those that differ from the notebook's
        for statement, node in self.nodes.items():
            if count_passes(node) and statement.is_definition:
                self.changed[statement] = self.compiled(statement)

    def edits(self) -> list[Edit]:
        return [edit for statement, node in reversed(self.nodes.items()) for edit in edits_of(statement, node)]

    def keep(self, edit: Edit) -> None:
        edit.swap()
        self.kept.append(edit)
        self.changed[edit.statement] = self.compiled(edit.statement)

    def compiled(self, statement: Statement) -> bytes:
        return marshal.dumps(compile_node(statement.place, self.nodes[statement]))

    def as_it_stands(self) -> Patch:
        return self.patch_of(self.changed)

    def with_edit(self, edit: Edit) -> Patch:
        """Empty if the edit does not compile."""
        edit.swap()
        try:
            return self.patch_of(self.changed | {edit.statement: self.compiled(edit.statement)})
        except NOT_PYTHON:
            return []
        finally:
            edit.swap()

    def patch_of(self, changed: dict[Statement, bytes]) -> Patch:
        """The changed statements, and those that went on to use them."""
        patch, names = [], set[str]()
        for statement in self.nodes:
            if statement in changed or statement.reads & names:
                patch.append(changed.get(statement, statement.code))
                names |= statement.sets
        return patch


def stripped(node: ast.stmt) -> ast.stmt:
    """A copy to edit, without the type hints that would only slow compiling."""
    copy = pickle.loads(pickle.dumps(node))
    for part in ast.walk(copy):
        if isinstance(part, ast.FunctionDef):
            part.returns = None
        elif isinstance(part, ast.arg):
            part.annotation = None
    return copy
