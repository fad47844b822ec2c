"""Makes a question's result from its best attempts, or from the lack of any."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.course import Course
from autograder.course.masters.questions import MastersQuestion
from autograder.course.storing import digest_of
from autograder.grading.listings import listing_of_answer, listing_of_cells
from autograder.grading.report import QuestionResult
from autograder.grading.upload.notebooks import Notebook
from gdkit.feedback.cell_failures import difference_from_the_solution
from gdkit.feedback.mending.slices import is_typed_in
from gdkit.feedback.record import NOT_ANSWERED, Feedback, as_points
from gdkit.judging.questions import Trial
from gdkit.judging.verdicts import Verdict
from gdkit.passes import PublicPass
from gdkit.passes.attempt import Attempt
from gdkit.passes.misses import missed_by, notes_on
from gdkit.passes.scored import ScoredAttempt
from gdkit.running.statements import names_set_in
from gdkit.running.usage import Usage
from gdkit.values.showing import show

# Answers count as failing alike if their first few wrong results agree to this many digits.
RESULTS_COMPARED = 5
DIGITS_COMPARED = 5
DIGEST_LENGTH = 16


def result_of_attempts(
    public: ScoredAttempt, final: ScoredAttempt, course: Course, sources: Mapping[str, str]
) -> QuestionResult:
    """Return the result of an answer that was tried, and put its points into the final feedback."""
    name = final.attempt.name
    possible = course.worth(name)
    points = f"{as_points(final.score)} of {as_points(possible)} points"
    feedback = replace(final.feedback, notes=list(final.feedback.notes))  # which may be the public one too
    if final.credit:
        share = course.settings.one_edit_credit
        feedback.notes.append(f"This is one slip, so it gets back {share:.0%} of what it lost.")
        points += f": {as_points(final.earned)} for checks and {as_points(final.credit)} for a slip"
    add_what_the_solution_shows(feedback, final.attempt, course)
    feedback.headline += f" ({points})"
    result = QuestionResult(name, possible, public.feedback, feedback, automatic=final.score, answered=True)
    result.code = listing_of_answer(final.attempt, sources)
    result.limits = final.limits
    result.wrong_results = digest_of_wrong_results(final.attempt)
    return result


def add_what_the_solution_shows(feedback: Feedback, attempt: Attempt, course: Course) -> None:
    """Give a master's first failure a hint from the solution's own names, if it has none from the test."""
    question = course.questions[attempt.name]
    if not isinstance(question, MastersQuestion) or not feedback.failures or feedback.lead:
        return
    typed_in = names_set_in(filter(is_typed_in, attempt.code))  # of which many values may be right
    glances = [replace(each, numbers=[]) if each.of in typed_in else each for each in attempt.glances]
    if found := difference_from_the_solution(attempt.trials, glances, question.solutions):
        feedback.hint_without_values = found.without_values
        first, *others = feedback.failures
        if not first.label:
            others = [replace(other, hint="") if other.hint == found.hint else other for other in others]
            feedback.failures = [replace(first, label=found.label, hint=found.hint), *others]


def digest_of_wrong_results(attempt: Attempt) -> str:
    """Return a digest of the first few wrong results, without their last digits. It is empty if they tell nothing."""
    wrong = first_wrong_trials(attempt)
    if not wrong:
        return ""
    if not all(map(is_telling, wrong.values())):
        return ""
    texts = [(position, rough_result(trial)) for position, trial in wrong.items()]
    return digest_of(texts)[:DIGEST_LENGTH]


def is_telling(trial: Trial) -> bool:
    """An error, None or a bare False could come of any mistake, but not the values that a test saw with it."""
    error = trial.outcome.error
    if trial.outcome.seen and (not error or error.kind == "AssertionError"):
        return True
    is_a_bare_false = trial.question.convention.sees_the_notebook and trial.value is False
    return not error and trial.value is not None and not is_a_bare_false


def first_wrong_trials(attempt: Attempt) -> dict[int, Trial]:
    """Return the first few trials that are wrong and have no side effect, by their positions."""
    wrong = {}
    for position, trial in enumerate(attempt.trials):
        if trial.wrong and not trial.has_side_effect:
            wrong[position] = trial
            if len(wrong) == RESULTS_COMPARED:
                break
    return wrong


def rough_result(trial: Trial) -> str:
    """Show the result to a few digits, with 0 for each number that is within the tolerance of it."""
    if trial.outcome.seen:
        return show([glance.numbers or glance.text for glance in trial.outcome.seen], digits=DIGITS_COMPARED)
    if not trial.has_shape:
        return show(trial.value, digits=DIGITS_COMPARED)
    mask = abs(trial.yours) > trial.case.tolerance
    numbers = trial.yours * mask + 0.0  # a product keeps nan, and the sum turns -0.0 into 0.0
    return show(numbers, digits=DIGITS_COMPARED)


def unscored_result(
    name: str, course: Course, reason: str, accident: str = "", notes: Sequence[str] = ()
) -> QuestionResult:
    """Return a result that fails every check. An `accident` names what kept an answer from running."""
    points = course.points[name]
    verdicts = []
    for check in course.questions[name].checks:
        verdicts.append(Verdict(check.name, check.title, False, check.hidden, points[check.name]))
    feedback = Feedback(name, reason, verdicts, notes=list(notes), number=course.label_of(name))
    return QuestionResult(name, course.worth(name), feedback, feedback, answered=bool(accident), accident=accident)


def result_without_an_attempt(name: str, course: Course, notebook: Notebook, public: PublicPass) -> QuestionResult:
    """Return a result that says why the notebook held no answer wherever one would have counted."""
    missed = missed_by(name, Usage(), public.run)
    notes = notes_on(missed.values())

    broken = [miss.cause for miss in missed.values() if miss.cause.syntax_error]
    if broken:
        result = unscored_result(name, course, "its cell has a syntax error.", "syntax_error", notes)
        result.code = listing_of_cells(broken, public.program.sources)
        return result
    if any(not statement.is_stub for statement in missed):
        return unscored_result(name, course, f"`{name}` could not be defined.", "not_defined", notes)

    setters = [statement for statement in notebook.statements if name in statement.sets]
    for setter in setters:
        if not setter.is_stub:
            reason = (
                f"`{name}` is set in {setter.place}, but it is a stub, or no function, at its checks and at the end."
            )
            return unscored_result(name, course, reason, "not_in_place")

    if place := place_of_definition(name, notebook.text_cells):
        reason = f"it is in {place}, a Markdown or raw cell, which does not run. Make that a code cell."
        return unscored_result(name, course, reason, "not_code")

    places_of_stubs = {setter.place for setter in setters}
    other_cells = [(place, source) for place, source in notebook.cells if place not in places_of_stubs]
    if place := place_of_definition(name, other_cells):
        return unscored_result(name, course, f"it is in {place}, where running it defines nothing.", "not_code")

    return unscored_result(name, course, f"{NOT_ANSWERED}.")


def place_of_definition(name: str, cells: list[tuple[str, str]]) -> str | None:
    """Return the place of the first cell whose text looks like a `def` or a `class` of this name."""
    name = re.escape(name)
    for place, text in cells:
        if re.search(rf"(?m)^[ \t]*(def +{name} *\(|class +{name}\b)", text):
            return place
    return None
