import numpy as np
from hypothesis import strategies as st


def with_ones(v):
    """Return the array v with a 1 in front."""
    return np.concatenate([np.ones(1), v])


inputs = st.fixed_dictionaries(
    dict(v=st.lists(st.integers(-9, 9), min_size=1, max_size=4).map(lambda v: np.array(v, float)))
)
