"""Edits to one expression. Each is a rank, what it is good for, and the new expression."""

import ast
import builtins
from collections.abc import Iterator
from difflib import get_close_matches
from functools import partial
from typing import Any

import numpy as np

from gdkit.feedback.mending.trees import OPERATORS, SHAPE, SIDE_EFFECT, VALUE, Names, at, changed, filled, parsed

Option = tuple[int, str, Any]

MIXED_UP = """
    sum mean, median mean, min max, argmin argmax, idxmin idxmax, sin cos, zeros ones, zeros_like ones_like,
    floor ceil, empty zeros, asarray array, append extend, vstack hstack column_stack array, int float,
    float32 float64, sqrt square abs, choice permutation, shuffle permutation, sort_index sort_values
"""
GROUPS = [group.split() for group in MIXED_UP.split(",")]
OTHER_NAMES = {
    name: [each for group in GROUPS if name in group for each in group if each != name] for name in sum(GROUPS, [])
}
COMPARISONS: list[list[type]] = [[ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]]
COMPARISONS += [[ast.In, ast.NotIn], [ast.Is, ast.IsNot]]
COMMON_NAMES = [
    "True",
    "False",
    "None",
    "abs",
    "enumerate",
    "float",
    "int",
    "len",
    "list",
    "max",
    "min",
    "print",
    "range",
    "round",
    "sorted",
    "sum",
    "tuple",
    "zip",
]
MEMBERS = sorted({name for kind in (list, dict, str, set, np.ndarray) for name in dir(kind) if name[0] != "_"})
# `_` is the expression as it stands, and NAME is each variable in turn.
ARITHMETIC = [
    (3, VALUE, "-_"),
    (3, VALUE, "2 * _"),
    (4, VALUE, "_ / 2"),
    (4, VALUE, "_ ** 2"),
    (5, SHAPE, "__np__.mean(_)"),
]
COUNTS = [(3, SHAPE, "_ + 1"), (3, SHAPE, "_ - 1")]
COPIES = [(4, SIDE_EFFECT, "__np__.array(_, dtype=float)"), (5, SIDE_EFFECT, "list(_)")]
RESHAPES = [(4, SHAPE, text) for text in ("_[0]", "[_]", "__np__.transpose(_)", "__np__.ravel(_)", "_[:-1]", "_[1:]")]
KEYWORDS = [(4, SIDE_EFFECT, "dtype", "float"), (5, SHAPE, "axis", "0"), (5, SHAPE, "axis", "1")]
KEYWORDS += [(6, SHAPE, "drop", "True"), (6, VALUE, "replace", "False"), (6, VALUE, "indexing", "'ij'")]


def variations(node: ast.expr, names: Names) -> Iterator[Option]:
    """Edits that leave the code no longer. They come first, as a longer one may only cancel a mistake elsewhere."""
    match node:
        case ast.Name(name, ast.Load()):
            yield from ((1, VALUE, changed(node, id=other)) for other in OTHER_NAMES.get(name, []))
            if name not in names.first_set and name not in vars(builtins):
                yield from ((1, VALUE, filled(parsed(each), node)) for each in spellings(name, names))
            if name == "zip":
                yield 2, SHAPE, filled(parsed("__import__('itertools').product"), node)
            elif name in names.called and name not in names.first_set:
                yield 4, VALUE, at(node, ast.Attribute(filled(parsed("__np__"), node), name, ast.Load()))
            elif name not in names.called and name not in ("np", "pd"):
                yield from ((3, VALUE, changed(node, id=other)) for other in names.set_by(node) if other != name)
        case ast.Constant(bool(value)):
            yield 1, VALUE, changed(node, value=not value)
        case ast.Constant(int(value) | float(value)):
            for other in dict.fromkeys([value + 1, value - 1, 0, 1, 2, float("inf")]):
                if other != value:
                    yield 4 if abs(other - value) > 1 else 2, SHAPE, changed(node, value=other)
        case ast.BinOp(left, op, right):
            yield from ((1, VALUE, changed(node, op=other())) for other in OPERATORS.get(type(op), []))
            yield from ((1, SHAPE, left), (1, SHAPE, right))
            if isinstance(op, ast.FloorDiv):  # round up
                yield 3, SHAPE, filled(parsed("-_"), changed(node, left=filled(parsed("-_"), left)))
            if not isinstance(op, ast.Add | ast.Mult):
                yield 1, VALUE, changed(node, left=right, right=left)
            if isinstance(left, ast.BinOp):  # drop both terms, or move the brackets
                yield 2, SHAPE, left.left
                for kind in [type(op), *OPERATORS.get(type(op), [])]:  # as another operator may by itself
                    yield 3, VALUE, changed(left, right=changed(node, left=left.right, op=kind()))
            if isinstance(right, ast.BinOp):
                yield 3, VALUE, changed(right, left=changed(node, right=right.left))
            if isinstance(left, ast.Call) and left.args:
                yield 3, VALUE, changed(left, args=[changed(node, left=left.args[0]), *left.args[1:]])
        case ast.BoolOp(op, values):
            yield 1, VALUE, changed(node, op=OPERATORS[type(op)][0]())
            yield from ((1, VALUE, each) for each in values)
        case ast.UnaryOp(_, inner) | ast.Starred(inner, ast.Load()):
            yield 0, SHAPE, inner
        case ast.Subscript(inner, _, ast.Load()):
            yield 2, SHAPE, inner
            if isinstance(inner, ast.Attribute) and not isinstance(node.slice, ast.Slice):  # as in rows.pop[0]
                yield 3, VALUE, at(node, ast.Call(inner, [node.slice], []))
        case ast.Compare():
            yield from other_comparisons(node)
            for entry in ("_[0]", "_[1]"):  # compare by one entry of each side
                left, *others = (filled(parsed(entry), side) for side in [node.left, *node.comparators])
                yield 4, VALUE, changed(node, left=left, comparators=others)
        case ast.Attribute(owner, name, ast.Load()):
            yield from ((1, VALUE, changed(node, attr=other)) for other in OTHER_NAMES.get(name, []))
            if name not in MEMBERS:
                yield from (
                    (2, VALUE, changed(node, attr=other)) for other in get_close_matches(name, MEMBERS, 2, 0.75)
                )
            if library := dict(math="__np__", random="__np__.random").get(getattr(owner, "id", "")):
                yield 1, VALUE, changed(node, value=filled(parsed(library), node))
            if name in ("T", "size"):
                yield 1, SHAPE, owner if name == "T" else filled(parsed("len(_)"), owner)
        case ast.Slice():
            yield from ((2, SHAPE, changed(node, **{end: None})) for end in node._fields if getattr(node, end))
        case ast.IfExp(_, body, otherwise):
            yield from ((1, VALUE, body), (1, VALUE, otherwise))
        case ast.List(items, ast.Load()) | ast.Tuple(items, _):
            yield from ((2, VALUE, changed(node, elts=each)) for each in shorter_or_swapped(items))
            if len(items) == 1 and not isinstance(items[0], ast.Starred):
                yield 3, SHAPE, items[0]
        case ast.Call():
            yield from call_variations(node, names)


def other_comparisons(node: ast.Compare) -> Iterator[Option]:
    for k, kind in enumerate(map(type, node.ops)):
        for other in next(group for group in COMPARISONS if kind in group):
            if other is not kind:
                rank = 1 if other in OPERATORS.get(kind, []) else 2
                yield rank, SHAPE, changed(node, ops=[*node.ops[:k], other(), *node.ops[k + 1 :]])


def spellings(name: str, names: Names) -> list[str]:
    """Return the known names that this one may be a misspelling of."""
    known = {each.lower(): each for each in [*COMMON_NAMES, *sorted(names.called), *names.first_set] if each != name}
    return [known[each] for each in get_close_matches(name.lower(), known, 2, 0.7)]


def call_variations(node: ast.Call, names: Names) -> Iterator[Option]:
    yield from ((1, SHAPE, each) for each in node.args[:2] if not isinstance(each, ast.Starred))
    if isinstance(node.func, ast.Attribute) and ast.unparse(node.func.value) not in ("np", "pd", "np.random"):
        yield 1, SHAPE, node.func.value
    if len(node.args) == 1 and not isinstance(node.func, ast.Attribute):  # as in 2(a + b)
        yield 5, VALUE, at(node, ast.BinOp(node.func, ast.Mult(), node.args[0]))
    if len(node.args) == 1 and isinstance(node.args[0], ast.Constant):
        yield 3, VALUE, changed(node, args=[])
    match node.args:
        case [ast.Call(ast.Name() as function, [_]) as inner] if isinstance(node.func, ast.Name):  # len(range(v))
            yield 3, VALUE, changed(node, func=function, args=[changed(inner, func=node.func)])
    if len(node.args) > 1:
        yield from ((2, SHAPE, changed(node, args=each)) for each in shorter_or_swapped(node.args))
        yield 3, SHAPE, changed(node, args=[at(node, ast.List(node.args, ast.Load()))])
    for keyword in node.keywords:
        yield 1, SHAPE, changed(node, keywords=[each for each in node.keywords if each is not keyword])
    if isinstance(node.func, ast.Attribute):
        for rank, kind, name, value in KEYWORDS:
            if name not in [each.arg for each in node.keywords]:
                extra = at(node, ast.keyword(name, filled(parsed(value), node)))
                yield rank, kind, changed(node, keywords=[*node.keywords, extra])
    elif getattr(node.func, "id", "") not in vars(builtins):
        for name in names.set_by(node):
            yield 4, SHAPE, changed(node, args=[*node.args, at(node, ast.Name(name, ast.Load()))])


def additions(node: ast.expr, parent: ast.AST, field: str, names: Names) -> Iterator[Option]:
    """Edits that wrap the expression in more, or put something else in its place."""
    is_stored = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    if is_stored or field == "func" or isinstance(parent, ast.Attribute | ast.Expr):
        return
    for rank, kind, template, *name in templates_for(node, parent, field, names):
        yield rank, kind, partial(filled, parsed(template), node, *name)
    if isinstance(node, ast.Name) and isinstance(getattr(parent, "func", None), ast.Name):
        yield 4, SHAPE, at(node, ast.Starred(node, ast.Load()))


def templates_for(node: ast.expr, parent: ast.AST, field: str, names: Names) -> list[tuple[Any, ...]]:
    """Each is a rank, a kind and a template, and then the variable if the template has a NAME."""
    callee = getattr(parent, "func", None)
    is_number = isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript | ast.Attribute)
    is_whole = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.Yield | ast.List | ast.Tuple)
    is_index = field in ("slice", "lower", "upper", "right")
    is_count = is_index or isinstance(callee, ast.Name) or isinstance(parent, ast.Tuple | ast.Assign)
    templates: list[tuple[Any, ...]] = []
    if is_number and (is_whole or isinstance(callee, ast.Attribute) and isinstance(node, ast.BinOp)):
        # A product is likelier to have lost a factor.
        is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div)
        templates += [(rank if is_product else rank + 1, kind, text) for rank, kind, text in ARITHMETIC]
    if is_number and is_count:
        templates += COUNTS
    if isinstance(parent, ast.Return):
        templates += RESHAPES
    if isinstance(node, ast.Name) or is_whole and not isinstance(node, ast.Constant | ast.BinOp):
        templates += COPIES
    if field == "iter" and isinstance(node, ast.Name):
        templates += [(4, SHAPE, "_()"), (4, SHAPE, "range(_)"), (4, SHAPE, "range(len(_))")]
    if isinstance(node, ast.Name | ast.Subscript) and isinstance(getattr(parent, "op", None), ast.Add):
        templates += [(5, SHAPE, "[_]")] * (field in ("value", "right"))
    if isinstance(node, ast.Name | ast.Subscript) and isinstance(parent, ast.Compare):
        templates += [(4, VALUE, "_[0]"), (4, VALUE, "_[1]")]
    if field == "test":
        templates.append((2, VALUE, "not _"))
    if isinstance(parent, ast.Assign) and is_number:
        templates += [(4, VALUE, "0"), (5, VALUE, "__np__.sin(_)")]
    if isinstance(parent, ast.Assign) and isinstance(node, ast.Name):
        templates.append((5, SHAPE, "[_]"))
    for name in names.set_by(node):
        if is_number and is_whole:
            templates += [(5 if name in names.parameters else 7, VALUE, f"_ {op} NAME", name) for op in "*/-+"]
        if isinstance(node, ast.Constant) or (isinstance(node, ast.Call) and isinstance(parent, ast.Assign)):
            templates.append((4, VALUE, "NAME", name))
        if isinstance(node, ast.BinOp) and callee and name not in names.parameters:
            templates.append((4, VALUE, "NAME", name))
        if field == "upper":
            templates.append((4, SHAPE, "NAME + _", name))
        if isinstance(node, ast.Name) and node.id in names.parameters and isinstance(parent, ast.BinOp):
            templates.append((7, SHAPE, "_(NAME)", name))
    for name in names.parameters:
        if isinstance(node, ast.Constant | ast.Name) and (is_count or isinstance(parent, ast.Return)):
            templates.append((5, SHAPE, "len(NAME)", name))
        if is_number and isinstance(parent, ast.Return | ast.Assign):
            templates += [
                (4, VALUE, "_ / len(NAME)", name),
                (6 if isinstance(parent, ast.Assign) else 4, VALUE, "NAME[_]", name),
            ]
        if isinstance(node, ast.List) and not node.elts:
            templates.append((2, SHAPE, "[NAME]", name))
    return templates


def shorter_or_swapped(items: list[Any]) -> Iterator[list[Any]]:
    for k in range(len(items)):
        yield items[:k] + items[k + 1 :]
        if k:
            yield [*items[: k - 1], items[k], items[k - 1], *items[k + 1 :]]
