"""# bands"""

import pandas as pd
from hypothesis import strategies as st


def band_counts(ages):
    """Return a Series with the number of ages in each band that occurs: young (to 30), mid (to 60), old."""
    s = pd.Series(ages)
    return s.groupby(pd.cut(s, [0, 30, 60, 100], labels=["young", "mid", "old"]), observed=True).size()


inputs = st.fixed_dictionaries(dict(ages=st.lists(st.integers(1, 99), min_size=2, max_size=5)))
