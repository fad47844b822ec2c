r"""# counts

Count.
"""

import pandas as pd
from hypothesis import strategies as st


def counts(labels):
    """Return a Series, indexed by label, of how often each label occurs. Any order."""
    return pd.Series(labels).value_counts()


inputs = st.fixed_dictionaries(dict(labels=st.lists(st.sampled_from(["cat", "dog", "emu"]), min_size=3, max_size=9)))
