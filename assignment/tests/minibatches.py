# The public checks for minibatches. This file is built; editing it changes no grade.
from typing import Any
import numpy as np
from hypothesis import strategies as st
from gdkit.authoring import Case
from gdkit.authoring import Draw
from gdkit.authoring import Sketch
from gdkit.authoring import Trial
from gdkit.authoring import Wrong
from gdkit.authoring import drawn
from gdkit.authoring import examples
from gdkit.authoring import listed
from gdkit.lesson.sketches import rows_in_batches
from itertools import chain
from collections import Counter


Rows = list[Any]  # a row is a number or a tuple of numbers


WHOLE_ROWS = "batches, each a list or array of whole rows"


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


Order = tuple[Any, ...]  # all the rows of one call, as they came


def orders_of(case: Case, value: Any) -> list[Order]:
    """Return the order of the rows in each of several calls."""
    if not isinstance(value, list) or len(value) != case.repeat:
        raise Wrong("batches from every call")
    return [tuple(rows_returned(case, result)) for result in value]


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


def varies(case: Case, value: Any) -> None:
    """Require the order, and the rows of the first batch, to change over several calls."""
    require_variety(case, set(orders_of(case, value)))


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


def gdkit_stored():
    """The inputs that are always tried, and what classic mistakes give on the examples."""
    import datetime
    import pandas
    from numpy import array, inf, nan
    from numpy.random import default_rng
    from gdkit.authoring import Case, Formula
    from gdkit.running.cell_tests import CellTest
    from gdkit.values.packing import Text

    CASES = {
        'examples': [
            Case({'dataset': array([30, 10, 20], 'int64'), 'batch_size': 2, 'shuffle': False}, [[30, 10], [20]], is_one_of_many=True),
            Case({'dataset': array([10, 20, 30, 40], 'int64'), 'batch_size': 2, 'shuffle': False}, [[10, 20], [30, 40]], is_one_of_many=True),
            Case({'dataset': array([[10, 11], [12, 13], [14, 15], [16, 17], [18, 19]], 'int64'), 'batch_size': 3, 'shuffle': False}, [[[10, 11], [12, 13], [14, 15]], [[16, 17], [18, 19]]], is_one_of_many=True),
            Case({'dataset': array([[10, 11], [12, 13], [14, 15], [16, 17], [18, 19], [20, 21], [22, 23], [24, 25], [26, 27], [28, 29], [30, 31], [32, 33], [34, 35], [36, 37], [38, 39], [40, 41], [42, 43], [44, 45], [46, 47], [48, 49], [50, 51], [52, 53], [54, 55], [56, 57]], 'int64'), 'batch_size': 2, 'shuffle': True}, [[[32, 33], [30, 31]], [[54, 55], [38, 39]], [[50, 51], [12, 13]], [[36, 37], [56, 57]], [[42, 43], [26, 27]], [[22, 23], [44, 45]], [[18, 19], [14, 15]], [[20, 21], [46, 47]], [[28, 29], [24, 25]], [[48, 49], [16, 17]], [[10, 11], [52, 53]], [[40, 41], [34, 35]]], is_one_of_many=True),
            Case({'dataset': array([10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140, 150, 160, 170, 180, 190, 200, 210], 'int64'), 'batch_size': 2, 'shuffle': False}, [[10, 20], [30, 40], [50, 60], [70, 80], [90, 100], [110, 120], [130, 140], [150, 160], [170, 180], [190, 200], [210]], is_one_of_many=True),
            Case({'dataset': array([10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140, 150, 160, 170, 180, 190, 200, 210], 'int64'), 'batch_size': 2, 'shuffle': True}, [[90, 140], [210, 20], [120, 110], [150, 190], [70, 200], [50, 30], [60, 170], [100, 80], [180, 40], [10, 160], [130]], is_one_of_many=True),
        ],
        'every_row': [
            Case({'dataset': array([10, 20, 30, 40], 'int64'), 'batch_size': 2, 'shuffle': False}, [[10, 20], [30, 40]], is_one_of_many=True),
            Case({'dataset': array([10, 20, 30, 40, 50], 'int64'), 'batch_size': 2, 'shuffle': False}, [[10, 20], [30, 40], [50]], is_one_of_many=True),
            Case({'dataset': array([10, 20, 30, 40], 'int64'), 'batch_size': 2, 'shuffle': True}, [[30, 40], [20, 10]], is_one_of_many=True),
            Case({'dataset': array([10, 20, 30, 40, 50], 'int64'), 'batch_size': 2, 'shuffle': True}, [[30, 10], [20, 40], [50]], is_one_of_many=True),
            Case({'dataset': array([[10, 11], [12, 13], [14, 15], [16, 17], [18, 19], [20, 21], [22, 23], [24, 25]], 'int64'), 'batch_size': 4, 'shuffle': False}, [[[10, 11], [12, 13], [14, 15], [16, 17]], [[18, 19], [20, 21], [22, 23], [24, 25]]], is_one_of_many=True),
            Case({'dataset': array([[10, 11], [12, 13], [14, 15], [16, 17], [18, 19], [20, 21], [22, 23], [24, 25], [26, 27], [28, 29]], 'int64'), 'batch_size': 3, 'shuffle': False}, [[[10, 11], [12, 13], [14, 15]], [[16, 17], [18, 19], [20, 21]], [[22, 23], [24, 25], [26, 27]], [[28, 29]]], is_one_of_many=True),
            Case({'dataset': array([10, 20, 30, 40, 50, 60, 70, 80, 90, 100], 'int64'), 'batch_size': 3, 'shuffle': True}, [[30, 90, 50], [100, 20, 70], [80, 40, 10], [60]], is_one_of_many=True),
        ],
        'sizes': [
            Case({'dataset': array([10, 20, 30, 40], 'int64'), 'batch_size': 2, 'shuffle': False}, [[10, 20], [30, 40]], is_one_of_many=True),
            Case({'dataset': array([10, 20, 30, 40, 50], 'int64'), 'batch_size': 2, 'shuffle': False}, [[10, 20], [30, 40], [50]], is_one_of_many=True),
            Case({'dataset': array([10, 20, 30, 40, 50], 'int64'), 'batch_size': 2, 'shuffle': True}, [[30, 10], [20, 40], [50]], is_one_of_many=True),
            Case({'dataset': array([[10, 11], [12, 13], [14, 15], [16, 17], [18, 19], [20, 21], [22, 23], [24, 25]], 'int64'), 'batch_size': 2, 'shuffle': False}, [[[10, 11], [12, 13]], [[14, 15], [16, 17]], [[18, 19], [20, 21]], [[22, 23], [24, 25]]], is_one_of_many=True),
            Case({'dataset': array([[10, 11], [12, 13], [14, 15], [16, 17], [18, 19], [20, 21], [22, 23]], 'int64'), 'batch_size': 3, 'shuffle': False}, [[[10, 11], [12, 13], [14, 15]], [[16, 17], [18, 19], [20, 21]], [[22, 23]]], is_one_of_many=True),
            Case({'dataset': array([10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130], 'int64'), 'batch_size': 3, 'shuffle': True}, [[70, 120, 50], [110, 30, 90], [20, 80, 100], [40, 10, 60], [130]], is_one_of_many=True),
            Case({'dataset': array([[10, 11], [12, 13], [14, 15], [16, 17]], 'int64'), 'batch_size': 2, 'shuffle': False}, [[[10, 11], [12, 13]], [[14, 15], [16, 17]]], is_one_of_many=True),
            Case({'dataset': array([[10, 11], [12, 13], [14, 15], [16, 17], [18, 19]], 'int64'), 'batch_size': 2, 'shuffle': True}, [[[14, 15], [10, 11]], [[12, 13], [16, 17]], [[18, 19]]], is_one_of_many=True),
        ],
        'shuffles': [
            Case({'dataset': array([10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140, 150, 160], 'int64'), 'batch_size': 2, 'shuffle': True}, [[20, 70], [90, 100], [140, 50], [30, 150], [110, 80], [160, 120], [40, 10], [60, 130]], repeat=16, is_one_of_many=True),
            Case({'dataset': array([10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140, 150, 160], 'int64'), 'batch_size': 2}, [[20, 70], [90, 100], [140, 50], [30, 150], [110, 80], [160, 120], [40, 10], [60, 130]], repeat=16, is_one_of_many=True),
        ],
    }
    MISTAKES = {
    }

    from gdkit.judging.questions import Convention, Environment, Facts
    from gdkit.running.environment import RunLimits

    return Facts(position=9, number=9, convention=Convention(iterable=True, by_name=('shuffle',), runs_tests=False, value='', use='', shown=''), is_in_a_master=False, is_a_value=False, environment=Environment(given='import numpy as np\nimport pandas as pd\nfrom collections.abc import Callable, Iterable\nfrom gdkit.lesson import Vector, load_data, model\n\nx, y = load_data()\n', libraries=(('numpy', '2.3.5'), ('pandas', '2.3.3')), files=(), limits=RunLimits(seconds_per_statement=60, seconds_per_answer=20, seconds_per_submission=250, memory_mb=400)), handout_names=('Callable', 'Iterable', 'Vector', 'load_data', 'model', 'np', 'pd', 'x', 'y'), may_change_arguments=False, typical_size=1.1, has_labels=False, order_counts=False, answer_names=('minibatches',), changed_names=(), builds_on=(), handed_out=(), has_hidden_checks=True, all_or_nothing=False, laws_a_constant_passes=(), laws_needing_the_reference=()), CASES, MISTAKES


from gdkit.notebook import otter_tests

globals().update(otter_tests("minibatches", globals()))
