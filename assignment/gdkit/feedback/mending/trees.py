"""What the kinds of edit share. They know nothing of any question."""

import ast
from dataclasses import dataclass
from functools import cache
from typing import Any

# What an edit is good for, so that the search can try those that fit the symptom first.
VALUE, SHAPE, SIDE_EFFECT = "value", "shape", "side effect"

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
    parameters: list[str]
    values: list[str]  # parameters and variables
    called: set[str]
    first_set: dict[str, int]  # on which line

    @classmethod
    def of(cls, root: ast.stmt) -> "Names":
        parameters, called, first_set = [], set(), dict[str, int]()
        for node in ast.walk(root):
            match node:
                case ast.arg(name):
                    parameters.append(name)
                    first_set[name] = 0
                case ast.Name(name, ast.Store()):
                    first_set[name] = min(node.lineno, first_set.get(name, node.lineno))
                case ast.Call(ast.Name(name)):
                    called.add(name)
        values = [name for name in first_set if name not in called]
        return cls([name for name in parameters if name not in called], values, called, first_set)

    def set_by(self, node: ast.expr) -> list[str]:
        """The values that may exist on this node's line."""
        return [name for name in self.values if self.first_set[name] <= node.lineno]


def changed(node: Any, **fields: Any) -> Any:
    copy = node.__new__(type(node))
    vars(copy).update(vars(node), **fields)
    return copy


def at(where: Any, node: Any) -> Any:
    vars(node).update(lineno=where.lineno, col_offset=0)
    return node


@cache
def parsed(template: str) -> ast.expr:
    return ast.parse(template, mode="eval").body


def filled(template: Any, node: ast.AST, name: str = "") -> Any:
    """The template, with the node for `_` and the name for NAME. `__np__` is NumPy, whatever the student calls it."""
    match template:
        case list():
            return [filled(each, node, name) for each in template]
        case ast.Name("_"):
            return node
        case ast.Name("NAME"):
            return at(node, ast.Name(name, ast.Load()))
        case ast.expr() | ast.keyword():
            fields = [filled(getattr(template, field, None), node, name) for field in template._fields]
            return at(node, type(template)(*fields))
    return template


def is_beside_the_point(node: ast.AST) -> bool:
    """Text, printing and guards, inside which no edit changes a result."""
    if isinstance(node, ast.Expr):
        function = getattr(node.value, "func", None)
        return isinstance(node.value, ast.Constant) or getattr(function, "id", "") in ("print", "display")
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str | None)
    return isinstance(node, ast.JoinedStr | ast.Raise | ast.Assert)
