"""Gives the attempts of a pass their points, and chooses the one that counts for each question."""

from dataclasses import replace

from autograder.course import Course
from gdkit.feedback.diagnosis import is_a_known_slip
from gdkit.passes import Pass
from gdkit.passes.attempt import Attempt
from gdkit.passes.explaining import Explainer
from gdkit.passes.scored import ScoredAttempt


def best_attempts(
    finished: Pass, course: Course, slip_share: float, public: dict[str, ScoredAttempt]
) -> dict[str, ScoredAttempt]:
    """Return each answer's best attempt, explained. `public` holds the first pass's choices, once they are made.

    The search for a line may leave traces in the worker, so this comes after all the trials of the pass.
    """
    best = {}
    for name, attempts in finished.attempts.items():
        if attempts:
            explainer = Explainer(finished.run, name, public.get(name))
            candidates = [with_points(attempt, course) for attempt in attempts]
            best[name] = best_of(candidates, explainer, slip_share)
    return best


def with_points(attempt: Attempt, course: Course) -> ScoredAttempt:
    """Give each of the attempt's verdicts the points that its check is worth."""
    points = course.points[attempt.name]
    verdicts = [replace(verdict, points=points[verdict.name]) for verdict in attempt.verdicts]
    return ScoredAttempt(attempt, verdicts)


def best_of(candidates: list[ScoredAttempt], explainer: Explainer, slip_share: float) -> ScoredAttempt:
    """Return the candidate that scores most, and explain only those that could be it.

    `slip_share` is how much of its lost points an answer with one slip gets back.
    """
    best, *others = sorted(candidates, key=prospects, reverse=True)
    explain_and_credit(best, explainer, slip_share)
    for other in others:
        could_win = other.earned + slip_share * other.lost > best.score
        if could_win and not other.attempt.is_like(best.attempt):
            explain_and_credit(other, explainer, slip_share)
            if other.score > best.score:
                best = other
    return best


def prospects(scored: ScoredAttempt) -> tuple[float, ...]:
    """Rank by points, and then by how much it can tell the student: most results and helpers, and the latest.

    A master's tests were written for the names at their check, so of those the earliest tells most.
    """
    attempt = scored.attempt
    results_returned = len(attempt.trials) - len(attempt.errors)
    lateness = -attempt.position if attempt.question.convention.runs_tests else attempt.position
    return scored.earned, attempt.passed, results_returned, len(attempt.code), lateness


def explain_and_credit(scored: ScoredAttempt, explainer: Explainer, slip_share: float) -> None:
    """Write the attempt's feedback, and give back a share of its lost points if all that is wrong is one slip."""
    explainer.explain(scored)
    attempt = scored.attempt
    if not slip_share or attempt.passed:
        return
    if scored.mend or is_a_known_slip(attempt.question, attempt.trials):
        scored.credit = slip_share * scored.lost
