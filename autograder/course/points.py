"""Works out what each check is worth: by the question's own points, then the instructor's, then `points_possible`."""

import math
from collections.abc import Container, Mapping
from typing import Any

from autograder.course.masters.questions import NONE_IS_PUBLIC, MastersQuestion
from autograder.course.outline import OUR_NAMES
from autograder.course.question_files.questions import CodeQuestion
from autograder.course.questions import AnyQuestion
from autograder.course.settings import Settings
from autograder.course.written import WrittenQuestion
from autograder.problems import Problem
from gdkit.judging.checks import KIND

SHARES = {"examples": 3, "arguments": 1, "reference": 6}  # where a question gives only a total
SHARE_OF_A_LAW = 2
FLOAT_ERROR = 1e-9
STEPS = (0.5, 0.1, 0.01, 0.001, 0.0001)  # the first that leaves every question some points


def points_of(
    questions: Mapping[str, AnyQuestion], settings: Settings, masters_total: float | None
) -> dict[str, dict[str, float]]:
    """Return the points of each check, by question."""
    if unknown := settings.points.keys() - {*questions, *OUR_NAMES}:
        raise Problem(f"`points.{min(unknown)}` is unknown; the choices are {', '.join(questions)}.")
    table = {name: points_before_scaling(question, settings) for name, question in questions.items()}
    worths = {name: sum(checks.values()) for name, checks in table.items()}
    if not any(worths.values()):
        raise Problem("`points` are all 0.")
    automatic = {name: worth for name, worth in worths.items() if not isinstance(questions[name], WrittenQuestion)}
    if settings.otter.points_possible:
        scaled = scaled_to(settings.otter.points_possible, worths, settings.points)
    elif masters_total and any(automatic.values()):  # as in Otter, it is the exact total of what is not manual
        scaled = worths | {name: worth * masters_total / sum(automatic.values()) for name, worth in automatic.items()}
    else:
        return table
    return {name: overridden(checks, scaled[name], "points_possible") for name, checks in table.items()}


def points_before_scaling(question: AnyQuestion, settings: Settings) -> dict[str, float]:
    shares = shares_of(question)
    own = overridden(shares, question.default_points, where_its_points_stand(question))
    if question.name not in settings.points:
        return own
    given = settings.points[question.name]
    keeps_its_own_shares = any(own.values()) or isinstance(given, dict)
    return overridden(own if keeps_its_own_shares else shares, given, f"points.{question.name}")


def shares_of(question: AnyQuestion) -> dict[str, float]:
    """Return the proportions in which its checks share a total, where its own points do not say."""
    if isinstance(question, WrittenQuestion):
        return {"answer": 1}
    shares: dict[str, float] = {}
    for check in question.checks:
        if check in (KIND, NONE_IS_PUBLIC):
            shares[check.name] = 0
        elif isinstance(question, MastersQuestion):
            shares[check.name] = 1
        else:
            shares[check.name] = SHARES.get(check.name, SHARE_OF_A_LAW)
    return shares


def where_its_points_stand(question: AnyQuestion) -> str:
    if isinstance(question, CodeQuestion):
        return f"{question.file.path}, line {question.file.line_of('POINTS')}: POINTS"
    if isinstance(question, MastersQuestion):
        return f"{question.name}: points"
    return f"{question.name}.md: points"


def scaled_to(total: float, worths: dict[str, float], fixed: Container[str]) -> dict[str, float]:
    """Scale the worths to a total. The others share what the `fixed` ones leave. If they cannot, all are scaled."""
    if math.isclose(total, sum(worths.values())):
        return worths
    scored = {name: worth for name, worth in worths.items() if worth}
    free = {name: worth for name, worth in scored.items() if name not in fixed}
    left = total - sum(worth for name, worth in worths.items() if name not in free)
    if not free or left <= FLOAT_ERROR:
        free, left = scored, total
    for step in STEPS:
        counts = counts_of_steps(free, left, step)
        if all(counts.values()):
            break
    scaled = {name: count * step for name, count in counts.items()}
    largest = max(free, key=free.__getitem__)
    scaled[largest] += left - sum(scaled.values())  # if the total itself is no whole number of steps
    return worths | {name: round(worth, 9) for name, worth in scaled.items()}


def counts_of_steps(worths: dict[str, float], total: float, step: float) -> dict[str, int]:
    """Share out the total in whole steps. Those that lose most by rounding down get the steps that are left over."""
    exact = {name: worth * total / sum(worths.values()) / step for name, worth in worths.items()}
    counts = {name: math.floor(count + FLOAT_ERROR) for name, count in exact.items()}
    left_over = math.floor(total / step + FLOAT_ERROR) - sum(counts.values())
    most_cut_first = sorted(worths, key=lambda name: round(counts[name] - exact[name], 9))
    for name in most_cut_first[:left_over]:
        counts[name] += 1
    return counts


def overridden(points: Mapping[str, float], given: Any, where: str) -> dict[str, float]:
    """Return the points with those given by check in their place. One number is shared out in the same proportions."""
    if not isinstance(given, dict):
        before = sum(points.values()) or 1
        return {check: share * valid(given, where) / before for check, share in points.items()}
    if unknown := given.keys() - points.keys():
        raise Problem(f"{where}.{min(unknown)} is unknown; the choices are {', '.join(points)}.")
    return {check: valid(given.get(check, own), f"{where}.{check}") for check, own in points.items()}


def valid(points: Any, where: str) -> float:
    if type(points) not in (int, float) or not 0 <= points < 1e6:
        raise Problem(f"{where} should be a number from 0 up, not {points!r}.")
    return float(points)
