"""Holds what the kinds of edit share. They know nothing of any question."""

import ast
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from gdkit.running.statements import Statement
from gdkit.running.surroundings import Surroundings

ANY_KIND = "?"  # of a name that the answer itself sets

# What an edit is good for, so that the search can try those that fit the symptom first.
VALUE, SHAPE, SIDE_EFFECT = "value", "shape", "side effect"

# One way to edit a node: a rank, what it is good for, and what takes the node's place.
# Ranks run from 0, for the simplest and likeliest, to 7. Options of equal rank are tried in the order they are listed.
Option = tuple[int, str, Any]

# Each operator, and those that may have been meant by it.
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add, ast.Pow],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitXor: [ast.Pow],
    ast.MatMult: [ast.Mult],
    ast.Lt: [ast.Gt, ast.LtE],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.Lt, ast.GtE],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}


@dataclass
class Names:
    """These are the names in one top-level statement, which an edit may draw on."""

    parameters: list[str]  # that are never called
    values: list[str]  # parameters and variables that are never called
    called: set[str]
    first_set: dict[str, int]  # on which line, or 0 for a parameter
    around: Surroundings | None = None  # in the notebook, for an answer that is tested among its names

    @classmethod
    def of(cls, root: ast.stmt) -> "Names":
        all_parameters = []
        called = set()
        first_set: dict[str, int] = {}
        for node in ast.walk(root):
            match node:
                case ast.arg(name):
                    all_parameters.append(name)
                    first_set[name] = 0
                case ast.Name(name, ast.Store()):
                    first_set[name] = min(node.lineno, first_set.get(name, node.lineno))
                case ast.Call(ast.Name(name)):
                    called.add(name)
        parameters = [name for name in all_parameters if name not in called]
        values = [name for name in first_set if name not in called]
        return cls(parameters, values, called, first_set)

    def take_in(self, around: Surroundings, earlier: list[Statement], statement: Statement) -> None:
        """Add the notebook's names. Outside a function, the answer's other values count as its own."""
        kinds = around.kinds | {name: ANY_KIND for each in earlier if not each.is_import for name in sorted(each.sets)}
        self.around = replace(around, kinds=kinds)
        if not isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
            used = {name for each in (*earlier, statement) for name in each.reads | each.sets}
            for name in sorted(used.intersection(kinds) - self.called):
                self.first_set[name] = 0
            self.values = [name for name in self.first_set if name not in self.called and name in kinds]
            self.values += sorted(self.first_set.keys() - kinds.keys() - self.called - statement.sets)

    def values_at(self, node: ast.expr) -> list[str]:
        """Return the values that may exist on this node's line."""
        return [name for name in self.values if self.first_set[name] <= node.lineno]


def other_operators(operator: ast.AST) -> list[type]:
    """Return the kinds of operator that may have been meant by this one."""
    return OPERATORS.get(type(operator), [])


def name_of(node: object) -> str:
    """Return the name that a node is, or "" if it is anything else."""
    return node.id if isinstance(node, ast.Name) else ""


def names_under(node: ast.AST) -> set[str]:
    """Return every name that is read or set anywhere in a node."""
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def changed(node: Any, **fields: Any) -> Any:
    """Return a copy of the node with these fields changed. It shares all its other children with the node."""
    copy = node.__new__(type(node))
    vars(copy).update(vars(node), **fields)
    return copy


def at(where: Any, node: Any) -> Any:
    """Put a new node on the line of `where`, so that it can be compiled, and return it."""
    vars(node).update(lineno=where.lineno, col_offset=0)
    return node


def from_template(text: str, node: ast.AST) -> Any:
    """Return the expression that a template spells, with the node for `_`, as in `from_template("len(_)", node)`."""
    return filled(parsed(text), node)


@cache
def parsed(text: str) -> ast.expr:
    """Return the tree of a template. The same text always gives the very same tree."""
    return ast.parse(text, mode="eval").body


def filled(template: Any, node: ast.AST, name: str = "") -> Any:
    """Return a copy of a template's tree, with the node for `_` and the name for NAME.

    In a template, `__np__` is NumPy, whatever the student calls it.
    """
    match template:
        case list():
            return [filled(item, node, name) for item in template]
        case ast.Name("_"):
            return node
        case ast.Name("NAME"):
            return at(node, ast.Name(name, ast.Load()))
        case ast.expr() | ast.keyword():
            fields = [filled(getattr(template, field, None), node, name) for field in template._fields]
            return at(node, type(template)(*fields))
    return template


def is_bare_constant(node: ast.AST) -> bool:
    """Say whether a node is a statement that is only a constant, such as a docstring or `...`."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_beside_the_point(node: ast.AST) -> bool:
    """Say whether a node is text, printing or a guard, inside which no edit changes a result."""
    if isinstance(node, ast.Expr):
        if isinstance(node.value, ast.Call):
            return name_of(node.value.func) in ("print", "display")
        return is_bare_constant(node)
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str | None)
    return isinstance(node, ast.JoinedStr | ast.Raise | ast.Assert)
