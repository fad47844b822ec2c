"""Keeps an answer that still holds its `...` from passing a master's test, as `x != 0` would let it."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import islice

from gdkit.judging.cases import Case
from gdkit.judging.checks import Check
from gdkit.judging.questions import Question, Trial
from gdkit.judging.verdicts import MakeTrial
from gdkit.running.cell_tests import names_read_by
from gdkit.running.cells import statements_in
from gdkit.running.outcomes import Error, Outcome
from gdkit.running.statements import Statement

STILL_BLANK = "StillBlank"  # a kind of error


def is_untouched(question: Question, above: Sequence[Statement]) -> bool:
    """Say whether the code above a check is, since the check before, just as it was handed out."""
    handed_out = statements_of(question.facts.handed_out)
    backwards = (statement.meaning for statement in reversed(above) if not is_a_check(statement))
    last = list(islice(backwards, len(handed_out)))
    return bool(handed_out) and last == [statement.meaning for statement in reversed(handed_out)]


def failing_blanks(
    make_trial: MakeTrial, question: Question, above: Sequence[Statement], setters: Mapping[str, Sequence[Statement]]
) -> MakeTrial:
    """Fail each test that reads a blank answer."""
    if not question.convention.runs_tests:
        return make_trial
    handed_out = statements_of(question.facts.handed_out)
    # A stub such as `a, b = ...` raises, and so sets nothing.
    blanks = {name for name in question.answer_names if is_blank(name, setters.get(name, above), handed_out)}

    def trial(check: Check, case: Case, outcome: Outcome) -> Trial:
        if read := blanks & names_read_by(case.arguments["test"]):
            outcome = Outcome(error=Error(STILL_BLANK, f"`{min(read)}` is not answered yet."))
        return make_trial(check, case, outcome)

    return trial


def is_of_a_blank(trial: Trial) -> bool:
    return trial.outcome.error is not None and trial.outcome.error.kind == STILL_BLANK


@cache
def statements_of(cells: tuple[str, ...]) -> list[Statement]:
    return [statement for statement in statements_in(("", cell) for cell in cells) if not is_a_check(statement)]


def is_a_check(statement: Statement) -> bool:
    return "grader" in statement.reads


def is_blank(name: str, setters: Sequence[Statement], handed_out: list[Statement]) -> bool:
    """Say whether the name was last set by a stub, or by starter code that has a `...` to replace."""
    for setter in reversed(setters):
        if name in setter.sets:
            is_starter_code = any(setter.meaning == each.meaning for each in handed_out)
            return setter.is_stub or (is_starter_code and setter.holds_dots)
    return False
