"""Tells which places in the code are alike, and which changes to them are the same.

A mistake is often made twice, as in the two entries of a result, and then only an edit of both places mends it.
"""

import ast
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from gdkit.feedback.mending.trees import names_under
from gdkit.running.statements import set_by


def pairs_with(block: list[ast.stmt], position: int) -> list[ast.AST]:
    """Return the first of each pair of parallel assignments that the statement at this position is in."""
    neighbourhood = block[max(0, position - 1) : position + 2]
    return [first for first, second in pairwise(neighbourhood) if are_parallel_assignments(first, second)]


def are_parallel_assignments(first: ast.stmt, second: ast.stmt) -> bool:
    """Say whether these are assignments of one kind, of which the second does not use the first."""
    are_assignments = type(first) is type(second) and isinstance(first, ast.Assign | ast.AugAssign)
    return are_assignments and set_by(first).isdisjoint(names_under(second))


def roles_of(node: ast.AST, parent: ast.AST, key: int | str) -> Iterator[object]:
    """Yield the roles that a node plays. Two places are alike if they have a role in common.

    `key` is the node's position in a list, or else the field of the parent that holds it.
    """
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
    """Return a key for the change from `old` to `new`. It is equal for the same change, whatever that is made to."""
    if isinstance(new, partial):  # a template that is yet to be filled in
        template, _old, *name = new.args
        return template, *name
    children = [child for child in ast.iter_child_nodes(old) if child._fields]  # an operator has no fields
    holes = {part: number for number, part in enumerate([old, *children])}
    return outline(new, holes)


def outline(node: Any, holes: dict[ast.AST, int]) -> object:
    """Return a tree as nested tuples that can be compared, with only a number for each node among the `holes`."""
    if isinstance(node, list):
        return tuple([outline(item, holes) for item in node])
    if not isinstance(node, ast.AST):
        return node
    if node in holes:
        return "hole", holes[node]
    fields = [outline(getattr(node, field, None), holes) for field in node._fields]
    return type(node), *fields
