"""# cutting the data into batches

A function that uses `yield` hands out its results one at a time, which suits this job. Returning a list is fine too.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st

from gdkit.authoring import Case, Draw, Sketch, Trial, Wrong, drawn, examples, listed
from gdkit.lesson.sketches import rows_in_batches

from .batch_judges import (
    BATCHES,
    CALLS,
    batches_of,
    has_every_row,
    has_right_sizes,
    is_in_order,
    mixes_well,
    rows_given,
    varies,
)
from .hidden_inputs import scatter

MINUTES = 18
POINTS = dict(examples=1, every_row=3, sizes=2, shuffles=2, arguments=1, order=2, mixes=2, edge_cases=3)


def minibatches(dataset: np.ndarray, batch_size: int, shuffle: bool = True) -> Iterable:
    """Yield the dataset in batches, or return them as a list or any other iterable.

    dataset     a 1-D or 2-D array of one or more rows, some of which may be equal
    batch_size  1 or more, perhaps more than there are rows
    shuffle     False keeps the rows in order; True, the default, makes the order random

    Every row appears exactly once, whole. Every batch has batch_size rows, except that
    one may be shorter. None is empty, and none changes after it has been handed out.
    Draw the order afresh on every call, across the whole dataset. You may shuffle either
    the rows before you cut them, or the batches afterwards.
    """
    rows = np.random.permutation(dataset) if shuffle else dataset
    for start in range(0, len(rows), batch_size):
        yield rows[start : start + batch_size]


# Public checks. Students receive these, so they never use the reference.


def judge(case: Case, value: Any) -> None:
    """Require a new order if the answer was called many times, and else the right batches."""
    if case.repeat > 1:
        varies(case, value)
        return
    has_every_row(case, value)
    has_right_sizes(case, value)
    may_shuffle = case.arguments.get("shuffle", True)
    if not may_shuffle:
        is_in_order(case, value)


def numbered(rows: int, columns: int = 0) -> np.ndarray:
    """Return rows that can be told from each other and from their positions. Without columns, each is a number."""
    if columns == 0:
        return 10 * np.arange(1, rows + 1)
    return 10 + np.arange(rows * columns).reshape(rows, columns)


def split_case(draw: Draw, leftover: int, shuffle: bool) -> Case:
    """Draw a dataset that fills a few batches, with this many rows left over."""
    size = draw(st.integers(2, 4))
    full_batches = draw(st.integers(2, 4))
    columns = draw(st.sampled_from([0, 2]))
    dataset = numbered(size * full_batches + leftover, columns)
    return Case(dict(dataset=dataset, batch_size=size, shuffle=shuffle))


@drawn((0, False), (1, False), (0, True), (1, True), judge=has_every_row)
def every_row(draw: Draw, kind: tuple[int, bool]) -> Case:
    """Gives every row exactly once"""
    leftover, shuffle = kind
    return split_case(draw, leftover, shuffle)


@drawn((0, False), (1, False), (1, True), judge=has_right_sizes)
def sizes(draw: Draw, kind: tuple[int, bool]) -> Case:
    """Fills every batch, except for at most one shorter one"""
    leftover, shuffle = kind
    return split_case(draw, leftover, shuffle)


@listed(judge=varies)
def shuffles() -> list[Case]:
    """Gives a new order on each call, unless told not to shuffle"""
    arguments = dict(dataset=numbered(16), batch_size=2)
    return [Case(arguments | dict(shuffle=True), repeat=16), Case(arguments, repeat=16)]


def sketch(trial: Trial) -> Sketch:
    """Draw which batch holds each row, if the result is batches at all."""
    try:
        return rows_in_batches(rows_given(trial.case), batches_of(trial.case, trial.value))
    except Wrong:
        return None


EXAMPLES = examples(
    dict(dataset=np.array([30, 10, 20]), batch_size=2, shuffle=False),
    dict(dataset=numbered(4), batch_size=2, shuffle=False),
    dict(dataset=numbered(5, 2), batch_size=3, shuffle=False),
    dict(dataset=numbered(24, 2), batch_size=2, shuffle=True),
    dict(dataset=numbered(21), batch_size=2, shuffle=False),
    dict(dataset=numbered(21), batch_size=2, shuffle=True),
)
SLIPS = ["empty_batch", "dropped_last_batch", "no_default_shuffle", "same_shuffle"]
HINTS = {
    "indices_not_rows": "The batches hold the positions of rows. They should hold the rows themselves.",
    "rows_not_batches": "It gives single rows or numbers where batches are due. Does a `return` end it after the "
    "first batch, or are the batches joined up again?",
    "broken_rows": "Rows come back cut up or mixed with each other. Split and shuffle along the first axis only.",
    "altered_values": "Some values are not the ones that you were given. Are they rounded, cast, or from elsewhere?",
    "duplicated_rows": "Some rows appear more than once. Look for overlapping batches, drawing with replacement, "
    "one array reused for every batch, or `random.shuffle` on a 2-D array.",
    "missing_rows": "Some rows never appear. Check where each batch starts and ends.",
    "dropped_last_batch": "One batch's worth of rows goes missing. What happens to the rows that are left at the end?",
    "empty_batch": "There is an extra, empty batch. What happens when the rows divide evenly?",
    "uneven_batches": "The batches have the wrong sizes. All but at most one should have exactly batch_size rows.",
    "order_not_kept": "The order of the rows changes even with shuffle=False.",
    "shuffled_within_batches": "Rows are mixed inside each batch, but the batches never change. Shuffle first.",
    "never_shuffles": "The order never changes. Is a shuffled order made, and is it the one that you then use?",
    "no_default_shuffle": "It does not shuffle when `shuffle` is left out. The default should be True.",
    "same_shuffle": "The order is the same on every call. Setting a seed inside the function does that.",
    "weak_shuffle": "The order changes, but only a little. Any row should be able to land early or late.",
    "size_as_count": "It makes batch_size batches. batch_size is the number of rows in each batch, not the number "
    "of batches.",
}


# Hidden checks.


@listed(judge=mixes_well, hidden=True)
def mixes() -> list[Case]:
    """Shuffles across the whole dataset, differently every time"""
    return [
        Case(dict(dataset=numbered(BATCHES, 2), batch_size=1), repeat=CALLS),
        Case(dict(dataset=numbered(3 * BATCHES + 1), batch_size=3, shuffle=True), repeat=CALLS),
        Case(dict(dataset=numbered(300), batch_size=1, shuffle=True)),
    ]


@drawn(0, 2, judge=is_in_order, hidden=True)
def order(draw: Draw, columns: int) -> Case:
    """Keeps the order when shuffle is False"""
    size = draw(st.integers(2, 3))
    full_batches = draw(st.integers(8, 10))
    rows = numbered(size * full_batches, columns)
    unsorted_rows = np.roll(rows, size + 1, axis=0)
    return Case(dict(dataset=unsorted_rows, batch_size=size, shuffle=False))


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles one row or many, equal rows, fractions, and any batch size"""
    splits = [
        (numbered(1), 1),
        (numbered(1), 3),
        (numbered(3), 1),
        (numbered(3), 3),
        (numbered(3), 4),
        (numbered(2), 50),
        (numbered(7), 5),
        (numbered(10), 4),
        (numbered(11), 3),
        (numbered(12), 4),
        (numbered(1030), 300),
        (numbered(1, columns=3), 2),
        (numbered(5, columns=1), 2),
        (numbered(3, columns=7), 2),
        (numbered(4, columns=4), 4),
        (numbered(30, columns=3), 7),
        (np.array([5, 5, 5, 2, 5, 2, 5]), 2),
        (np.array([[1.0, 2.0], [1.0, 2.0], [0.0, 0.0], [2.0, 1.0], [0.0, 0.0]]), 2),
        (np.array([0, 0, -3, 0, 0]), 2),
        (scatter(23), 4),
        (scatter(12).reshape(6, 2) * 1e12, 4),
    ]
    for dataset, size in splits:
        yield Case(dict(dataset=dataset, batch_size=size, shuffle=False))
        yield Case(dict(dataset=dataset, batch_size=size, shuffle=True))
    yield Case(dict(dataset=numbered(9), batch_size=2))
