"""# grid search

This function is handed *another function* as an argument. It receives `loss`, and calls it as `loss([w0, w1])` with
no need to know what data lie behind it.
"""

from collections.abc import Callable

import pandas as pd

from gdkit.data import Vector

MINUTES = 15
POINTS = dict(examples=1, every_pair=1, own_losses=1, arguments=0.5, lowest_first=1, edge_cases=1.5)


def grid_search(loss: Callable, w0_values: Vector, w1_values: Vector) -> pd.DataFrame:
    """Return a DataFrame with a row for every pair (w0, w1), lowest loss first.

    loss                  takes one argument, a pair of weights, and returns a float of any sign
    w0_values, w1_values  lists or arrays of one or more different numbers; their lengths may differ

    The columns are "w0", "w1" and "loss", and no others.
    Any index will do, and rows with equal losses may come in any order.
    """
    rows = [(w0, w1, loss([w0, w1])) for w0 in w0_values for w1 in w1_values]
    return pd.DataFrame(rows, columns=["w0", "w1", "loss"]).sort_values("loss")
