"""Works out the facts about a question that only its reference's results can tell."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from autograder.course.question_files.questions import CodeQuestion
from gdkit.judging.questions import holds_labels
from gdkit.values.comparing import NUMBERS, as_lists
from gdkit.values.packing import Labelled, is_numbered

NOISE = 1e-12
FEW = 6  # entries of a list, each of which may then mean something of its own


def facts_from(question: CodeQuestion, results: list[Any]) -> dict[str, Any]:
    """Return them by their names in `Facts`."""
    largest = max((abs(number) for _, number in numbers_in(results)), default=0)
    if 0 < largest < NOISE and question.options.tolerance is None:
        advice = "If they are 0 apart from rounding, round them. If they are meant, set TOLERANCE = 1e-6."
        raise question.file.problem(question.name, f"all the reference's numbers are below {NOISE:g}. {advice}")
    return dict(
        typical_size=0 if callable(question.options.tolerance) else typical_size(results),
        has_labels=any(map(holds_labels, results)),
        order_counts=not question.options.judge and are_numbered_tables(results),
    )


def are_numbered_tables(results: list[Any]) -> bool:
    tables = [result for result in results if isinstance(result, pd.DataFrame) and len(result) > 1]
    return bool(tables) and all(map(is_numbered, tables))


def typical_size(results: list[Any]) -> float:
    """Return the usual size of the smallest column, key or entry, so that a large one hides no error there."""
    by_place = defaultdict(list)
    for result in results:
        for place, number in numbers_in(result):
            if 0 < abs(number) < 1e300:
                by_place[place].append(abs(number))
    sizes = [statistics.median(numbers) for numbers in by_place.values()]
    mere_rounding = NOISE * max(sizes, default=0)
    smallest = min((size for size in sizes if size > mere_rounding), default=1)
    return float(f"{smallest:.2g}")


def numbers_in(value: Any, place: tuple[Any, ...] = ()) -> Iterator[tuple[Any, float]]:
    """Yield each number with its place: the names that lead to it, and its position if it is one of a few."""
    value = as_lists(value)
    if isinstance(value, dict | Labelled):
        for label, item in value.items():
            yield from numbers_in(item, (*place, label) if isinstance(label, str) else place)
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from numbers_in(item, (*place, position) if len(value) <= FEW else place)
    elif type(value) in NUMBERS:
        yield place, value
