"""# cutting the data into batches

A function that uses `yield` hands out its results one at a time, which suits this job. Returning a list is fine too.
"""

from collections.abc import Iterable

import numpy as np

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
