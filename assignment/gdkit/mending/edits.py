"""Every small edit to a syntax tree, each with a rank: the lower, the sooner it is tried."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gdkit.mending.expressions import additions, variations
from gdkit.mending.statements import rearrangements
from gdkit.mending.trees import Names, at, is_beside_the_point


@dataclass(eq=False, slots=True)
class Edit:
    """Puts `new` in the place of `holder[key]`. A holder is a list, or the fields of a node."""

    rank: int
    kind: str
    line: int
    holder: Any
    key: Any
    new: Any  # or a function that makes it, since most edits are never tried

    def swap(self) -> None:
        """Makes the edit, or takes it back."""
        self.holder[self.key], self.new = self.new() if callable(self.new) else self.new, self.holder[self.key]


def edits_of(root: ast.stmt) -> list[Edit]:
    return list(edits_below(root, Names.of(root)))


def edits_below(parent: ast.AST, names: Names) -> Iterator[Edit]:
    for field, value in vars(parent).items():
        if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
            for rank, kind, statement, block in rearrangements(value, parent, names):
                yield Edit(rank, kind, statement.lineno, vars(parent), field, block or [at(statement, ast.Pass())])
        holder: Any = value if isinstance(value, list) else vars(parent)
        for key in range(len(value)) if isinstance(value, list) else [field]:
            node = holder[key]
            if isinstance(node, ast.AST) and node._fields and not is_beside_the_point(node):
                if isinstance(node, ast.expr):
                    for rank, kind, new in (*variations(node, names), *additions(node, parent, field, names)):
                        yield Edit(rank, kind, node.lineno, holder, key, new)
                yield from edits_below(node, names)
