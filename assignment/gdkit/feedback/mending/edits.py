"""Every small edit to a syntax tree, each with a rank: the lower, the sooner it is tried."""

import ast
from dataclasses import dataclass
from typing import Any

from gdkit.feedback.mending.blocks import rearrangements
from gdkit.feedback.mending.expressions import additions, variations
from gdkit.feedback.mending.loops import is_counting
from gdkit.feedback.mending.trees import Names, at, is_beside_the_point
from gdkit.running.statements import Statement


@dataclass(eq=False, slots=True)
class Edit:
    """Puts `new` in the place of `holder[key]`. A holder is a list, or the fields of a node."""

    statement: Statement
    rank: int
    kind: str
    line: int
    holder: Any
    key: Any
    new: Any  # or a function that makes it, since most edits are never tried

    def swap(self) -> None:
        """Makes the edit, or takes it back."""
        new = self.new() if callable(self.new) else self.new
        self.holder[self.key], self.new = new, self.holder[self.key]


def edits_of(statement: Statement, root: ast.stmt) -> list[Edit]:
    """`root` is the copy of the statement's tree that they change."""
    names, found = Names.of(root), []

    def visit(parent: ast.AST) -> None:
        for field, value in vars(parent).items():
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                for rank, kind, moved, block in rearrangements(value, parent, names):
                    new = block or [at(moved, ast.Pass())]
                    found.append(Edit(statement, rank, kind, moved.lineno, vars(parent), field, new))
            if isinstance(value, list):
                for position in range(len(value)):
                    visit_child(parent, field, value, position)
            elif is_counting(value):
                visit_child(parent, field, value.args, 0)
            else:
                visit_child(parent, field, vars(parent), field)

    def visit_child(parent: ast.AST, field: str, holder: Any, key: Any) -> None:
        node = holder[key]
        if isinstance(node, ast.AST) and node._fields and not is_beside_the_point(node):
            if isinstance(node, ast.expr):
                for rank, kind, new in (*variations(node, names), *additions(node, parent, field, names)):
                    found.append(Edit(statement, rank, kind, node.lineno, holder, key, new))
            visit(node)

    visit(root)
    return found
