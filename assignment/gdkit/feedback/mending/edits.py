"""Holds every small edit to a syntax tree, each with a rank: the lower, the sooner it is tried."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from gdkit.feedback.mending.additions import additions
from gdkit.feedback.mending.blocks import Body, rearrangements, replacements
from gdkit.feedback.mending.counting import is_counting
from gdkit.feedback.mending.expressions import variations
from gdkit.feedback.mending.likeness import pairs_with, recipe_of, roles_of
from gdkit.feedback.mending.swaps import swaps
from gdkit.feedback.mending.trees import Names, Option, is_beside_the_point
from gdkit.running.statements import Statement

MOST_LIKE_PLACES = 4
NEW_LINE = 0  # the number of a line that an edit adds


@dataclass(eq=False, slots=True)
class Change:
    """This is a `new` node or block, to put in the place of `holder[key]`.

    A holder is a list, or the fields of a node.
    """

    line: int
    holder: Any
    key: Any
    new: Any  # or a function that makes it, since most edits are never tried

    def swap(self) -> None:
        """Make the change, or take it back."""
        old = self.holder[self.key]
        self.holder[self.key] = self.new() if callable(self.new) else self.new
        self.new = old


@dataclass(eq=False, slots=True)
class Edit:
    """This is one change, or the same change at each like place."""

    statement: Statement
    rank: int
    kind: str  # what it is good for: VALUE, SHAPE or SIDE_EFFECT
    changes: list[Change]
    adds_code: bool = False  # so it may only cancel a mistake that lies elsewhere

    @property
    def lines(self) -> set[int]:
        return {change.line for change in self.changes}

    @property
    def spans_lines(self) -> bool:
        return len(self.lines) > 1

    def swap(self) -> None:
        """Make the edit, or take it back."""
        for change in self.changes:
            change.swap()


def edits_of(statement: Statement, root: ast.stmt, names: Names) -> list[Edit]:
    """Return every edit of `root`, which is a copy of the statement's tree. Those of several places come first."""
    editor = Editor(statement, root, names)
    return [*editor.repeated_edits(), *editor.single_edits]


class Editor:
    """This is a walk through a tree, which lists the edits of each place, and notes the places that are alike.

    Like places are sought within a scope: the whole statement, or a pair of neighbouring assignments. A scope is known
    by its first node, and `scopes` are those that the walk is inside.
    """

    def __init__(self, statement: Statement, root: ast.stmt, names: Names) -> None:
        self.statement = statement
        self.root = root
        self.names = names
        self.single_edits: list[Edit] = []
        self.edits_at: dict[ast.AST, list[Edit]] = {}
        self.like_places: dict[object, list[ast.AST]] = defaultdict(list)  # by scope and role
        self.visit_children(root, [root])

    def visit_children(self, parent: ast.AST, scopes: list[ast.AST]) -> None:
        fields = vars(parent)
        for field, value in fields.items():
            if isinstance(value, list):
                if field == "finalbody" and parent is self.root:  # which is not the student's
                    continue
                if value and isinstance(value[0], ast.stmt):
                    self.visit_block(parent, field, value)
                else:
                    for position in range(len(value)):
                        self.visit(parent, field, value, position, scopes)
            elif is_counting(value):  # only its argument is the student's
                self.visit(parent, field, value.args, 0, scopes)
            else:
                self.visit(parent, field, fields, field, scopes)

    def visit_block(self, parent: ast.AST, field: str, block: Body) -> None:
        """List the edits that rearrange a block, and then those of each statement in it."""
        for rank, kind, moved, new_block in rearrangements(block, parent, self.names):
            line = moved.lineno if moved else NEW_LINE
            change = Change(line, vars(parent), field, new_block)
            self.single_edits.append(Edit(self.statement, rank, kind, [change]))
        for position in range(len(block)):
            scopes = [self.root, *pairs_with(block, position)]
            self.visit(parent, field, block, position, scopes)

    def visit(self, parent: ast.AST, field: str, holder: Any, key: Any, scopes: list[ast.AST]) -> None:
        """List the edits of `holder[key]`, which stands in this field of the parent, and then those inside it."""
        node = holder[key]
        if not isinstance(node, ast.AST) or not node._fields:  # such as a string, or an operator
            return
        matters = not is_beside_the_point(node)
        edits = []
        if isinstance(node, ast.stmt):
            edits += self.edits_from(replacements(node, self.names), holder, key)
        elif isinstance(node, ast.expr) and matters:
            edits += self.edits_from(variations(node, self.names), holder, key)
            edits += self.edits_from(additions(node, parent, field, self.names), holder, key, adds_code=True)
        if isinstance(node, ast.expr):
            edits += self.edits_from(swaps(node, self.names), holder, key)

        if edits:
            self.single_edits += edits
            self.edits_at[node] = edits
            for role in roles_of(node, parent, key):
                for scope in scopes:
                    self.like_places[scope, role].append(node)
        if matters:
            self.visit_children(node, scopes)

    def edits_from(self, options: Iterator[Option], holder: Any, key: Any, adds_code: bool = False) -> list[Edit]:
        """Return an edit for each option, which puts it in the place of `holder[key]`."""
        line = holder[key].lineno
        edits = []
        for rank, kind, new in options:
            change = Change(line, holder, key, new)
            edits.append(Edit(self.statement, rank, kind, [change], adds_code))
        return edits

    def repeated_edits(self) -> Iterator[Edit]:
        """Yield each edit that makes the same change at every one of a few like places."""
        groups = [tuple(nodes) for nodes in self.like_places.values() if 1 < len(nodes) <= MOST_LIKE_PLACES]
        for nodes in dict.fromkeys(groups):  # places may be alike in several ways
            places = [self.edits_by_recipe(node) for node in nodes]
            for recipe, first_edit in places[0].items():
                if all(recipe in place for place in places):
                    changes = [place[recipe].changes[0] for place in places]
                    yield replace(first_edit, changes=changes)

    def edits_by_recipe(self, node: ast.AST) -> dict[object, Edit]:
        return {recipe_of(edit.changes[0].new, node): edit for edit in self.edits_at[node]}
