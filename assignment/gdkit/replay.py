"""Finds out whether an answer that passes here can run on the grader, which has fewer libraries and no files.

What the student has run is run again, as the grader would, in a new process and an empty folder.
"""

import ast
import re

from gdkit.calls import Error, Outcome
from gdkit.checks import Case, Question
from gdkit.history import CannotCheck, History
from gdkit.second_python import SecondPython
from gdkit.session import runnable
from gdkit.statements import Statement, needed_by
from gdkit.worker import Call, Inspect, Load, Select

SLOW_CELL_SECONDS = 0.2

# A notebook that keeps to these modules, and has none of these words, needs no replay.
SURE_MODULES = {"gdkit", "otter", "numpy", "pandas", "collections", "copy", "dataclasses", "functools", "itertools"}
SURE_MODULES |= {"math", "operator", "random", "time", "typing", "warnings"}
MAY_REACH_OUTSIDE = re.compile(r"open|load(?!_data$)|read|file|memmap|import|exec|eval|get_ipython|^(In|Out|_\d*)$")


def require_that_the_grader_agrees(question: Question, history: History) -> None:
    # A cell that was run many times is run again at its first place and at its last.
    ends = {*{run.source: run for run in history.runs}.values(), *{r.source: r for r in history.runs[::-1]}.values()}
    statements = [statement for run in history.runs if run in ends for statement in run.statements]
    if not any(map(may_reach_outside, statements)):
        return
    statements = [statement for statement in statements if statement.code]
    slow = {each for run in history.runs if run.seconds > SLOW_CELL_SECONDS for each in run.statements}
    quick = [each for each in statements if each.is_definition or each not in slow]
    queue = question.queue(hidden=False)
    for chosen in [quick, statements] if quick != statements else [quick]:
        if not (found := replay(chosen, question, [case for _, case in queue])):
            break
        skipped, outcomes, names = found
        failed = [outcome for pair, outcome in zip(queue, outcomes) if question.trial(*pair, outcome).is_flawed]
        if outcomes and not failed:
            return
    if not found and chosen is quick:  # nothing is known
        return
    causes: list[tuple[Error, Statement | None]] = [
        (skipped[each], each) for each in needed_by([question.name, *names], names, skipped)
    ]
    causes += [(outcome.error, None) for outcome in failed[:1] if outcome.error and outcome.error.kind != "NameError"]
    causes += [(error, each) for each, error in skipped.items() if "grader" in error.message]
    reason = "Without the libraries that only show things, or outside files, it gives another result."
    if causes:
        error, statement = causes[0]
        line = ast.unparse(statement.node).partition("\n")[0] if statement and statement.node else error.line
        reason = f"`{line[:100]}` gives {error.kind}: {error.message}."
    raise CannotCheck(
        f"it passes here, but the grader could not run it. {reason} "
        "An answer may use only this notebook, NumPy, pandas and the standard library."
    )


def may_reach_outside(statement: Statement) -> bool:
    if not statement.node:
        return "await" in statement.syntax_error  # which IPython alone allows outside a function
    for node in ast.walk(statement.node):
        match node:
            case ast.Import([*aliases]) if any(each.name.partition(".")[0] not in SURE_MODULES for each in aliases):
                return True
            case ast.ImportFrom(module) if str(module).partition(".")[0] not in SURE_MODULES:
                return True
            case ast.Name(name, ast.Load()) | ast.Attribute(attr=name) if MAY_REACH_OUTSIDE.search(name):
                return True
    return False


def replay(
    statements: list[Statement], question: Question, cases: list[Case]
) -> tuple[dict[Statement, Error], list[Outcome], list[str]] | None:
    """The statements' errors, each case's outcome, and the names that the answer used. None if it took too long."""
    with SecondPython() as python:
        steps = python.ask(Load([question.name], list(map(runnable, statements)), {}, set()), len(statements))
        errors = {statement: step.error for statement, step in zip(statements, steps) if step.error}
        if python.ask(Select(question.name, question.convention), 1) == [False]:
            return errors, [], []
        outcomes = python.ask(Call([(case.packed, case.repeat) for case in cases]), len(cases))
        usages = python.ask(Inspect([case.packed for case in cases[:10]]), 1)
    return (errors, outcomes, usages[0].names) if usages else None
