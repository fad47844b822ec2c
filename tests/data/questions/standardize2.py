r"""# standardise

Standardise each column.
"""

import pandas as pd
from hypothesis import strategies as st


def standardize2(columns):
    """From a dict of lists, return a DataFrame with the same column names, each with mean 0 and population sd 1."""
    df = pd.DataFrame(columns)
    return (df - df.mean()) / df.std(ddof=0)


col = st.lists(st.integers(-20, 20), min_size=4, max_size=4, unique=True)
inputs = st.fixed_dictionaries(dict(columns=st.fixed_dictionaries(dict(age=col, income=col))))
