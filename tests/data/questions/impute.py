r"""# impute

Fill gaps.
"""

import numpy as np
from hypothesis import strategies as st


def impute(x):
    """Return a copy of x in which each NaN is replaced by the median of the rest."""
    return np.where(np.isnan(x), np.nanmedian(x), x)


inputs = st.fixed_dictionaries(
    dict(
        x=st.lists(st.sampled_from([1.0, 2.5, 7.0, -3.0, np.nan]), min_size=2, max_size=6).map(
            lambda v: np.array([4.0] + v)
        )
    )
)
