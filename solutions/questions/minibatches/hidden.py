from collections.abc import Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st

from gdkit.checks import Case, Wrong, drawn, listed
from gdkit.strategies import Draw
from solutions.hidden_inputs import scatter
from solutions.questions.minibatches.public import (
    is_in_order,
    numbered,
    orders_of,
    require_variety,
    rows_given,
    rows_returned,
)

# docs/how-it-works.md works out how rarely a right shuffle fails with these.
CALLS, BATCHES = 48, 20


def solve(**arguments: Any) -> Case:
    return Case(arguments)  # there are many right results, so the judge tests laws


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


@listed(judge=mixes_well)
def mixes() -> list[Case]:
    """Shuffles across the whole dataset, differently every time"""
    return [
        Case(dict(dataset=numbered(BATCHES, 2), batch_size=1), repeat=CALLS),
        Case(dict(dataset=numbered(15 * BATCHES + 1), batch_size=15, shuffle=True), repeat=CALLS),
        Case(dict(dataset=numbered(3000), batch_size=10, shuffle=True)),
    ]


@drawn(0, 2, judge=is_in_order)
def order(draw: Draw, columns: int) -> Case:
    """Keeps the order when shuffle is False"""
    size = draw(st.integers(2, 3))
    rows = numbered(size * draw(st.integers(8, 10)), columns)
    return solve(dataset=np.roll(rows, size + 1, axis=0), batch_size=size, shuffle=False)


@listed(guards_arguments=True)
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
        yield solve(dataset=dataset, batch_size=size, shuffle=False)
        yield solve(dataset=dataset, batch_size=size, shuffle=True)
    yield solve(dataset=numbered(9), batch_size=2)
