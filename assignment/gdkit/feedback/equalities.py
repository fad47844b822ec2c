"""Reads what a master's test asks: which of its values come from the answer, and what it requires them to equal."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from gdkit.feedback.mending.trees import names_under
from gdkit.running.statements import set_by

SAYS_EQUAL = ("equal", "equals", "close")  # the ends of such names as `array_equal`, `isclose` and `assert_allclose`
OF_FORM = {"len", "type", "isinstance", "callable", "shape", "size", "ndim", "dtype", "dtypes"}
OF_FORM |= {"columns", "labels", "keys", "num_rows", "num_columns"}


@dataclass(frozen=True)
class Equality:
    yours: ast.expr
    due: ast.expr


@cache
def names_from_the_answer(code: str, answer: tuple[str, ...]) -> frozenset[str]:
    """Return the answer's names, and those that the test makes from them."""
    names = set(answer)
    for node in sorted(ast.walk(ast.parse(code)), key=lambda node: getattr(node, "lineno", 0)):
        if isinstance(node, ast.Assign | ast.AugAssign) and names & names_under(node.value):
            names |= set_by(node)
        elif isinstance(node, ast.For) and names & names_under(node.iter):
            names |= names_under(node.target)
    return frozenset(names)


@cache
def equalities_in(code: str, answer: tuple[str, ...]) -> list[Equality]:
    """Return what must be equal for the test to pass, where just one of the two comes from the answer."""
    own = names_from_the_answer(code, answer)
    found = []
    for node in ast.walk(ast.parse(code)):
        asked = node.test if isinstance(node, ast.Assert) else node.value if isinstance(node, ast.Expr) else None
        for sides in pairs_in([asked] if asked else []):
            yours = [side for side in sides if own & names_under(side)]
            if len(yours) == 1:
                found.append(Equality(yours[0], sides[1] if yours[0] is sides[0] else sides[0]))
    return found


def pairs_in(required: Iterable[ast.expr]) -> Iterator[tuple[ast.expr, ast.expr]]:
    for node in required:
        match node:
            case ast.BoolOp(ast.And(), parts) | ast.Call(
                ast.Name("all" | "bool") | ast.Attribute(attr="all"), [_] as parts
            ):
                yield from pairs_in(parts)
            case ast.Call(ast.Attribute(inner, "all"), []) | ast.ListComp(inner) | ast.GeneratorExp(inner):
                yield from pairs_in([inner])
            case ast.Compare(left, [ast.Eq()], [right]):
                yield left, right
            case ast.Compare(
                ast.Call(_, [ast.BinOp(left, ast.Sub(), right)]), [ast.Lt() | ast.LtE()]
            ):  # abs(a - b) < c
                yield left, right
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [left, right, *_]) if name.endswith(SAYS_EQUAL):
                yield left, right
            case ast.Call(ast.Attribute(left, "equals"), [right]):
                yield left, right


def is_of_form(node: ast.expr) -> bool:
    """Say whether it looks only at a type, a size or some labels, as `len(rows)` does."""
    words = names_under(node) | {part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute)}
    return not OF_FORM.isdisjoint(words)
