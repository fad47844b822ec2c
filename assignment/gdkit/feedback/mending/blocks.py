"""Edits to a block of statements."""

import ast
from collections.abc import Iterator
from typing import Any

from gdkit.feedback.mending.trees import OPERATORS, SHAPE, SIDE_EFFECT, VALUE, Names, at, changed, filled, parsed


def rearrangements(block: list[Any], parent: ast.AST, names: Names) -> Iterator[tuple[int, str, Any, list[Any]]]:
    """Each edit's rank and kind, the statement to point at if it is not a new one, and the block that it leaves."""
    for k, node in enumerate(block):
        before, after = block[:k], block[k + 1 :]
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue
        if after:
            yield 3, VALUE, node, [*before, after[0], node, *after[1:]]
        if not isinstance(node, ast.For | ast.While | ast.If):
            continue
        # Move a statement out of the loop or branch, or into it.
        for inner in node.body:
            rest = changed(node, body=[each for each in node.body if each is not inner])
            if rest.body and inner is node.body[-1]:
                yield 2, SHAPE, inner, [*before, rest, inner, *after]
            elif rest.body:
                yield 3, SHAPE, inner, [*before, inner, rest, *after]
        if after:
            yield 2, SHAPE, after[0], [*before, changed(node, body=[*node.body, after[0]]), *after[1:]]
        for outer in before:
            others = [each for each in before if each is not outer]
            yield 3, VALUE, outer, [*others, changed(node, body=[outer, *node.body]), *after]
    if isinstance(parent, ast.FunctionDef) and not isinstance(block[-1], ast.Return):
        for name in reversed(names.values):
            last = block[-1]
            yield 3, SHAPE, None, [*block, at(last, ast.Return(at(last, ast.Name(name, ast.Load()))))]


def replacements(node: ast.stmt, names: Names) -> Iterator[tuple[int, str, ast.stmt]]:
    """What could stand in the statement's place."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if not isinstance(node, ast.FunctionDef):
        yield 3 if isinstance(node, ast.Return) else 1, SIDE_EFFECT, at(node, ast.Pass())
    match node:
        case ast.AugAssign(target, op, value):
            yield from ((1, VALUE, changed(node, op=other())) for other in OPERATORS.get(type(op), []))
            whole = at(node, ast.BinOp(changed(target, ctx=ast.Load()), op, value))
            yield 1, SIDE_EFFECT, at(node, ast.Assign([target], whole))
            yield 3 if isinstance(value, ast.Constant) else 1, SIDE_EFFECT, at(node, ast.Assign([target], value))
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            yield from ((3, VALUE, at(node, ast.AugAssign(target, op(), value))) for op in (ast.Add, ast.Sub))
            if isinstance(value, ast.Call):
                yield 3, VALUE, at(node, ast.Expr(value))
            if isinstance(target, ast.Name):
                for name in names.set_by(value):
                    yield 6, VALUE, changed(node, targets=[changed(target, id=name)])
        case ast.Expr(ast.Call(function, arguments) as call):
            for each in [getattr(function, "value", None), *arguments[:1]]:
                if isinstance(each, ast.Name) and each.id in names.values:  # keep what the call returns
                    yield 2, VALUE, at(node, ast.Assign([changed(each, ctx=ast.Store())], call))
            yield 3, SHAPE, at(node, ast.Return(call))
            if arguments and getattr(function, "id", "") == "print":
                yield 2, SHAPE, at(node, ast.Return(arguments[-1]))
        case ast.Expr(ast.Attribute() as method):
            yield 1, VALUE, at(node, ast.Expr(at(node, ast.Call(method, [], []))))
        case ast.Return(None | ast.Constant(None)):
            yield from ((4, VALUE, at(node, ast.Return(filled(parsed(each), node)))) for each in ["0", *names.values])
        case ast.Break() | ast.Continue():
            yield 2, VALUE, at(node, ast.Continue() if isinstance(node, ast.Break) else ast.Break())
        case ast.Expr(ast.BinOp() | ast.Name() as value):
            yield 2, SHAPE, at(node, ast.Return(value))
        case ast.Return(ast.expr() as value):
            yield 4, SHAPE, at(node, ast.Expr(at(node, ast.Yield(value))))
        case ast.If():
            yield from ((2, VALUE, changed(node, test=at(node, ast.Constant(always)))) for always in (True, False))
    if isinstance(node, ast.Expr | ast.AugAssign | ast.Assign):  # work on a copy of an argument
        for each in ast.walk(node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", node)):
            if isinstance(each, ast.Name) and each.id in names.parameters:
                copy = filled(parsed("_.copy()"), changed(each, ctx=ast.Load()))
                both = [at(node, ast.Assign([changed(each, ctx=ast.Store())], copy)), node]
                yield 5, SIDE_EFFECT, at(node, ast.If(at(node, ast.Constant(True)), both, []))
