"""Defines the judges of `minibatches`. Each label that they raise is a key of that file's HINTS."""

from collections import Counter
from itertools import chain
from typing import Any

import numpy as np

from gdkit.authoring import Case, Wrong

Rows = list[Any]  # a row is a number or a tuple of numbers
Order = tuple[Any, ...]  # all the rows of one call, as they came

WHOLE_ROWS = "batches, each a list or array of whole rows"


# Reading a result.


def batches_of(case: Case, value: Any) -> list[Rows]:
    """Return the result as lists of rows. Raise Wrong if it is anything else."""
    if not isinstance(value, list):
        raise Wrong(WHOLE_ROWS)
    dataset = case.arguments["dataset"]
    return [rows_in(batch, dataset) for batch in value]


def rows_in(batch: Any, dataset: np.ndarray) -> Rows:
    """Return the rows of one batch. Raise Wrong unless they are numbers, in rows as wide as the dataset's."""
    if not isinstance(batch, list):
        raise Wrong(WHOLE_ROWS, "rows_not_batches")
    if dataset.ndim == 2:
        require_whole_rows(batch, dataset)
        rows = list(map(tuple, batch))
        entries = list(chain.from_iterable(batch))
    else:
        rows = batch
        entries = batch
    if not set(map(type, entries)) <= {int, float}:
        raise Wrong(WHOLE_ROWS)
    return rows


def require_whole_rows(batch: list[Any], dataset: np.ndarray) -> None:
    """Require a batch of a 2-D dataset to hold only lists, each as long as a row."""
    row_count, width = dataset.shape
    types = set(map(type, batch))
    if types == {int} and are_positions(batch, row_count):
        raise Wrong(WHOLE_ROWS, "indices_not_rows")
    if not types <= {list}:
        raise Wrong(WHOLE_ROWS, "rows_not_batches")
    if not set(map(len, batch)) <= {width}:
        raise Wrong(WHOLE_ROWS, "broken_rows")


def are_positions(rows: Rows, row_count: int) -> bool:
    """Say whether each of these could be the position of a row in the dataset."""
    return set(rows) <= set(range(row_count))


def rows_given(case: Case) -> Rows:
    """Return the dataset's rows, in the form that `batches_of` gives them."""
    dataset = case.arguments["dataset"]
    if dataset.ndim == 1:
        return dataset.tolist()
    return list(map(tuple, dataset.tolist()))


def rows_returned(case: Case, value: Any) -> Rows:
    """Return the rows of all the batches, as they came."""
    return list(chain.from_iterable(batches_of(case, value)))


def orders_of(case: Case, value: Any) -> list[Order]:
    """Return the order of the rows in each of several calls."""
    if not isinstance(value, list) or len(value) != case.repeat:
        raise Wrong("batches from every call")
    return [tuple(rows_returned(case, result)) for result in value]


# Judging one call.


def has_every_row(case: Case, value: Any) -> None:
    """Require each row of the dataset exactly once, in any order."""
    yours = rows_returned(case, value)
    given = rows_given(case)
    if sorted(yours) != sorted(given):
        labels = labels_for_rows(yours, given, case.arguments["batch_size"])
        raise Wrong("every row exactly once", *labels)


def labels_for_rows(yours: Rows, given: Rows, batch_size: int) -> list[str]:
    """Return the labels that describe how the rows differ from those given, the most exact first."""
    extra = Counter(yours) - Counter(given)
    if not extra:
        lost = Counter(given) - Counter(yours)
        leftover = len(given) % batch_size
        last_batch_size = leftover if leftover else batch_size
        if lost.total() == last_batch_size:
            return ["dropped_last_batch", "missing_rows"]
        return ["missing_rows"]
    if extra.keys() <= set(given):
        return ["duplicated_rows"]
    if set(np.ravel(yours)) <= set(np.ravel(given)):
        return ["broken_rows"]
    if are_positions(yours, len(given)):
        return ["indices_not_rows", "altered_values"]
    return ["altered_values"]


def has_right_sizes(case: Case, value: Any) -> None:
    """Require full batches, and one shorter one if rows are left over, in any order."""
    yours = sorted(map(len, batches_of(case, value)), reverse=True)
    batch_size = case.arguments["batch_size"]
    full_batches, leftover = divmod(len(case.arguments["dataset"]), batch_size)
    due = [batch_size] * full_batches
    expected = f"{full_batches} of size {batch_size}"
    if leftover:
        due.append(leftover)
        expected += f" and one of size {leftover}"
    if yours != due:
        raise Wrong(expected, *labels_for_sizes(yours, due, batch_size))


def labels_for_sizes(yours: list[int], due: list[int], batch_size: int) -> list[str]:
    """Return the labels that describe wrong sizes, the most exact first. Both lists run from the largest down."""
    labels = []
    if len(yours) == batch_size and max(yours) - min(yours) <= 1:
        labels.append("size_as_count")
    if yours == due[:-1]:
        labels.append("dropped_last_batch")
    if yours == [*due, 0]:
        labels.append("empty_batch")
    labels.append("uneven_batches")
    return labels


def is_in_order(case: Case, value: Any) -> None:
    """Require the rows in their own order. Only the order counts, so losing the last rows is not punished twice."""
    yours = rows_returned(case, value)
    given = rows_given(case)
    has_enough_to_tell = len(yours) >= len(given) / 2
    starts_alike = yours[: len(given)] == given[: len(yours)]
    if not (has_enough_to_tell and starts_alike):
        raise Wrong("the rows in their own order", "order_not_kept")


# Judging a shuffle.


def varies(case: Case, value: Any) -> None:
    """Require the order, and the rows of the first batch, to change over several calls."""
    require_variety(case, set(orders_of(case, value)))


def require_variety(case: Case, orders: set[Order]) -> None:
    """Require more than one order, and more than one set of rows in the first batch."""
    if len(orders) == 1:
        raise Wrong("a new order on each call", *labels_for_fixed_order(case, orders))
    batch_size = case.arguments["batch_size"]
    first_batches = {frozenset(order[:batch_size]) for order in orders}
    if len(first_batches) == 1:
        raise Wrong("other rows in the first batch from time to time", "shuffled_within_batches")


def labels_for_fixed_order(case: Case, orders: set[Order]) -> list[str]:
    """Return the labels that describe an order that is the same on every call, the most exact first."""
    is_shuffled = tuple(rows_given(case)) not in orders
    if is_shuffled:
        return ["same_shuffle"]
    if "shuffle" not in case.arguments:
        return ["no_default_shuffle", "never_shuffles"]
    return ["never_shuffles"]


# Only the hidden check `mixes` uses the rest, so students do not receive it.


# docs/figures.md works out how rarely a right shuffle fails with these.
CALLS = 48
BATCHES = 20


def mixes_well(case: Case, value: Any) -> None:
    """Require a shuffle that reaches across the whole dataset."""
    if case.repeat == 1:
        reaches_the_far_end(case, value)
        return
    orders = orders_of(case, value)
    distinct = set(orders)
    require_variety(case, distinct)
    if len(distinct) <= BATCHES:
        raise Wrong(f"many different orders, not {len(distinct)}", "weak_shuffle")
    require_early_and_late(case, orders)
    if case.arguments["batch_size"] == 1:
        require_mixed_neighbours(orders)


def reaches_the_far_end(case: Case, value: Any) -> None:
    """Require some row of the dataset's last third to come in the first third."""
    given = rows_given(case)
    third = len(given) // 3
    last_rows = set(given[-third:])
    early_rows = rows_returned(case, value)[:third]
    if last_rows.isdisjoint(early_rows):
        raise Wrong("some of the last rows to come early", "weak_shuffle")


def require_early_and_late(case: Case, orders: list[Order]) -> None:
    """Require each row to land in the first half on some calls, and in the second on others."""
    given = rows_given(case)
    half = len(given) // 2
    early: set[Any] = set()
    late: set[Any] = set()
    for order in orders:
        early.update(order[:half])
        late.update(order[half:])
    # A short last batch may stay last when whole batches are shuffled.
    in_full_batches = set(given[: BATCHES * case.arguments["batch_size"]])
    if not in_full_batches <= early & late:
        raise Wrong("every row to land sometimes early and sometimes late", "weak_shuffle")


def require_mixed_neighbours(orders: list[Order]) -> None:
    """Require about half of the disjoint pairs of neighbours to be out of order."""
    rising = []
    for order in orders:
        pairs = zip(order[::2], order[1::2])
        rising += [first < second for first, second in pairs]
    if not 0.25 < np.mean(rising) < 0.75:
        raise Wrong("neighbouring rows to be out of order about half the time", "weak_shuffle")
