"""# bands"""

import pandas as pd
from hypothesis import strategies as st


def bands(ages):
    """Count the ages in four equal bands from 0 to 100, as a Series labelled by pd.cut's intervals."""
    return pd.cut(pd.Series(ages), [0, 25, 50, 75, 100]).value_counts()


inputs = st.fixed_dictionaries(dict(ages=st.lists(st.integers(1, 99), min_size=3, max_size=6)))
