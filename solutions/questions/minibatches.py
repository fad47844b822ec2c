"""# cutting the data into batches

A function that uses `yield` hands out its results one at a time, which suits this job. Returning a list is fine too.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st

from gdkit.authoring import Case, Draw, Sketch, Trial, Wrong, drawn, examples, listed
from gdkit.lesson.sketches import rows_in_batches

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


def batches_of(case: Case, value: Any) -> list[list[Any]]:
    """The result as lists of rows; a row is a number or a tuple of numbers."""
    dataset = case.arguments["dataset"]
    expected = "batches, each a list or array of whole rows"
    if not isinstance(value, list):
        raise Wrong(expected)
    batches = []
    for rows in value:
        if not isinstance(rows, list):
            raise Wrong(expected, "rows_not_batches")
        entries = rows
        if dataset.ndim == 2:
            if set(map(type, rows)) - {list} or set(map(len, rows)) - {dataset.shape[1]}:
                if set(map(type, rows)) == {int} and set(rows) <= set(range(len(dataset))):
                    raise Wrong(expected, "indices_not_rows")
                raise Wrong(expected, "broken_rows" if set(map(type, rows)) == {list} else "rows_not_batches")
            rows = list(map(tuple, rows))
            entries = [entry for row in rows for entry in row]
        if not set(map(type, entries)) <= {int, float}:
            raise Wrong(expected)
        batches.append(rows)
    return batches


def rows_given(case: Case) -> list[Any]:
    dataset = case.arguments["dataset"]
    return dataset.tolist() if dataset.ndim == 1 else list(map(tuple, dataset.tolist()))


def rows_returned(case: Case, value: Any) -> list[Any]:
    return [row for batch in batches_of(case, value) for row in batch]


def has_every_row(case: Case, value: Any) -> None:
    yours, given = rows_returned(case, value), rows_given(case)
    if sorted(yours) == sorted(given):
        return
    extra, lost = Counter(yours) - Counter(given), Counter(given) - Counter(yours)
    leftover = len(given) % case.arguments["batch_size"] or case.arguments["batch_size"]
    if not extra:
        labels = ["dropped_last_batch"] * (lost.total() == leftover) + ["missing_rows"]
    elif extra.keys() <= set(given):
        labels = ["duplicated_rows"]
    elif set(np.ravel(yours)) <= set(np.ravel(given)):
        labels = ["broken_rows"]
    else:
        labels = ["indices_not_rows"] * (set(yours) <= set(range(len(given)))) + ["altered_values"]
    raise Wrong("every row exactly once", *labels)


def has_right_sizes(case: Case, value: Any) -> None:
    yours, size = sorted(map(len, batches_of(case, value)), reverse=True), case.arguments["batch_size"]
    full, leftover = divmod(len(case.arguments["dataset"]), size)
    due = [size] * full + ([leftover] if leftover else [])
    if yours != due:
        labels = ["size_as_count"] * (len(yours) == size and yours[0] - yours[-1] <= 1)
        labels += ["dropped_last_batch"] * (yours == due[:-1])
        labels += ["empty_batch"] * (yours == [*due, 0]) + ["uneven_batches"]
        raise Wrong(f"{full} of size {size}" + (f" and one of size {leftover}" if leftover else ""), *labels)


def is_in_order(case: Case, value: Any) -> None:
    """Looks at the order alone, so that losing the last rows is not punished twice."""
    yours, given = rows_returned(case, value), rows_given(case)
    if len(yours) < len(given) / 2 or yours[: len(given)] != given[: len(yours)]:
        raise Wrong("the rows in their own order", "order_not_kept")


def orders_of(case: Case, value: Any) -> list[tuple[Any, ...]]:
    """The order of the rows in each of several calls."""
    if not isinstance(value, list) or len(value) != case.repeat:
        raise Wrong("batches from every call")
    return [tuple(rows_returned(case, each)) for each in value]


def varies(case: Case, value: Any) -> None:
    require_variety(case, set(orders_of(case, value)))


def require_variety(case: Case, orders: set[tuple[Any, ...]]) -> None:
    if len(orders) == 1:
        labels = ["no_default_shuffle"] * ("shuffle" not in case.arguments) + ["never_shuffles"]
        raise Wrong("a new order on each call", *labels if orders == {tuple(rows_given(case))} else ["same_shuffle"])
    if len({frozenset(order[: case.arguments["batch_size"]]) for order in orders}) == 1:
        raise Wrong("other rows in the first batch from time to time", "shuffled_within_batches")


def judge(case: Case, value: Any) -> None:
    if case.repeat > 1:
        return varies(case, value)
    has_every_row(case, value)
    has_right_sizes(case, value)
    if not case.arguments.get("shuffle", True):
        is_in_order(case, value)


def numbered(rows: int, columns: int = 0) -> np.ndarray:
    """Rows that can be told from each other and from their positions."""
    return 10 * np.arange(1, rows + 1) if not columns else 10 + np.arange(rows * columns).reshape(rows, columns)


def split_case(draw: Draw, leftover: int, shuffle: bool) -> Case:
    size = draw(st.integers(2, 4))
    dataset = numbered(size * draw(st.integers(2, 4)) + leftover, draw(st.sampled_from([0, 2])))
    return Case(dict(dataset=dataset, batch_size=size, shuffle=shuffle))


@drawn((0, False), (1, False), (0, True), (1, True), judge=has_every_row)
def every_row(draw: Draw, kind: tuple[int, bool]) -> Case:
    """Gives every row exactly once"""
    return split_case(draw, *kind)


@drawn((0, False), (1, False), (1, True), judge=has_right_sizes)
def sizes(draw: Draw, kind: tuple[int, bool]) -> Case:
    """Fills every batch, except for at most one shorter one"""
    return split_case(draw, *kind)


@listed(judge=varies)
def shuffles() -> list[Case]:
    """Gives a new order on each call, unless told not to shuffle"""
    arguments = dict(dataset=numbered(16), batch_size=2)
    return [Case(arguments | dict(shuffle=True), repeat=16), Case(arguments, repeat=16)]


def sketch(trial: Trial) -> Sketch:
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


# docs/how-it-works.md works out how rarely a right shuffle fails with these.
CALLS, BATCHES = 48, 20


def reaches_the_far_end(case: Case, value: Any) -> None:
    given = rows_given(case)
    third = len(given) // 3
    if set(given[-third:]).isdisjoint(rows_returned(case, value)[:third]):
        raise Wrong("some of the last rows to come early", "weak_shuffle")


def mixes_well(case: Case, value: Any) -> None:
    if case.repeat == 1:
        return reaches_the_far_end(case, value)
    orders, given = orders_of(case, value), rows_given(case)
    distinct = set(orders)
    require_variety(case, distinct)
    if len(distinct) <= BATCHES:
        raise Wrong(f"many different orders, not {len(distinct)}", "weak_shuffle")
    # A short last batch may stay last when whole batches are shuffled.
    mobile, half = set(given[: BATCHES * case.arguments["batch_size"]]), len(given) // 2
    early = {row for order in orders for row in order[:half]}
    late = {row for order in orders for row in order[half:]}
    if not mobile <= early & late:
        raise Wrong("every row to land sometimes early and sometimes late", "weak_shuffle")
    if case.arguments["batch_size"] == 1:
        rising = [first < second for order in orders for first, second in zip(order[::2], order[1::2])]
        if not 0.25 < np.mean(rising) < 0.75:
            raise Wrong("neighbouring rows to be out of order about half the time", "weak_shuffle")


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
    rows = numbered(size * draw(st.integers(8, 10)), columns)
    return Case(dict(dataset=np.roll(rows, size + 1, axis=0), batch_size=size, shuffle=False))


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles one row or many, equal rows, fractions, and any batch size"""
    splits = [(numbered(rows), size) for rows, size in ((1, 1), (1, 3), (3, 1), (3, 3), (3, 4), (2, 50), (7, 5))]
    splits += [(numbered(10), 4), (numbered(11), 3), (numbered(12), 4), (numbered(1030), 300)]
    splits += [(numbered(1, 3), 2), (numbered(5, 1), 2), (numbered(3, 7), 2), (numbered(4, 4), 4), (numbered(30, 3), 7)]
    splits += [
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
