"""Rewrites a master's test so that it reports the values which it looks at, much as pytest rewrites an assert."""

import ast
from types import ModuleType
from typing import Any

from gdkit.running.forgeries import require_honest
from gdkit.values.glances import Glance, glance_at

WATCHER = "__watcher__"  # its name in the test
TEST_FILE = "<test>"
MOST_GLANCES = 12
REPEATING = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda)


class Watcher:
    """A watcher holds the values of the latest thing that the test asked, which is the one that failed if any did."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}

    def restart(self) -> None:
        self.values = {}

    def saw(self, text: str, value: Any) -> Any:
        if text:
            self.values[text] = value
        require_honest(value, TEST_FILE)
        return value

    def glances(self) -> list[Glance]:
        values = [(text, value) for text, value in self.values.items() if not isinstance(value, ModuleType | type)]
        return [glance_at(text, value) for text, value in values[-MOST_GLANCES:]]


def watched(code: str) -> list[ast.stmt]:
    tree = ast.parse(code)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Assert | ast.If):
            node.test = asked(node.test)
        elif isinstance(node, ast.Expr | ast.Assign | ast.AugAssign | ast.Return) and node.value:
            node.value = asked(node.value)
    return ast.fix_missing_locations(tree).body


def asked(node: ast.expr) -> ast.expr:
    """Start afresh for this expression, or for each part of an `and`."""
    match node:
        case ast.Constant():
            return node
        case ast.BoolOp(ast.And(), parts):
            return ast.copy_location(ast.BoolOp(ast.And(), list(map(asked, parts))), node)
    return ast.copy_location(ast.BoolOp(ast.Or(), [call_of("restart"), with_its_values(node, None, True)]), node)


def with_its_values(node: Any, parent: ast.AST | None, is_shown: bool) -> Any:
    """Report each name, operand and argument in the node. Those that a comprehension repeats are not shown."""
    text = ast.unparse(node) if is_shown and is_worth_watching(node, parent) else ""
    for field, child in ast.iter_fields(node):
        is_its_source = isinstance(node, ast.comprehension) and field == "iter"
        is_still_shown = is_its_source or (is_shown and not isinstance(node, REPEATING))
        if isinstance(child, list):
            child[:] = [with_its_values(each, node, is_still_shown) if is_a_part(each) else each for each in child]
        elif is_a_part(child):
            setattr(node, field, with_its_values(child, node, is_still_shown))
    if not is_worth_watching(node, parent):
        return node
    return ast.copy_location(call_of("saw", ast.Constant(text), node), node)


def is_a_part(node: Any) -> bool:
    return isinstance(node, ast.expr | ast.keyword | ast.comprehension) and not isinstance(node, ast.JoinedStr)


def is_worth_watching(node: ast.AST, parent: ast.AST | None) -> bool:
    if not isinstance(node, ast.expr) or isinstance(node, (ast.Starred, *REPEATING)):
        return False
    if isinstance(parent, ast.Call) and node is parent.func:
        return False
    if isinstance(node, ast.Name):
        return isinstance(node.ctx, ast.Load)
    is_a_plain_call = isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    is_in_a_difference = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Sub)  # as in abs(x - 2.5)
    return is_a_plain_call or is_in_a_difference or isinstance(parent, ast.Compare | ast.Call)


def call_of(method: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(WATCHER, ast.Load()), method, ast.Load()), list(arguments), [])
