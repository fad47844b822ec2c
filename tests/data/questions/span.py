import numpy as np
from hypothesis import strategies as st


def span(days):
    """Return how many days the array covers, counting the first and the last."""
    return days.max() - days.min() + 1


inputs = st.fixed_dictionaries(
    dict(days=st.lists(st.integers(1, 30), min_size=2, max_size=5).map(lambda v: np.array(v, float)))
)
