"""# totals"""

import numpy as np
import pandas as pd
from hypothesis import strategies as st


def totals(table):
    """Sum `v` for each pair of `a` and `year`. Keep missing years."""
    return table.groupby(["a", "year"], dropna=False).v.sum()


def make(seed):
    r = np.random.default_rng(seed)
    return pd.DataFrame(dict(a=r.choice(["x", "y"], 5), year=r.choice([2020, 2021, np.nan], 5), v=r.integers(1, 9, 5)))


inputs = st.fixed_dictionaries(dict(table=st.integers(0, 99).map(make)))
