"""Lists the edits to statements: moving one within its block, or putting another in its place."""

import ast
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
    is_bare_constant,
    name_of,
    other_operators,
)

Body = list[ast.stmt]
# A rank, what the edit is good for, the statement to point at unless it is a new one, and the block that is left.
Rearrangement = tuple[int, str, ast.stmt | None, Body]


def rearrangements(block: Body, parent: ast.AST, names: Names) -> Iterator[Rearrangement]:
    """Yield each way to move one statement of the block, or to add the `return` that a function lacks."""
    for position, node in enumerate(block):
        if is_bare_constant(node):
            continue
        before = block[:position]
        after = block[position + 1 :]
        if after:  # swap it with the next
            yield 3, VALUE, node, [*before, after[0], node, *after[1:]]
        if isinstance(node, ast.For | ast.While | ast.If):
            yield from moves_out_of(node, before, after)
            yield from moves_into(node, before, after)

    last = block[-1]
    if isinstance(parent, ast.FunctionDef) and not isinstance(last, ast.Return):
        for name in reversed(names.values):
            value = at(last, ast.Name(name, ast.Load()))
            yield 3, SHAPE, None, [*block, at(last, ast.Return(value))]


def moves_out_of(node: ast.For | ast.While | ast.If, before: Body, after: Body) -> Iterator[Rearrangement]:
    """Yield each move of a statement out of a loop or branch. Its last goes below it, and any other above it."""
    if len(node.body) < 2:
        return
    for inner in node.body:
        rest = changed(node, body=without(inner, node.body))
        if inner is node.body[-1]:
            yield 2, SHAPE, inner, [*before, rest, inner, *after]
        else:
            yield 3, SHAPE, inner, [*before, inner, rest, *after]


def moves_into(node: ast.For | ast.While | ast.If, before: Body, after: Body) -> Iterator[Rearrangement]:
    """Yield each move of a statement into a loop or branch. The next goes to its end, and an earlier one to its top."""
    if after:
        following = after[0]
        grown = changed(node, body=[*node.body, following])
        yield 2, SHAPE, following, [*before, grown, *after[1:]]
    for earlier in before:
        grown = changed(node, body=[earlier, *node.body])
        yield 3, VALUE, earlier, [*without(earlier, before), grown, *after]


def without(node: ast.stmt, block: Body) -> Body:
    return [other for other in block if other is not node]


def replacements(node: ast.stmt, names: Names) -> Iterator[Option]:
    """Yield what could stand in the statement's place."""
    if is_bare_constant(node):
        return
    if not isinstance(node, ast.FunctionDef):  # leave it out
        rank = 3 if isinstance(node, ast.Return) else 1
        yield rank, SIDE_EFFECT, at(node, ast.Pass())

    match node:
        case ast.AugAssign():
            yield from update_replacements(node)
        case ast.Assign([ast.Name() | ast.Subscript() as target]):
            yield from assignment_replacements(node, target, names)
        case ast.Expr(ast.Call() as call):
            yield from call_replacements(node, call, names)
        case ast.Expr(ast.Attribute() as method):  # call it
            call = at(node, ast.Call(method, [], []))
            yield 1, VALUE, at(node, ast.Expr(call))
        case ast.Expr(ast.BinOp() | ast.Name() as value):
            yield 2, SHAPE, at(node, ast.Return(value))
        case ast.Return(None | ast.Constant(None)):
            for text in ["0", *names.values]:
                yield 4, VALUE, at(node, ast.Return(from_template(text, node)))
        case ast.Return(ast.expr() as value):
            yielded = at(node, ast.Yield(value))
            yield 4, SHAPE, at(node, ast.Expr(yielded))
        case ast.Break():
            yield 2, VALUE, at(node, ast.Continue())
        case ast.Continue():
            yield 2, VALUE, at(node, ast.Break())
        case ast.If():  # always take the same branch
            for truth in (True, False):
                yield 2, VALUE, changed(node, test=at(node, ast.Constant(truth)))

    yield from on_a_copy(node, names)


def update_replacements(node: ast.AugAssign) -> Iterator[Option]:
    """Yield what could stand for `a += b`: `a -= b` and the like, `a = a + b`, and `a = b`."""
    for operator in other_operators(node.op):
        yield 1, VALUE, changed(node, op=operator())
    old_value = changed(node.target, ctx=ast.Load())
    new_value = at(node, ast.BinOp(old_value, node.op, node.value))
    yield 1, SIDE_EFFECT, at(node, ast.Assign([node.target], new_value))
    rank = 3 if isinstance(node.value, ast.Constant) else 1
    yield rank, SIDE_EFFECT, at(node, ast.Assign([node.target], node.value))


def assignment_replacements(node: ast.Assign, target: ast.Name | ast.Subscript, names: Names) -> Iterator[Option]:
    """Yield what could stand for `a = b`: `a += b`, `a -= b`, `b` alone if it is a call, and `c = b`."""
    for operator in (ast.Add, ast.Sub):
        yield 3, VALUE, at(node, ast.AugAssign(target, operator(), node.value))
    if isinstance(node.value, ast.Call):
        yield 3, VALUE, at(node, ast.Expr(node.value))
    if isinstance(target, ast.Name):
        for name in names.values_at(node.value):
            yield 6, VALUE, changed(node, targets=[changed(target, id=name)])


def call_replacements(node: ast.Expr, call: ast.Call, names: Names) -> Iterator[Option]:
    """Yield what could stand for a call whose result is thrown away: keeping that result, or returning it."""
    owner = getattr(call.func, "value", None)  # the `a` of `a.f()`, or of `a[0]()`
    for subject in [owner, *call.args[:1]]:
        if name_of(subject) in names.values:
            yield 2, VALUE, at(node, ast.Assign([changed(subject, ctx=ast.Store())], call))
    yield 3, SHAPE, at(node, ast.Return(call))
    if call.args and name_of(call.func) == "print":
        yield 2, SHAPE, at(node, ast.Return(call.args[-1]))


def on_a_copy(node: ast.stmt, names: Names) -> Iterator[Option]:
    """Yield the statement with `a = a.copy()` before it, for each argument that it may change."""
    may_change: ast.AST
    if isinstance(node, ast.Assign):
        may_change = node.targets[0]
    elif isinstance(node, ast.AugAssign):
        may_change = node.target
    elif isinstance(node, ast.Expr):
        may_change = node
    else:
        return
    for part in ast.walk(may_change):
        if name_of(part) in names.parameters:
            copy = from_template("_.copy()", changed(part, ctx=ast.Load()))
            copying = at(node, ast.Assign([changed(part, ctx=ast.Store())], copy))
            always = at(node, ast.Constant(True))  # `if True:` makes one statement of the two
            yield 5, SIDE_EFFECT, at(node, ast.If(always, [copying, node], []))
