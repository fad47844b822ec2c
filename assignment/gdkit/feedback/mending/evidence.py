"""Says whether a question's tests are enough to tell a mend from an edit that only happens to fit them."""

import ast
from collections.abc import Sequence

import numpy as np

from gdkit.feedback.equalities import equalities_in, is_of_form
from gdkit.judging.cases import Case
from gdkit.judging.checks import Check
from gdkit.judging.questions import Question

ENOUGH = 1
OF_FORM = 0.5
ONE_ROUND_RESULT = 0.5  # of a function, which many an edit would give on that one input
ROUND_DIGITS = 3


def has_enough_evidence(question: Question, cases: list[tuple[Check, Case]]) -> bool:
    if not question.convention.runs_tests:
        return any(check.hidden for check, _ in cases)  # a value file's public check sees only its kind
    return sum(weight_of(case, question) for _, case in cases) >= ENOUGH


def weight_of(case: Case, question: Question) -> float:
    code = case.arguments["test"].code
    tree = ast.parse(code)
    exact = 1 if question.facts.is_a_value or has_a_loop(tree) else ONE_ROUND_RESULT
    weight: float = bool(case.printed)
    for equality in equalities_in(code, question.own_names):
        numbers = [node.value for node in ast.walk(equality.due) if isinstance(node, ast.Constant)]
        weight += OF_FORM if is_of_form(equality.yours) else max(exact, is_hard_to_hit(numbers))
    weight += OF_FORM * any(map(is_a_fine_bound, ast.walk(tree)))
    match tree.body:
        case [*_, ast.Expr(last)] if case.expected is not None and not isinstance(case.expected, bool):
            results = np.ravel(case.expected).tolist() if case.is_numeric else [case.expected]
            weight += OF_FORM if is_of_form(last) else max(exact, is_hard_to_hit(results))
    return weight


def is_a_fine_bound(node: ast.AST) -> bool:
    """Recognise `loss < 2917.87`, unlike `0 <= share <= 1`."""
    match node:
        case ast.Compare(_, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [ast.Constant(bound)]):
            return is_hard_to_hit([bound])
    return False


def has_a_loop(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in ast.walk(tree))


def is_hard_to_hit(results: Sequence[object]) -> bool:
    """Say whether these are several results, or one that is no round number, short word or truth."""
    return len(results) > 2 or any(len(str(each).replace(".", "").strip("-0")) > ROUND_DIGITS + 2 for each in results)
