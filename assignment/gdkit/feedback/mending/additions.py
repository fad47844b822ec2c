"""Lists the edits that wrap one expression in more, or put something else in its place.

Each is written as a template, in which `_` is the expression as it stands, and NAME is each variable in turn.
"""

import ast
from collections.abc import Iterator
from functools import partial

from gdkit.feedback.mending.trees import SHAPE, SIDE_EFFECT, VALUE, Names, Option, at, filled, parsed

Template = tuple[int, str, str]  # a rank, what it is good for, and its text

ARITHMETIC = [
    (3, VALUE, "-_"),
    (3, VALUE, "2 * _"),
    (4, VALUE, "_ / 2"),
    (4, VALUE, "_ ** 2"),
    (5, SHAPE, "__np__.mean(_)"),
]
OFF_BY_ONE = [(3, SHAPE, "_ + 1"), (3, SHAPE, "_ - 1")]
COPIES = [(4, SIDE_EFFECT, "__np__.array(_, dtype=float)"), (5, SIDE_EFFECT, "list(_)")]
RESHAPES = [
    (4, SHAPE, "_[0]"),
    (4, SHAPE, "[_]"),
    (4, SHAPE, "__np__.transpose(_)"),
    (4, SHAPE, "__np__.ravel(_)"),
    (4, SHAPE, "_[:-1]"),
    (4, SHAPE, "_[1:]"),
]
ITERABLES = [(4, SHAPE, "_()"), (4, SHAPE, "range(_)"), (4, SHAPE, "range(len(_))")]
ENTRIES = [(4, VALUE, "_[0]"), (4, VALUE, "_[1]")]
ARITHMETIC_WITH_A_NAME = ["_ * NAME", "_ / NAME", "_ - NAME", "_ + NAME"]


class Spot:
    """This holds an expression and where it stands, which decide the templates that are worth trying on it."""

    def __init__(self, node: ast.expr, parent: ast.AST, field: str) -> None:
        self.node = node
        self.parent = parent
        self.field = field  # of the parent, which holds the node

        self.is_name = isinstance(node, ast.Name)
        self.may_be_number = isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript | ast.Attribute)
        self.is_assigned = isinstance(parent, ast.Assign)
        self.is_returned = isinstance(parent, ast.Return)
        # It is a value in its own right, and not a part of a formula.
        self.is_whole = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.Yield | ast.List | ast.Tuple)

        callee = parent.func if isinstance(parent, ast.Call) else None
        self.is_argument = callee is not None
        self.is_function_argument = isinstance(callee, ast.Name)  # as in f(_)
        self.is_method_argument = isinstance(callee, ast.Attribute)  # as in np.f(_)

        may_be_index = field in ("slice", "lower", "upper", "right")
        self.may_be_count = may_be_index or self.is_function_argument or isinstance(parent, ast.Tuple | ast.Assign)

    @property
    def is_added(self) -> bool:
        """It is the `b` of `a + b` or of `a += b`."""
        is_in_a_sum = isinstance(self.parent, ast.BinOp | ast.AugAssign) and isinstance(self.parent.op, ast.Add)
        return is_in_a_sum and self.field in ("right", "value")


def additions(node: ast.expr, parent: ast.AST, field: str, names: Names) -> Iterator[Option]:
    """Yield the longer expressions that could stand in this one's place.

    A template is yielded as a function that fills it in, since most edits are never tried.
    """
    if is_a_target(node) or field == "func" or isinstance(parent, ast.Attribute | ast.Expr):
        return
    spot = Spot(node, parent, field)
    for rank, kind, text in plain_templates(spot):
        yield rank, kind, partial(filled, parsed(text), node)
    for name in names.values_at(node):
        for rank, kind, text in templates_with_a_value(spot, name, names):
            yield rank, kind, partial(filled, parsed(text), node, name)
    for name in names.parameters:
        for rank, kind, text in templates_with_a_parameter(spot):
            yield rank, kind, partial(filled, parsed(text), node, name)
    if spot.is_name and spot.is_function_argument:
        yield 4, SHAPE, at(node, ast.Starred(node, ast.Load()))


def is_a_target(node: ast.expr) -> bool:
    """Say whether the expression is being set or deleted, and not read."""
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Starred | ast.List | ast.Tuple):
        return not isinstance(node.ctx, ast.Load)
    return False


def plain_templates(spot: Spot) -> Iterator[Template]:
    """Yield the templates that need no variable."""
    node = spot.node
    is_name_or_entry = isinstance(node, ast.Name | ast.Subscript)
    may_need_a_copy = spot.is_whole and not isinstance(node, ast.Constant | ast.BinOp)

    yield from arithmetic_templates(spot)
    if spot.may_be_number and spot.may_be_count:
        yield from OFF_BY_ONE
    if spot.is_returned:
        yield from RESHAPES
    if spot.is_name or may_need_a_copy:
        yield from COPIES
    if spot.is_name and spot.field == "iter":
        yield from ITERABLES
    if is_name_or_entry and spot.is_added:
        yield 5, SHAPE, "[_]"
    if is_name_or_entry and isinstance(spot.parent, ast.Compare):
        yield from ENTRIES
    if spot.field == "test":
        yield 2, VALUE, "not _"
    if spot.is_assigned and spot.may_be_number:
        yield 4, VALUE, "0"
        yield 5, VALUE, "__np__.sin(_)"
    if spot.is_assigned and spot.is_name:
        yield 5, SHAPE, "[_]"


def arithmetic_templates(spot: Spot) -> Iterator[Template]:
    """Yield the templates that put back a sign, a factor, a square or a mean, if the expression may have lost one."""
    node = spot.node
    is_a_quantity = spot.may_be_number and spot.is_whole
    is_passed_formula = spot.is_method_argument and isinstance(node, ast.BinOp)
    if not is_a_quantity and not is_passed_formula:
        return
    is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div)
    delay = 0 if is_product else 1  # a product is likelier to have lost a factor
    for rank, kind, text in ARITHMETIC:
        yield rank + delay, kind, text


def templates_with_a_value(spot: Spot, name: str, names: Names) -> Iterator[Template]:
    """Yield the templates in which NAME is this parameter or variable."""
    node = spot.node
    is_parameter = name in names.parameters
    is_assigned_call = spot.is_assigned and isinstance(node, ast.Call)
    is_passed_formula = spot.is_argument and isinstance(node, ast.BinOp)

    if spot.may_be_number and spot.is_whole:
        rank = 5 if is_parameter else 7
        for text in ARITHMETIC_WITH_A_NAME:
            yield rank, VALUE, text
    if isinstance(node, ast.Constant) or is_assigned_call:
        yield 4, VALUE, "NAME"
    if is_passed_formula and not is_parameter:
        yield 4, VALUE, "NAME"
    if spot.field == "upper":
        yield 4, SHAPE, "NAME + _"
    if isinstance(node, ast.Name) and node.id in names.parameters and isinstance(spot.parent, ast.BinOp):
        yield 7, SHAPE, "_(NAME)"  # it may be a function that was never called


def templates_with_a_parameter(spot: Spot) -> Iterator[Template]:
    """Yield the templates in which NAME can only be a parameter."""
    node = spot.node
    may_be_length = spot.may_be_count or spot.is_returned
    is_kept = spot.is_assigned or spot.is_returned

    if may_be_length and isinstance(node, ast.Constant | ast.Name):
        yield 5, SHAPE, "len(NAME)"
    if is_kept and spot.may_be_number:
        yield 4, VALUE, "_ / len(NAME)"
        rank = 6 if spot.is_assigned else 4
        yield rank, VALUE, "NAME[_]"
    if isinstance(node, ast.List) and not node.elts:
        yield 2, SHAPE, "[NAME]"
