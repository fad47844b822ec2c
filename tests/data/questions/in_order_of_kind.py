"""# first of each"""

import numpy as np
import pandas as pd
from hypothesis import strategies as st


def in_order_of_kind(table):
    """Return the rows whose v is above 2, indexed by kind. Any order will do."""
    return table[table.v > 2].set_index("kind")


def make(seed):
    r = np.random.default_rng(seed)
    return pd.DataFrame(dict(kind=r.choice(["x", "y"], 5), v=r.integers(1, 9, 5)))


inputs = st.fixed_dictionaries(dict(table=st.integers(0, 99).map(make)))
