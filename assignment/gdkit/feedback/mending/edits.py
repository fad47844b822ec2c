"""Every small edit to a syntax tree, each with a rank: the lower, the sooner it is tried."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from gdkit.feedback.mending.blocks import rearrangements, replacements
from gdkit.feedback.mending.counting import is_counting
from gdkit.feedback.mending.expressions import additions, variations
from gdkit.feedback.mending.trees import Names, is_beside_the_point
from gdkit.running.statements import Statement, set_by

MOST_LIKE_PLACES = 4
NEW_LINE = 0  # the number of a line that an edit adds


@dataclass(eq=False, slots=True)
class Change:
    """Puts `new` in the place of `holder[key]`. A holder is a list, or the fields of a node."""

    line: int
    holder: Any
    key: Any
    new: Any  # or a function that makes it, since most edits are never tried

    def swap(self) -> None:
        """Makes the change, or takes it back."""
        new = self.new() if callable(self.new) else self.new
        self.holder[self.key], self.new = new, self.holder[self.key]


@dataclass(eq=False, slots=True)
class Edit:
    """One change, or the same change at each like place."""

    statement: Statement
    rank: int
    kind: str
    changes: list[Change]
    adds_code: bool = False  # so it may only cancel a mistake that lies elsewhere

    @property
    def lines(self) -> set[int]:
        return {change.line for change in self.changes}

    @property
    def spans_lines(self) -> bool:
        return len(self.lines) > 1

    def swap(self) -> None:
        for change in self.changes:
            change.swap()


class Editor:
    """Lists the edits of `root`, which is a copy of the statement's tree."""

    def __init__(self, statement: Statement, root: ast.stmt) -> None:
        self.statement, self.names = statement, Names.of(root)
        self.single: list[Edit] = []
        self.edits_at: dict[ast.AST, list[Edit]] = {}
        self.alike: dict[object, list[ast.AST]] = defaultdict(list)
        self.visit(root, [root])

    def add(self, rank: int, kind: str, change: Change, adds_code: bool = False) -> Edit:
        self.single.append(edit := Edit(self.statement, rank, kind, [change], adds_code))
        return edit

    def visit(self, parent: ast.AST, scopes: list[ast.AST]) -> None:
        """Like places are sought in the whole statement, and in each pair of neighbouring assignments."""
        for field, value in vars(parent).items():
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                for rank, kind, moved, block in rearrangements(value, parent, self.names):
                    self.add(rank, kind, Change(moved.lineno if moved else NEW_LINE, vars(parent), field, block))
                for position in range(len(value)):
                    self.visit_child(parent, field, value, position, [scopes[0], *pairs_with(value, position)])
            elif isinstance(value, list):
                for position in range(len(value)):
                    self.visit_child(parent, field, value, position, scopes)
            elif is_counting(value):
                self.visit_child(parent, field, value.args, 0, scopes)
            else:
                self.visit_child(parent, field, vars(parent), field, scopes)

    def visit_child(self, parent: ast.AST, field: str, holder: Any, key: Any, scopes: list[ast.AST]) -> None:
        node = holder[key]
        if not isinstance(node, ast.AST) or not node._fields:
            return
        options, longer = [], []
        if isinstance(node, ast.stmt):
            options = list(replacements(node, self.names))
        elif isinstance(node, ast.expr) and not is_beside_the_point(node):
            options, longer = list(variations(node, self.names)), list(additions(node, parent, field, self.names))
        if options or longer:
            line = getattr(node, "lineno", 0)
            self.edits_at[node] = [
                self.add(rank, kind, Change(line, holder, key, new), adds_code=position >= len(options))
                for position, (rank, kind, new) in enumerate(options + longer)
            ]
            for role in roles_of(node, parent, key):
                for scope in scopes:
                    self.alike[scope, role].append(node)
        if not is_beside_the_point(node):
            self.visit(node, scopes)

    def repeated(self) -> Iterator[Edit]:
        for nodes in dict.fromkeys(tuple(each) for each in self.alike.values() if 1 < len(each) <= MOST_LIKE_PLACES):
            by_recipe = [{recipe_of(edit.changes[0].new, node): edit for edit in self.edits_at[node]} for node in nodes]
            for recipe, first in by_recipe[0].items():
                if all(recipe in each for each in by_recipe):
                    yield replace(first, changes=[each[recipe].changes[0] for each in by_recipe])


def pairs_with(block: list[ast.stmt], position: int) -> list[ast.AST]:
    """The first of each pair of assignments that this one is in, where the second does not use the first."""
    found: list[ast.AST] = []
    for first, second in zip(block[max(0, position - 1) : position + 1], block[max(1, position) :]):
        are_assignments = type(first) is type(second) and isinstance(first, ast.Assign | ast.AugAssign)
        if are_assignments and set_by(first).isdisjoint(getattr(each, "id", "") for each in ast.walk(second)):
            found.append(first)
    return found


def roles_of(node: ast.AST, parent: ast.AST, key: Any) -> Iterator[object]:
    """Two places are alike if they have a role in common."""
    if isinstance(node, ast.stmt):
        yield type(node)
        return
    yield type(parent), outline(node, {})
    if isinstance(node, ast.Call):
        yield "a call of", outline(node.func, {})
    if isinstance(parent, ast.Call) and isinstance(key, int):
        yield "an argument of", outline(parent.func, {}), key
    if isinstance(parent, ast.List | ast.Tuple):
        yield "an entry of", parent
    if isinstance(parent, ast.Assign | ast.AugAssign) and key == "value":
        yield "the value of", type(parent)


def recipe_of(new: Any, old: ast.AST) -> object:
    """Equal for the same change, whatever it is made to."""
    if isinstance(new, partial):
        return new.args[0], *new.args[2:]
    parts = [old, *(each for each in ast.iter_child_nodes(old) if each._fields)]
    return outline(new, {part: position for position, part in enumerate(parts)})


def outline(node: Any, holes: dict[ast.AST, int]) -> object:
    if isinstance(node, list):
        return tuple([outline(each, holes) for each in node])
    if not isinstance(node, ast.AST):
        return node
    if node in holes:
        return "hole", holes[node]
    return type(node), *[outline(getattr(node, field, None), holes) for field in node._fields]


def edits_of(statement: Statement, root: ast.stmt) -> list[Edit]:
    editor = Editor(statement, root)
    return [*editor.repeated(), *editor.single]
