"""Lists the edits to one expression that leave the code no longer.

They come before the `additions`, as a longer one may only cancel a mistake elsewhere.
"""

import ast
import builtins
from collections.abc import Iterator

from gdkit.feedback.mending.trees import (
    SHAPE,
    SIDE_EFFECT,
    VALUE,
    Names,
    Option,
    at,
    changed,
    from_template,
    name_of,
    other_operators,
)
from gdkit.feedback.mending.vocabulary import member_spellings, mixed_up_with, name_spellings

# Any comparison in a group may be written for any other.
COMPARISONS: list[list[type]] = [
    [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE],
    [ast.In, ast.NotIn],
    [ast.Is, ast.IsNot],
]
NUMPY_COUNTERPARTS = {"math": "__np__", "random": "__np__.random"}
# The keyword arguments that a call may lack: a rank, what it is good for, its name and its value.
KEYWORDS = [
    (4, SIDE_EFFECT, "dtype", "float"),
    (5, SHAPE, "axis", "0"),
    (5, SHAPE, "axis", "1"),
    (6, SHAPE, "drop", "True"),
    (6, VALUE, "replace", "False"),
    (6, VALUE, "indexing", "'ij'"),
]


def variations(node: ast.expr, names: Names) -> Iterator[Option]:
    """Yield what could stand in the expression's place."""
    match node:
        case ast.Name(ctx=ast.Load()):
            yield from name_variations(node, names)
        case ast.Constant(bool(truth)):
            yield 1, VALUE, changed(node, value=not truth)
        case ast.Constant(int(number) | float(number)):
            yield from number_variations(node, number)
        case ast.BinOp():
            yield from arithmetic_variations(node)
            yield from bracket_variations(node)
        case ast.BoolOp(op, operands):
            for operator in other_operators(op):
                yield 1, VALUE, changed(node, op=operator())
            for operand in operands:
                yield 1, VALUE, operand
        case ast.UnaryOp(_, inner) | ast.Starred(inner, ast.Load()):
            yield 0, SHAPE, inner
        case ast.Subscript(inner, index, ast.Load()):
            yield 2, SHAPE, inner
            if isinstance(inner, ast.Attribute) and not isinstance(index, ast.Slice):  # as in rows.pop[0]
                yield 3, VALUE, at(node, ast.Call(inner, [index], []))
        case ast.Compare():
            yield from other_comparisons(node)
            yield from comparisons_by_one_entry(node)
        case ast.Attribute(ctx=ast.Load()):
            yield from attribute_variations(node)
        case ast.Slice():
            for part in ("lower", "upper", "step"):
                if getattr(node, part):
                    yield 2, SHAPE, changed(node, **{part: None})
        case ast.IfExp(_, body, otherwise):
            yield 1, VALUE, body
            yield 1, VALUE, otherwise
        case ast.List(items, ast.Load()) | ast.Tuple(items, _):
            for other_items in shorter_or_swapped(items):
                yield 2, VALUE, changed(node, elts=other_items)
            if len(items) == 1 and not isinstance(items[0], ast.Starred):
                yield 3, SHAPE, items[0]
        case ast.Call():
            yield from call_variations(node)
            yield from argument_variations(node, names)


def name_variations(node: ast.Name, names: Names) -> Iterator[Option]:
    """Yield other names: a similar function, the right spelling, NumPy's function of that name, or another variable."""
    name = node.id
    is_local = name in names.first_set
    for other in mixed_up_with(name):
        yield 1, VALUE, changed(node, id=other)
    if not is_local and name not in vars(builtins):
        for spelling in name_spellings(name, names):
            yield 1, VALUE, from_template(spelling, node)

    if name == "zip":
        yield 2, SHAPE, from_template("__import__('itertools').product", node)
    elif name in names.called:
        if not is_local:
            numpy = from_template("__np__", node)
            yield 4, VALUE, at(node, ast.Attribute(numpy, name, ast.Load()))
    elif name not in ("np", "pd"):
        for other in names.values_at(node):
            if other != name:
                yield 3, VALUE, changed(node, id=other)


def number_variations(node: ast.Constant, number: float) -> Iterator[Option]:
    """Yield the number's neighbours, and the commonest numbers."""
    for other in dict.fromkeys([number + 1, number - 1, 0, 1, 2, float("inf")]):
        if other != number:
            rank = 4 if abs(other - number) > 1 else 2
            yield rank, SHAPE, changed(node, value=other)


def arithmetic_variations(node: ast.BinOp) -> Iterator[Option]:
    """Yield the operation with another operator, with one side only, rounded up, or with its sides swapped."""
    for operator in other_operators(node.op):
        yield 1, VALUE, changed(node, op=operator())
    yield 1, SHAPE, node.left
    yield 1, SHAPE, node.right
    if isinstance(node.op, ast.FloorDiv):  # -(-a // b) rounds up
        negated = changed(node, left=from_template("-_", node.left))
        yield 3, SHAPE, from_template("-_", negated)
    if not isinstance(node.op, ast.Add | ast.Mult):
        yield 1, VALUE, changed(node, left=node.right, right=node.left)


def bracket_variations(node: ast.BinOp) -> Iterator[Option]:
    """Yield the operation with its brackets moved, or with two terms dropped."""
    left, right = node.left, node.right
    if isinstance(left, ast.BinOp):  # (a - b) / c becomes a, or a - (b / c)
        yield 2, SHAPE, left.left
        for operator in [type(node.op), *other_operators(node.op)]:  # as another operator may move them by itself
            inner = changed(node, left=left.right, op=operator())
            yield 3, VALUE, changed(left, right=inner)
    if isinstance(right, ast.BinOp):  # a - (b / c) becomes (a - b) / c
        inner = changed(node, right=right.left)
        yield 3, VALUE, changed(right, left=inner)
    if isinstance(left, ast.Call) and left.args:  # f(a) ** b becomes f(a ** b)
        inner = changed(node, left=left.args[0])
        yield 3, VALUE, changed(left, args=[inner, *left.args[1:]])


def other_comparisons(node: ast.Compare) -> Iterator[Option]:
    """Yield the comparison with one of its operators changed."""
    for position, operator in enumerate(node.ops):
        group = next(group for group in COMPARISONS if type(operator) in group)
        for other in group:
            if other is type(operator):
                continue
            operators = list(node.ops)
            operators[position] = other()
            rank = 1 if other in other_operators(operator) else 2
            yield rank, SHAPE, changed(node, ops=operators)


def comparisons_by_one_entry(node: ast.Compare) -> Iterator[Option]:
    """Yield the comparison of each side's first entry, and that of each side's second."""
    for entry in ("_[0]", "_[1]"):
        left = from_template(entry, node.left)
        others = [from_template(entry, side) for side in node.comparators]
        yield 4, VALUE, changed(node, left=left, comparators=others)


def attribute_variations(node: ast.Attribute) -> Iterator[Option]:
    """Yield a similar attribute, the right spelling, NumPy's in place of Python's, or a way to do without it."""
    owner = node.value
    for other in mixed_up_with(node.attr):
        yield 1, VALUE, changed(node, attr=other)
    for spelling in member_spellings(node.attr):
        yield 2, VALUE, changed(node, attr=spelling)
    if library := NUMPY_COUNTERPARTS.get(name_of(owner)):
        yield 1, VALUE, changed(node, value=from_template(library, node))
    if node.attr == "T":
        yield 1, SHAPE, owner
    elif node.attr == "size":
        yield 1, SHAPE, from_template("len(_)", owner)


def call_variations(node: ast.Call) -> Iterator[Option]:
    """Yield what is left without the call, and what else a call of one argument may have been meant as."""
    for argument in node.args[:2]:
        if not isinstance(argument, ast.Starred):
            yield 1, SHAPE, argument
    if isinstance(node.func, ast.Attribute) and ast.unparse(node.func.value) not in ("np", "pd", "np.random"):
        yield 1, SHAPE, node.func.value

    if len(node.args) != 1:
        return
    [argument] = node.args
    if not isinstance(node.func, ast.Attribute):  # as in 2(a + b)
        yield 5, VALUE, at(node, ast.BinOp(node.func, ast.Mult(), argument))
    match argument:
        case ast.Constant():
            yield 3, VALUE, changed(node, args=[])
        case ast.Call(ast.Name(), [_]) if isinstance(node.func, ast.Name):  # as in len(range(v))
            inner = changed(argument, func=node.func)
            yield 3, VALUE, changed(node, func=argument.func, args=[inner])


def argument_variations(node: ast.Call, names: Names) -> Iterator[Option]:
    """Yield the call with an argument less, with two swapped, with all in one list, or with one more."""
    if len(node.args) > 1:
        for arguments in shorter_or_swapped(node.args):
            yield 2, SHAPE, changed(node, args=arguments)
        yield 3, SHAPE, changed(node, args=[at(node, ast.List(node.args, ast.Load()))])
    for dropped in node.keywords:
        others = [keyword for keyword in node.keywords if keyword is not dropped]
        yield 1, SHAPE, changed(node, keywords=others)

    if isinstance(node.func, ast.Attribute):
        present = [keyword.arg for keyword in node.keywords]
        for rank, kind, name, value in KEYWORDS:
            if name not in present:
                extra = at(node, ast.keyword(name, from_template(value, node)))
                yield rank, kind, changed(node, keywords=[*node.keywords, extra])
    elif name_of(node.func) not in vars(builtins):
        for name in names.values_at(node):
            extra = at(node, ast.Name(name, ast.Load()))
            yield 4, SHAPE, changed(node, args=[*node.args, extra])


def shorter_or_swapped(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    """Yield the items without each one in turn, and with that one and the one before it swapped."""
    for position, item in enumerate(items):
        before = items[:position]
        after = items[position + 1 :]
        yield before + after
        if before:
            yield [*before[:-1], item, before[-1], *after]
