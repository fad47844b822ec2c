r"""# standardise

Standardise each column.
"""

import pandas as pd
from hypothesis import strategies as st


def standardize(df):
    """Return a new DataFrame, same index and columns, each column with mean 0 and population sd 1."""
    return (df - df.mean()) / df.std(ddof=0)


col = st.lists(st.integers(-20, 20), min_size=4, max_size=4, unique=True)
inputs = st.fixed_dictionaries(dict(df=st.fixed_dictionaries(dict(age=col, income=col)).map(pd.DataFrame)))
