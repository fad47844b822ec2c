"""Finds the statements that make an answer in a notebook, and those that must run before them."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from gdkit.feedback.mending.trees import is_beside_the_point
from gdkit.judging.blanks import is_a_check, statements_of
from gdkit.judging.questions import Question
from gdkit.running.statements import Statement

DEFINITIONS = ast.FunctionDef | ast.ClassDef
REPLACE_A_NAME = DEFINITIONS | ast.Assign | ast.Import | ast.ImportFrom


def changed_by(node: ast.AST | None) -> Iterator[str]:
    """Yield the names that may change in place when it runs, as in `table["a"] = 0` or `rows.append(0)`."""
    if node is None or isinstance(node, DEFINITIONS | ast.Lambda) or is_beside_the_point(node):
        return
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
            yield root_of(node)
        case ast.Expr(ast.Call(ast.Attribute() as method, arguments)):
            yield root_of(method)
            if arguments and method.attr == "shuffle":  # the one common function that changes its argument
                yield root_of(arguments[0])
    for child in ast.iter_child_nodes(node):
        yield from changed_by(child)


def root_of(node: ast.expr) -> str:
    """Return the name that an expression such as `table.loc[0]` starts with, if there is one."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


@lru_cache(maxsize=5000)
def touched_by(statement: Statement) -> frozenset[str]:
    return statement.sets.union(changed_by(statement.node))


def needed_for(names: Iterable[str], statements: Sequence[Statement]) -> list[Statement]:
    """Return those of the statements that give the names their last values, going by their text."""
    always: set[str] = set()  # what functions read, which they look up whenever they are called
    while True:
        wanted, needed = {*names, "*"}, []
        for statement in reversed(statements):
            if touched_by(statement) & (wanted | always) and not is_a_check(statement):
                needed.append(statement)
                if isinstance(statement.node, REPLACE_A_NAME):
                    wanted -= statement.sets - {"*"}
                wanted |= statement.reads
        read_later = {name for each in needed if isinstance(each.node, DEFINITIONS) for name in each.reads}
        if read_later <= always:
            return needed[::-1]
        always |= read_later


def work_on(question: Question, above: Sequence[Statement], only: Iterable[str] = ()) -> list[Statement]:
    """Return the student's statements that make its answer, or `only` some of it, since another question's check."""
    names = set(only or question.own_names)
    touching = [position for position, statement in enumerate(above) if touched_by(statement) & names]
    start = touching[-1] if touching else len(above)
    while start and not is_another_check(above[start - 1], question.name):
        start -= 1
    handed_out = {statement.meaning for statement in statements_of(question.facts.handed_out)}
    needed = needed_for(names, above[start:])
    return [each for each in needed if each.node and not each.is_import and each.meaning not in handed_out]


def is_another_check(statement: Statement, name: str) -> bool:
    constants = (
        [node.value for node in statement.walk() if isinstance(node, ast.Constant)] if is_a_check(statement) else []
    )
    return bool(constants) and name not in constants


def is_typed_in(statement: Statement) -> bool:
    """Say whether it assigns constants as they are, such as `2`, `[1, 3]` or `make_array(1, 3)`."""
    if not isinstance(statement.node, ast.Assign):
        return False
    value = statement.node.value
    is_wrapped = isinstance(value, ast.Call) and ast.unparse(value.func).endswith("array")
    parts = value.args if isinstance(value, ast.Call) and is_wrapped else [value]
    works = ast.Name | ast.BinOp | ast.Call | ast.Compare | ast.Subscript
    return not any(isinstance(node, works) for part in parts for node in ast.walk(part))
