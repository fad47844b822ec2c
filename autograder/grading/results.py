"""From the best attempts at a question, or the lack of any, to its result."""

import ast
import re
from collections.abc import Mapping, Sequence
from itertools import islice

from autograder.course import Course
from autograder.course.storing import digest_of
from autograder.grading.explaining import Scored
from autograder.grading.report import QuestionResult
from autograder.grading.upload.notebooks import Notebook
from gdkit.feedback.record import NOT_ANSWERED, Feedback, Line, as_points
from gdkit.judging.verdicts import Verdict
from gdkit.passes import PublicPass
from gdkit.passes.attempt import Attempt
from gdkit.passes.misses import missed_by, notes_on
from gdkit.running.cells import lines_of
from gdkit.running.statements import Statement
from gdkit.running.usage import Usage
from gdkit.values.showing import show

MAX_LINES_SHOWN = 300


def unscored(name: str, course: Course, reason: str, accident: str = "", notes: Sequence[str] = ()) -> QuestionResult:
    points = course.points[name]
    checks = [Verdict(c.name, c.title, False, c.hidden, points[c.name]) for c in course.questions[name].checks]
    feedback = Feedback(name, reason, checks, notes=list(notes), number=course.number_of(name))
    return QuestionResult(name, course.worth(name), feedback, feedback, 0, bool(accident), accident)


def scored(public: Scored, final: Scored, course: Course, sources: Mapping[str, str]) -> QuestionResult:
    name = final.attempt.name
    possible = course.worth(name)
    if final.credit:
        share = course.settings.one_edit_credit
        final.feedback.notes.append(f"This is one slip, so it gets back {share:.0%} of what it lost.")
    parts = f": {as_points(final.earned)} for checks and {as_points(final.credit)} for a slip" if final.credit else ""
    final.feedback.headline += f" ({as_points(final.score)} of {as_points(possible)} points{parts})"
    result = QuestionResult(name, possible, public.feedback, final.feedback, final.score, answered=True)
    result.code = listing(final.attempt, sources)
    result.limits = final.limits
    result.wrong_results = wrong_results(final.attempt)
    return result


def wrong_results(attempt: Attempt) -> str:
    """The first few, without their last digits."""
    wrong = [(k, trial) for k, trial in enumerate(attempt.trials) if trial.wrong and not trial.has_side_effect][:5]
    if not wrong or any(trial.outcome.error or trial.value is None for _, trial in wrong):
        return ""
    if attempt.question.convention.is_tested_by_cells and all(trial.value is False for _, trial in wrong):
        return ""  # which any wrong answer would give
    texts = []
    for position, trial in wrong:
        value = trial.yours * (abs(trial.yours) > trial.case.tolerance) + 0.0 if trial.has_shape else trial.value
        texts.append((position, show(value, digits=5)))
    return digest_of(texts)[:16]


def not_run(name: str, course: Course, notebook: Notebook, public: PublicPass) -> QuestionResult:
    """Say why the notebook held no answer wherever one would have counted."""
    missed = missed_by(name, Usage(), public.run)
    notes = notes_on(missed.values())
    if broken := [miss.cause for miss in missed.values() if miss.cause.syntax_error]:
        result = unscored(name, course, "its cell has a syntax error.", "syntax_error", notes)
        result.code = broken_code(broken, public.program.sources)
        return result
    if any(not statement.is_stub for statement in missed):
        return unscored(name, course, f"`{name}` could not be defined.", "not_defined", notes)
    if written := [each for each in notebook.statements if name in each.sets and not each.is_stub]:
        where = "is a stub, or no function, at its checks and at the end"
        return unscored(name, course, f"`{name}` is set in {written[0].place}, but it {where}.", "not_in_place")
    defining = {each.place for each in notebook.statements if name in each.sets}
    for cells, reason in (
        (notebook.text_cells, "a Markdown or raw cell, which does not run. Make that a code cell."),
        ([cell for cell in notebook.cells if cell[0] not in defining], "where running it defines nothing."),
    ):
        for place, text in cells:
            if re.search(rf"(?m)^[ \t]*(def +{name} *\(|class +{name}\b)", text):
                return unscored(name, course, f"it is in {place}, {reason}", "not_code")
    return unscored(name, course, f"{NOT_ANSWERED}.")


def broken_code(statements: list[Statement], sources: Mapping[str, str]) -> list[Line]:
    """Return each one's whole cell."""
    places = dict.fromkeys(each.place for each in statements)
    lines = (Line(place, n, text[:300]) for place in places for n, text in enumerate(lines_of(sources[place]), 1))
    return list(islice(lines, MAX_LINES_SHOWN))


def listing(attempt: Attempt, sources: Mapping[str, str]) -> list[Line]:
    """The answer and its helpers, without the stub's docstring."""
    found: list[Line] = []
    for statement in sorted(attempt.code, key=lambda each: (len(each.place), each.place, each.line))[:MAX_LINES_SHOWN]:
        node = statement.node
        assert node
        texts = lines_of(sources[statement.place])[statement.first_line - 1 : node.end_lineno]
        lines = [Line(statement.place, number, text[:300]) for number, text in enumerate(texts, statement.first_line)]
        if isinstance(node, ast.FunctionDef) and node.name == attempt.name and ast.get_docstring(node):
            docstring = range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1)
            lines = [each for each in lines if each.number not in docstring]
        found += lines
    return list(dict.fromkeys(found))[:MAX_LINES_SHOWN]
