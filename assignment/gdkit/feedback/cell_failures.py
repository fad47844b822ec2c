"""Writes the failures of a master's tests: what each test saw, what is sure of that, and its author's note."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gdkit.feedback.diagnosis import errors
from gdkit.feedback.diagnosis.differences import Difference, difference_between
from gdkit.feedback.equalities import equalities_in, is_of_form, names_from_the_answer
from gdkit.feedback.hints import HINTS
from gdkit.feedback.mending.trees import names_under
from gdkit.feedback.record import Failure, Row
from gdkit.feedback.rows import difference_rows, digits_for, error_rows, shortened
from gdkit.judging.blanks import is_of_a_blank
from gdkit.judging.questions import Trial
from gdkit.running.cell_tests import names_read_by
from gdkit.running.outcomes import Error
from gdkit.running.usage import Usage
from gdkit.values.glances import FUNCTION, NOTHING, SEQUENCE, TABLE, Glance, glance_at
from gdkit.values.showing import show

MOST_TESTS_SHOWN = 5
MOST_VALUES_SHOWN = 4
NO_RETURN = "`{}` gives None. Does the function `return` its result? Printing it, or only computing it, does not."


def failures_of_tests(trials: Sequence[Trial], usage: Usage) -> list[Failure]:
    """Return one for each of the first few tests that failed. A hint or a note is not said twice."""
    failures: list[Failure] = []
    failed = [trial for trial in trials if trial.wrong][:MOST_TESTS_SHOWN]
    for trial, difference in zip(failed, sure_differences(failed)):
        failure = replace(failure_of(trial, usage, difference), check=trial.check.name)
        if any(failure.hint == earlier.hint for earlier in failures):
            failure.hint = ""
        if not is_of_a_blank(trial) and all(trial.check.advice != earlier.advice for earlier in failures):
            failure.advice = trial.check.advice
        failures.append(failure)
    return failures


def sure_differences(failed: Sequence[Trial]) -> list[Difference | None]:
    """On small inputs a function's result is often a multiple by chance, so several tests must agree on that."""
    found = [no_return(trial) or next(public_differences(trial), None) for trial in failed]
    ratios = [difference.lone_ratio if difference else "" for difference in found]
    all_agree = len(ratios) > 1 and len(set(ratios)) == 1
    if all_agree or all(trial.question.facts.is_a_value for trial in failed):
        return found
    return [None if ratio else difference for difference, ratio in zip(found, ratios)]


def failure_of(trial: Trial, usage: Usage, difference: Difference | None) -> Failure:
    rows: list[Row] = [("", trial.case.arguments["test"].code)]
    error = trial.outcome.error
    if error and is_of_a_blank(trial):
        return Failure(rows, "still_blank", f"{error.message} Put your own code in place of its `...`.")
    if error and (cause := usage.unset.get(errors.missing_name(error))) and not cause.is_a_lack:
        error = cause  # which kept the name from being set
    rows += values_seen(trial)
    rows += rows_of_an_error(error, rows[0][1]) if error else rows_of_a_result(trial)
    failure = Failure([shortened(row) for row in rows])
    if error and error.kind != "AssertionError":
        clue = errors.clue_from_error(replace(trial, outcome=replace(trial.outcome, error=error)), usage, ())
        is_of_another_call = clue.label == "wrong_signature" and not error.message.startswith(
            trial.question.answer_names
        )
        if not is_of_another_call:
            failure.label, failure.hint = clue.label, clue.text(HINTS)
    if difference and not (error and error.line):
        failure.label, failure.hint = difference.label, difference.hint
    return failure


def values_seen(trial: Trial) -> list[Row]:
    """Return a row for each value from the answer that the test had in hand, and for each variable of its own."""
    test, question = trial.case.arguments["test"], trial.question
    # A test that reads none of the answer's names reads what given code has made from it.
    tested = names_read_by(test).intersection(question.own_names) or names_read_by(test)
    own = names_from_the_answer(test.code, tuple(sorted(tested)))
    compared = [ast.unparse(equality.yours) for equality in equalities_in(test.code, question.own_names)]
    telling = []
    for glance in trial.outcome.seen:
        if glance.of.isidentifier():
            is_telling = glance.of in own or glance.of not in names_read_by(test)
        else:
            is_a_mere_step = glance.text in ("True", "False") or glance.of.startswith("[")
            is_only_a_distance = any(f"{side} - " in glance.of or f" - {side}" in glance.of for side in compared)
            is_telling = bool(names_in(glance.of) & own) and not is_a_mere_step and not is_only_a_distance
        if is_telling and (glance.kind != FUNCTION or question.facts.is_a_value):
            telling.append(glance)
    kept = sorted(telling, key=lambda glance: glance.of in tested)[-MOST_VALUES_SHOWN:]  # those, and then the latest
    return [("saw", f"{glance.of} is {glance.text}") for glance in telling if glance in kept]


def names_in(expression: str) -> set[str]:
    try:
        return names_under(ast.parse(expression))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # a worker may send anything
        return set()


def rows_of_an_error(error: Error, code: str) -> list[Row]:
    lines = code.split("\n")
    says_which = len(lines) > 1 and 0 < error.line_of_the_test <= len(lines) and not error.line
    rows = [("failed", lines[error.line_of_the_test - 1].strip())] if says_which else []
    is_a_bare_assert = error.kind == "AssertionError" and not error.message and not error.line
    return rows if is_a_bare_assert and rows else rows + error_rows(error)


def rows_of_a_result(trial: Trial) -> list[Row]:
    case, value = trial.case, trial.value
    rows = []
    if trial.outcome.printed != case.printed:
        rows += [("printed", as_printed(trial.outcome.printed)), ("and not", as_printed(case.printed))]
    if wrong := trial.question.objection(trial.check, case, value):
        digits, looks_right = digits_for(value, wrong)
        rows += [("yours", show(value, digits)), ("expected", show(case.expected, digits))]
        rows += difference_rows(case, wrong, value, looks_right)
    return rows


def as_printed(text: str) -> str:
    """Put each line in quotes, so that its spaces show."""
    return "\n".join(map(repr, text.removesuffix("\n").split("\n"))) if text else "nothing"


def compared_in(trial: Trial) -> Iterator[tuple[Glance, Glance]]:
    """Yield each of the student's values that the failure shows beside the one that is due."""
    code = trial.case.arguments["test"].code
    match ast.parse(code).body:
        case [*_, ast.Expr(last)] if not trial.outcome.error and not is_of_form(last):
            yield glance_at(ast.unparse(last), trial.value), glance_at("", trial.case.expected)
    seen = {glance.of: glance for glance in trial.outcome.seen}
    for equality in equalities_in(code, trial.question.own_names):
        yours, due = seen.get(ast.unparse(equality.yours)), seen.get(ast.unparse(equality.due))
        may_be_for_each_entry = yours and due and yours.kind in (SEQUENCE, TABLE) and due.kind not in (SEQUENCE, TABLE)
        is_for_each_row = yours and due and len(yours.shape) > len(due.shape) > 0
        if yours and due and not may_be_for_each_entry and not is_for_each_row and not is_of_form(equality.yours):
            yield yours, due


def public_differences(trial: Trial) -> Iterator[Difference]:
    """Yield those that use nothing but what the test itself shows."""
    for yours, due in compared_in(trial):
        if found := difference_between(yours, due):
            yield found


def no_return(trial: Trial) -> Difference | None:
    """Detect that one of the answer's functions gave None where something else was due, or was used."""
    suspects = [yours for yours, due in compared_in(trial) if due.kind != NOTHING]
    if trial.outcome.error and "NoneType" in trial.outcome.error.message:
        suspects += trial.outcome.seen
    for glance in suspects:
        function = glance.of.partition("(")[0]
        if glance.kind == NOTHING and glance.of != function and function in trial.question.answer_names:
            hint = NO_RETURN.format(function if len(glance.of) > 50 else glance.of)
            return Difference("returns_nothing", hint, hint)
    return None


def difference_from_the_solution(
    trials: Sequence[Trial], yours: Sequence[Glance], solutions: dict[str, Glance]
) -> Difference | None:
    """Compare the names that the first failing test reads with the solution's. This draws on hidden values."""
    failed = next((trial for trial in trials if trial.wrong and not is_of_a_blank(trial)), None)
    read = names_read_by(failed.case.arguments["test"]) if failed else frozenset()
    pairs = [(glance, solutions[glance.of]) for glance in yours if glance.of in read and glance.of in solutions]
    return next(filter(None, (difference_between(*pair) for pair in pairs)), None)
