from hypothesis import strategies as st


def mean(v):
    """Return the mean."""
    return sum(v) / len(v)


inputs = st.fixed_dictionaries(dict(v=st.lists(st.integers(1, 9), min_size=2, max_size=5)))
HINTS = {"constant_factor": r"The factor in front should be $\frac{1}{n}$."}
