"""Gives the attempts of a pass their points, and chooses the one that counts for each question."""

from dataclasses import replace

from autograder.course import Course
from autograder.grading.explaining import Explainer, Scored
from gdkit.feedback.diagnosis import is_a_known_slip
from gdkit.passes import Pass
from gdkit.passes.attempt import Attempt


def best_attempts(done: Pass, course: Course, public: dict[str, Scored] | None = None) -> dict[str, Scored]:
    """Return each answer's best attempt, explained. The hidden pass is given the `public` pass's choices.

    The search for a line may leave traces in the worker, so this comes after all the trials of the pass.
    """
    share = 0 if public is None else course.settings.one_edit_credit
    best = {}
    for name, attempts in done.attempts.items():
        if attempts:
            explainer = Explainer(done.run, name, (public or {}).get(name))
            best[name] = best_of([with_points(each, course) for each in attempts], explainer, share)
    return best


def with_points(attempt: Attempt, course: Course) -> Scored:
    points = course.points[attempt.name]
    return Scored(attempt, [replace(verdict, points=points[verdict.name]) for verdict in attempt.verdicts])


def best_of(candidates: list[Scored], explainer: Explainer, share: float) -> Scored:
    """`share` is how much of its lost points an answer with one slip gets back."""
    best, *others = sorted(candidates, key=prospects, reverse=True)
    settle(best, explainer, share)
    for other in others:
        could_win = other.earned + share * other.lost > best.score
        if could_win and not other.attempt.is_like(best.attempt):
            settle(other, explainer, share)
            best = other if other.score > best.score else best
    return best


def prospects(scored: Scored) -> tuple[float, ...]:
    """Rank by points, and then by how much it can tell the student: most results and helpers, and the latest."""
    attempt = scored.attempt
    returned = len(attempt.trials) - len(attempt.errors)
    return scored.earned, attempt.passed, returned, len(attempt.code), attempt.position


def settle(scored: Scored, explainer: Explainer, share: float) -> None:
    explainer.explain(scored)
    attempt = scored.attempt
    if share and not attempt.passed and (scored.mend or is_a_known_slip(attempt.question, attempt.trials)):
        scored.credit = share * scored.lost
