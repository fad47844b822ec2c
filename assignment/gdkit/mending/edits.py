"""Small edits to a syntax tree. They know nothing of any question."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

LOOPS = (ast.For, ast.While)
SHOWING = ("print", "display")
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add, ast.Pow, ast.MatMult],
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
MIXED_UP = [
    group.split()
    for group in (
        "sum mean|median mean|min max|argmin argmax|idxmin idxmax|sin cos|zeros ones|zeros_like ones_like|floor ceil",
        "empty zeros|asarray array|append extend|vstack hstack column_stack array|int float|float32 float64",
        "sqrt square abs|choice permutation|shuffle permutation|sort_index sort_values|split array_split|shape size",
    )
    for group in group.split("|")
]

# What each kind of edit is good for, so that the search can try the fitting ones first.
VALUE, SHAPE, SIDE_EFFECT = "value", "shape", "side effect"
# `_` is the expression as it stands. The lower the number, the sooner it is tried.
WRAPPERS = [
    (3, VALUE, "-_"),
    (3, VALUE, "2 * _"),
    (4, VALUE, "_ / 2"),
    (4, VALUE, "_ ** 2"),
    (4, SHAPE, "_ + 1"),
    (4, SHAPE, "_ - 1"),
    (5, SHAPE, "__np__.mean(_)"),
    (6, SHAPE, "__np__.sum(_)"),
]
COPIES = [(2, SIDE_EFFECT, "__np__.array(_, dtype=float)"), (3, SIDE_EFFECT, "_.copy()"), (3, SIDE_EFFECT, "list(_)")]
RESHAPES = [(3, SHAPE, text) for text in ("_[0]", "__np__.transpose(_)", "__np__.ravel(_)", "_[:-1]", "_[1:]")]
KEYWORDS = [(SIDE_EFFECT, "dtype", ast.Name("float", ast.Load())), (SHAPE, "axis", ast.Constant(0))]
KEYWORDS += [
    (SHAPE, "axis", ast.Constant(1)),
    (SHAPE, "drop", ast.Constant(True)),
    (VALUE, "replace", ast.Constant(False)),
]
TEMPLATES = {text: ast.parse(text, mode="eval").body for *_, text in WRAPPERS + COPIES + RESHAPES}


@dataclass(eq=False, slots=True)
class Edit:
    """Puts `new` in the place of `holder[key]`. A holder is a list, or the fields of a node."""

    rank: int
    kind: str
    line: int
    holder: Any
    key: Any
    new: Any

    def swap(self) -> None:
        """Makes the edit, or takes it back."""
        self.holder[self.key], self.new = self.new, self.holder[self.key]


def changed(node: Any, **fields: Any) -> Any:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def at(where: ast.AST, node: Any) -> Any:
    vars(node).update(lineno=where.lineno, col_offset=0)  # type: ignore[attr-defined]
    return node


def filled(template: Any, node: ast.expr) -> Any:
    if isinstance(template, list):
        return [filled(each, node) for each in template]
    if isinstance(template, ast.Name) and template.id == "_":
        return node
    if not isinstance(template, ast.expr | ast.keyword):
        return template
    return at(node, type(template)(*(filled(getattr(template, name, None), node) for name in template._fields)))


def edits_of(root: ast.stmt) -> list[Edit]:
    variables = [each.arg for each in ast.walk(root) if isinstance(each, ast.arg)]
    variables += [each.id for each in ast.walk(root) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]
    editor = Editor(root, list(dict.fromkeys(variables)))
    return list(editor.below(root))


class Editor:
    def __init__(self, root: ast.stmt, variables: list[str]) -> None:
        self.variables = variables
        self.parameters = [each.arg for each in ast.walk(root) if isinstance(each, ast.arg)]
        self.called = {
            each.func.id for each in ast.walk(root) if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)
        }

    def below(self, parent: ast.AST) -> Iterator[Edit]:
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                for rank, kind, statement, block in self.blocks(value, parent):
                    yield Edit(rank, kind, statement.lineno, vars(parent), field, block or [at(statement, ast.Pass())])
            places = [(value, k) for k in range(len(value))] if isinstance(value, list) else [(vars(parent), field)]
            for holder, key in places:
                node = holder[key]
                if not isinstance(node, ast.AST) or is_beside_the_point(node):
                    continue
                if isinstance(node, ast.expr):
                    for rank, kind, new in self.expressions(node, parent, field):
                        yield Edit(rank, kind, node.lineno, holder, key, new)
                yield from self.below(node)

    def expressions(self, node: ast.expr, parent: ast.AST, field: str) -> Iterator[tuple[int, str, Any]]:
        yield from self.variations(node)
        is_number = (
            isinstance(node, ast.Name)
            and node.id in self.variables
            or isinstance(node, ast.BinOp | ast.Call | ast.Subscript | ast.Attribute)
        )
        is_named_only = field == "func" or isinstance(parent, ast.Attribute | ast.Expr)
        if is_named_only or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return
        is_whole = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.Yield | ast.List | ast.Tuple)
        is_argument = isinstance(parent, ast.Call) or field in ("slice", "lower", "upper", "comparators", "iter")
        wrappers = WRAPPERS * (is_number and (is_whole or is_argument or isinstance(node, ast.BinOp)))
        wrappers += (
            COPIES * (is_whole or is_argument or isinstance(node, ast.Name)) * (not isinstance(node, ast.Constant))
        )
        wrappers += RESHAPES * isinstance(parent, ast.Return)
        for rank, kind, text in wrappers:
            yield rank, kind, filled(TEMPLATES[text], node)
        if field == "test":
            yield 2, VALUE, at(node, ast.UnaryOp(ast.Not(), node))
        if isinstance(node, ast.Name) and isinstance(parent, ast.Call) and node.id in self.variables:
            yield 3, SHAPE, at(node, ast.Starred(node, ast.Load()))
        for name in self.variables:
            other = at(node, ast.Name(name, ast.Load()))
            if is_number and is_whole or is_argument and isinstance(node, ast.BinOp):
                yield from ((6, VALUE, at(node, ast.BinOp(node, op(), other))) for op in (ast.Mult, ast.Div))
                yield from ((7, VALUE, at(node, ast.BinOp(node, op(), other))) for op in (ast.Add, ast.Sub))
            if isinstance(node, ast.Name) and node.id in self.parameters and isinstance(parent, ast.BinOp):
                yield 6, SHAPE, at(node, ast.Call(node, [other], []))
            if isinstance(node, ast.Constant) and name not in self.called:
                yield 5, VALUE, other
            if name in self.parameters and name not in self.called:
                length = at(node, ast.Call(at(node, ast.Name("len", ast.Load())), [other], []))
                if isinstance(node, ast.Constant):
                    yield 5, SHAPE, length
                if is_number and is_whole:
                    yield 5, VALUE, at(node, ast.BinOp(node, ast.Div(), length))
                if is_number and isinstance(parent, ast.Return):
                    yield 5, VALUE, at(node, ast.Subscript(other, node, ast.Load()))
                if isinstance(node, ast.List) and not node.elts:
                    yield 2, SHAPE, changed(node, elts=[other])

    def variations(self, node: ast.expr) -> Iterator[tuple[int, str, Any]]:
        """Edits that leave the code no longer. They come first, as a longer one may only cancel a mistake elsewhere."""
        match node:
            case ast.BinOp(left, op, right):
                yield from ((1, VALUE, changed(node, op=other())) for other in OPERATORS.get(type(op), []))
                yield from ((1, SHAPE, left), (1, SHAPE, right))
                if not isinstance(op, ast.Add | ast.Mult):
                    yield 1, VALUE, changed(node, left=right, right=left)
                if isinstance(left, ast.BinOp):  # move the brackets
                    yield 3, VALUE, changed(left, right=changed(node, left=left.right))
                if isinstance(right, ast.BinOp):
                    yield 3, VALUE, changed(right, left=changed(node, right=right.left))
                if isinstance(left, ast.Call) and left.args:
                    yield 3, VALUE, changed(left, args=[changed(node, left=left.args[0]), *left.args[1:]])
            case ast.BoolOp(op, values):
                yield 1, VALUE, changed(node, op=OPERATORS[type(op)][0]())
                yield from ((1, VALUE, each) for each in values)
            case ast.UnaryOp(_, operand):
                yield 0, VALUE, operand
            case ast.Compare(_, [op]):
                yield from ((1, SHAPE, changed(node, ops=[other()])) for other in OPERATORS.get(type(op), []))
            case ast.Constant(bool(value)):
                yield 1, VALUE, changed(node, value=not value)
            case ast.Constant(int(value) | float(value)):
                others = dict.fromkeys(
                    [value + 1, value - 1, 0, 1, 2, 0.0, float("inf")] + [float(value)] * (type(value) is int)
                )
                yield from ((2, SHAPE, changed(node, value=other)) for other in others if other != value)
            case ast.Name(name, ast.Load()) if name in self.variables:
                others = [
                    each for each in self.variables if each != name and (each in self.called) == (name in self.called)
                ]
                yield from ((2 + 2 * (len(others) > 8), VALUE, changed(node, id=other)) for other in others)
            case ast.Name(name, ast.Load()):
                yield from ((1, VALUE, changed(node, id=other)) for other in mixed_up_with(name))
                yield from (
                    (5, VALUE, changed(node, id=other))
                    for other in self.variables * (name not in ("np", "pd") and name not in self.called)
                )
                if name in self.called:
                    yield 4, VALUE, at(node, ast.Attribute(at(node, ast.Name("__np__", ast.Load())), name, ast.Load()))
            case ast.Attribute(owner, name, ast.Load()):
                yield from ((1, VALUE, changed(node, attr=other)) for other in mixed_up_with(name))
                if isinstance(owner, ast.Name) and owner.id in ("math", "random"):
                    library = "__np__" if owner.id == "math" else "__random__"
                    yield 1, VALUE, changed(node, value=changed(owner, id=library))
                if name == "T":
                    yield 0, SHAPE, owner
            case ast.Subscript(value, _, ast.Load()):
                yield 1, SHAPE, value
            case ast.Slice():
                yield from ((2, SHAPE, changed(node, **{end: None})) for end in node._fields if getattr(node, end))
            case ast.IfExp(_, body, otherwise):
                yield from ((1, VALUE, body), (1, VALUE, otherwise))
            case ast.List(items, ast.Load()) | ast.Tuple(items, _) if items:
                yield from ((2, VALUE, changed(node, elts=each)) for each in rearranged(items))
            case ast.Starred(value, ast.Load()):
                yield 1, SHAPE, value
            case ast.Call(function, arguments, keywords):
                yield from ((1, SHAPE, each) for each in arguments[:2] if not isinstance(each, ast.Starred))
                if isinstance(function, ast.Attribute) and not (
                    isinstance(function.value, ast.Name) and function.value.id not in self.variables
                ):
                    yield 1, SHAPE, function.value
                yield from ((2, SHAPE, changed(node, args=each)) for each in rearranged(arguments))
                for keyword in keywords:
                    yield 1, SHAPE, changed(node, keywords=[each for each in keywords if each is not keyword])
                for kind, name, value in KEYWORDS * isinstance(function, ast.Attribute):
                    if name not in [each.arg for each in keywords]:
                        extra = at(node, ast.keyword(name, at(node, copy.copy(value))))
                        yield 4 + 2 * (name in ("drop", "replace")), kind, changed(node, keywords=[*keywords, extra])

    def blocks(self, block: list[Any], parent: ast.AST) -> Iterator[tuple[int, str, ast.stmt, list[Any]]]:
        """Each edit's rank and kind, the statement to point at, and the block that it leaves."""
        for k, node in enumerate(block):
            before, after = block[:k], block[k + 1 :]
            if is_beside_the_point(node) and not isinstance(node, ast.Raise | ast.Assert):
                continue
            for rank, kind, new in self.statements(node):
                yield rank, kind, node, [*before, *new, *after]
            if after:
                yield 3, VALUE, node, [*before, after[0], node, *after[1:]]
            if isinstance(node, (*LOOPS, ast.If)):
                first, last = node.body[0], node.body[-1]
                if len(node.body) > 1:
                    yield 2, SHAPE, last, [*before, changed(node, body=node.body[:-1]), last, *after]
                    for inner in node.body[:-1]:
                        rest = [each for each in node.body if each is not inner]
                        yield 3, VALUE, inner, [*before, inner, changed(node, body=rest), *after]
                if after:
                    yield 2, SHAPE, after[0], [*before, changed(node, body=[*node.body, after[0]]), *after[1:]]
                for outer in before * isinstance(node, LOOPS):
                    rest = [each for each in before if each is not outer]
                    yield 3, VALUE, outer, [*rest, changed(node, body=[outer, *node.body]), *after]
                if isinstance(node, LOOPS) and isinstance(first, ast.Return):
                    yield 6, SHAPE, first, [*before, first, *after]
        if isinstance(parent, ast.FunctionDef) and not isinstance(block[-1], ast.Return):
            for name in reversed(self.variables):
                yield (
                    2,
                    SHAPE,
                    block[-1],
                    [*block, at(block[-1], ast.Return(at(block[-1], ast.Name(name, ast.Load()))))],
                )

    def statements(self, node: ast.stmt) -> Iterator[tuple[int, str, list[Any]]]:
        """What could stand in the statement's place."""
        if not isinstance(node, ast.Return | ast.FunctionDef):
            yield 1, SIDE_EFFECT, []
        match node:
            case ast.AugAssign(target, op, value):
                yield from ((1, VALUE, [changed(node, op=other())]) for other in OPERATORS.get(type(op), []))
                whole = at(node, ast.BinOp(changed(target, ctx=ast.Load()), op, value))
                yield from ((1, SIDE_EFFECT, [at(node, ast.Assign([target], each))]) for each in (whole, value))
            case ast.Assign([ast.Name() | ast.Subscript() as target], value):
                yield from ((3, VALUE, [at(node, ast.AugAssign(target, op(), value))]) for op in (ast.Add, ast.Sub))
                if isinstance(value, ast.Call):
                    yield 3, VALUE, [at(node, ast.Expr(value))]
                for name in self.variables * isinstance(target, ast.Name):
                    yield 6, VALUE, [changed(node, targets=[changed(target, id=name)])]
            case ast.Expr(ast.Call(function, arguments) as call):
                for each in [getattr(function, "value", None), *arguments[:1]]:
                    if isinstance(each, ast.Name) and each.id in self.variables:
                        yield 2, VALUE, [at(node, ast.Assign([changed(each, ctx=ast.Store())], call))]
            case ast.Return(value) if value:
                yield 4, SHAPE, [at(node, ast.Expr(at(node, ast.Yield(value))))]
            case ast.If(_, body, otherwise):
                yield from ((2, VALUE, body), (2, VALUE, otherwise))
        if isinstance(node, ast.Expr) and not isinstance(node.value, ast.Yield):
            yield 2, SHAPE, [at(node, ast.Return(node.value))]


def is_beside_the_point(node: ast.AST) -> bool:
    """Text and printing, in which no edit can change a result."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Constant(str() | None) | ast.JoinedStr() | ast.Raise() | ast.Assert():
            return True
        case ast.Expr(ast.Call(ast.Name(name))):
            return name in SHOWING
    return False


def mixed_up_with(name: str) -> list[str]:
    return [other for group in MIXED_UP if name in group for other in group if other != name]


def rearranged(items: list[Any]) -> Iterator[list[Any]]:
    for k in range(len(items)):
        yield items[:k] + items[k + 1 :]
        if k:
            yield [*items[: k - 1], items[k], items[k - 1], *items[k + 1 :]]
