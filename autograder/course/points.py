"""What each check is worth: the question's own points, then the instructor's, then `points_possible`."""

from collections.abc import Mapping
from typing import Any

from autograder.course.questions import CodeQuestion, WrittenQuestion, line_of, our_names
from autograder.course.settings import Settings
from autograder.problems import Problem

SHARES, SHARE_OF_A_LAW = {"examples": 3, "arguments": 1, "reference": 6}, 2  # where a question gives only a total


def points_of(
    questions: Mapping[str, CodeQuestion | WrittenQuestion], settings: Settings
) -> dict[str, dict[str, float]]:
    if unknown := settings.points.keys() - {*questions, *our_names()}:
        raise Problem(f"`points.{min(unknown)}` is unknown; the choices are {', '.join(questions)}.")
    table = {}
    for name, question in questions.items():
        if isinstance(question, CodeQuestion):
            shares = {check.name: SHARES.get(check.name, SHARE_OF_A_LAW) for check in question.checks}
            where = f"{question.file.path}, line {line_of('POINTS', question.file)}: POINTS"
        else:
            shares, where = {"answer": 1}, f"{name}.md: points"
        table[name] = overridden(shares, question.default_points, where)
        if name in settings.points:
            table[name] = overridden(table[name], settings.points[name], f"points.{name}")
    total = sum(sum(checks.values()) for checks in table.values())
    if not total:
        raise Problem("`points` are all 0.")
    if settings.otter.score_threshold is not None and any(isinstance(q, WrittenQuestion) for q in questions.values()):
        raise Problem("`score_threshold` cannot go with a written question, which has no mark when Otter applies it.")
    scale = (settings.otter.points_possible or total) / total
    return {name: {check: points * scale for check, points in checks.items()} for name, checks in table.items()}


def overridden(points: Mapping[str, float], given: Any, where: str) -> dict[str, float]:
    """One number is shared out in the same proportions."""
    if not isinstance(given, dict):
        return {check: each * valid(given, where) / (sum(points.values()) or 1) for check, each in points.items()}
    if unknown := given.keys() - points.keys():
        raise Problem(f"{where}.{min(unknown)} is unknown; the choices are {', '.join(points)}.")
    return {check: valid(given.get(check, each), f"{where}.{check}") for check, each in points.items()}


def valid(points: Any, where: str) -> float:
    if type(points) not in (int, float) or not 0 <= points < 1e6:
        raise Problem(f"{where} should be a number from 0 up, not {points!r}.")
    return float(points)
