"""What each check is worth: the question's own points, then the instructor's, then `points_possible`."""

import math
from collections.abc import Container, Mapping
from typing import Any

from autograder.course.masters.questions import NONE_IS_PUBLIC, MastersQuestion
from autograder.course.outline import OUR_NAMES
from autograder.course.questions import CodeQuestion, WrittenQuestion
from autograder.course.settings import Settings
from autograder.problems import Problem
from gdkit.judging.checks import KIND

SHARES, SHARE_OF_A_LAW = {"examples": 3, "arguments": 1, "reference": 6}, 2  # where a question gives only a total
STEPS = (0.5, 0.1, 0.01, 0.001, 0.0001)  # the first that leaves every question some points


def points_of(
    questions: Mapping[str, CodeQuestion | MastersQuestion | WrittenQuestion], settings: Settings
) -> dict[str, dict[str, float]]:
    if unknown := settings.points.keys() - {*questions, *OUR_NAMES}:
        raise Problem(f"`points.{min(unknown)}` is unknown; the choices are {', '.join(questions)}.")
    table = {}
    for name, question in questions.items():
        if isinstance(question, CodeQuestion):
            shares = {
                each.name: 0 if each is KIND else SHARES.get(each.name, SHARE_OF_A_LAW) for each in question.checks
            }
            where = f"{question.file.path}, line {question.file.line_of('POINTS')}: POINTS"
        elif isinstance(question, MastersQuestion):
            shares, where = (
                {each.name: int(each is not NONE_IS_PUBLIC) for each in question.checks},
                f"{name}: points",
            )
        else:
            shares, where = {"answer": 1}, f"{name}.md: points"
        table[name] = overridden(shares, question.default_points, where)
        if name in settings.points:
            has_shares = any(table[name].values()) or isinstance(settings.points[name], dict)
            table[name] = overridden(table[name] if has_shares else shares, settings.points[name], f"points.{name}")
    worths = {name: sum(checks.values()) for name, checks in table.items()}
    if not any(worths.values()):
        raise Problem("`points` are all 0.")
    if settings.otter.score_threshold is not None and any(isinstance(q, WrittenQuestion) for q in questions.values()):
        raise Problem("`score_threshold` cannot go with a written question, which has no mark when Otter applies it.")
    if not settings.otter.points_possible:
        return table
    scaled = scaled_to(settings.otter.points_possible, worths, settings.points)
    return {name: overridden(checks, scaled[name], "points_possible") for name, checks in table.items()}


def scaled_to(total: float, worths: dict[str, float], fixed: Container[str]) -> dict[str, float]:
    """The others share what the fixed ones leave. If they cannot, all are scaled."""
    if math.isclose(total, sum(worths.values())):
        return worths
    free = {name: worth for name, worth in worths.items() if worth and name not in fixed}
    left = total - sum(worth for name, worth in worths.items() if name not in free)
    if not free or left <= 1e-9:
        free, left = {name: worth for name, worth in worths.items() if worth}, total
    for step in STEPS:
        exact = {name: worth * left / sum(free.values()) / step for name, worth in free.items()}
        counts = {name: math.floor(each + 1e-9) for name, each in exact.items()}
        most_cut = sorted(free, key=lambda name: round(counts[name] - exact[name], 9))
        for name in most_cut[: math.floor(left / step + 1e-9) - sum(counts.values())]:
            counts[name] += 1
        if all(counts.values()):
            break
    scaled = {name: count * step for name, count in counts.items()}
    scaled[max(free, key=free.__getitem__)] += left - sum(scaled.values())  # if the total itself is no such step
    return worths | {name: round(worth, 9) for name, worth in scaled.items()}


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
