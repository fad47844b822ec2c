"""This is a copy of the student's code that can be edited, and compiled into patches for a worker to try."""

import ast
import marshal
import pickle
from collections.abc import Container, Mapping, Sequence
from itertools import chain, takewhile

from gdkit.feedback.mending.counting import count_rounds
from gdkit.feedback.mending.edits import Edit, edits_of
from gdkit.feedback.mending.trees import Names, at, names_under
from gdkit.running.dependencies import dependencies_of
from gdkit.running.patching import Patch
from gdkit.running.statements import NOT_PYTHON, Statement, body_of, compile_node
from gdkit.running.surroundings import Surroundings

MAX_BYTES_OF_CODE = 20_000
EDITABLE = ast.FunctionDef | ast.ClassDef | ast.Assign


def editable_code(
    names: Sequence[str], setters: Mapping[str, Sequence[Statement]], given: Container[str]
) -> list[Statement]:
    """Return the answer, and the student's own helpers and constants, in the order that they ran."""
    own_setters = {name: statements for name, statements in setters.items() if name not in given}
    needed = dependencies_of(names, own_setters)
    editable = {statement for statement in needed if isinstance(statement.node, EDITABLE)}
    in_order = dict.fromkeys(chain.from_iterable(own_setters.values()))  # one statement may set several names
    return [statement for statement in in_order if statement in editable]


class Draft:
    """This is a copy of some statements, whose loops count their passes. Edits are made to it, and then taken back."""

    def __init__(
        self, code: list[Statement], editable: Container[Statement] = (), around: Surroundings | None = None
    ) -> None:
        """With what is `around` them, the statements are yet to run, and only the `editable` ones are the student's."""
        self.is_whole = around is not None
        self.around = around
        self.editable = editable if self.is_whole else code
        self.trees: dict[Statement, ast.stmt] = {}
        self.unedited: dict[Statement, bytes] = {}  # compiled
        self.needs: dict[Statement, set[str]] = {}
        # These go into the notebook's own functions, so nothing is run again.
        self.counting_bodies: list[bytes] = []
        for statement in code:
            if statement.node and (self.is_whole or len(statement.code) < MAX_BYTES_OF_CODE):
                self.add(statement, copy_to_edit(statement.node))

    def add(self, statement: Statement, tree: ast.stmt) -> None:
        has_loops = count_rounds(tree)
        if self.is_whole and not isinstance(tree, ast.FunctionDef | ast.ClassDef | ast.ImportFrom):
            tree = at(tree, ast.Try([tree], [], [], [at(tree, ast.Pass())]))  # in a block, it can be replaced too
        self.trees[statement] = tree
        self.unedited[statement] = self.compiled(statement)
        self.needs[statement] = names_needed_to_run(tree)
        if has_loops and isinstance(tree, ast.FunctionDef) and not self.is_whole:
            body = body_of(self.unedited[statement])
            self.counting_bodies.append(marshal.dumps(body))

    def edits(self) -> list[Edit]:
        """Return every edit, from those of the last statement to those of the first."""
        edits = []
        for statement, tree in reversed(self.trees.items()):
            if statement in self.editable and len(statement.code) < MAX_BYTES_OF_CODE:
                edits += edits_of(statement, tree, self.names_for(statement))
        return edits

    def names_for(self, statement: Statement) -> Names:
        names = Names.of(self.trees[statement])
        if self.around:
            earlier = list(takewhile(lambda other: other is not statement, self.trees))
            names.take_in(self.around, earlier, statement)
        return names

    def compiled(self, statement: Statement) -> bytes:
        """Return the statement's code, as its tree stands now."""
        return marshal.dumps(compile_node(statement.place, self.trees[statement], statement.flags))

    def as_it_stands(self) -> Patch:
        """Return the patch that changes nothing, except that loops count their passes."""
        return self.patch_of({})

    def with_edit(self, edit: Edit) -> Patch:
        """Return the patch that makes this edit. It is empty if the edit does not compile."""
        edit.swap()
        try:
            return self.patch_of({edit.statement: self.compiled(edit.statement)})
        except NOT_PYTHON:
            return []
        finally:
            edit.swap()

    def patch_of(self, edited: dict[Statement, bytes]) -> Patch:
        """Return a patch that runs the edited statements, and those that went on to use them."""
        patch = list(self.counting_bodies)
        names_set_again: set[str] = set()
        for statement, code in (self.unedited | edited).items():
            if self.is_whole or statement in edited or self.needs[statement] & names_set_again:
                patch.append(code)
                names_set_again |= statement.sets
        return patch


def names_needed_to_run(node: ast.stmt) -> set[str]:
    """Return the names that running a statement needs. A function's body looks its names up only when it is called."""
    if not isinstance(node, ast.FunctionDef):
        return names_under(node)
    names = names_under(node.args)
    for decorator in node.decorator_list:
        names |= names_under(decorator)
    return names


def copy_to_edit(node: ast.stmt) -> ast.stmt:
    """Return a copy of a tree, without the type hints that would only slow compiling."""
    copy = pickle.loads(pickle.dumps(node))
    for part in ast.walk(copy):
        if isinstance(part, ast.FunctionDef):
            part.returns = None
        elif isinstance(part, ast.arg):
            part.annotation = None
    return copy
