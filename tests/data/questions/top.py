"""# top"""

from collections import defaultdict

from hypothesis import strategies as st


def top(counts):
    """Return the largest count."""
    return max(counts.values())


inputs = st.fixed_dictionaries(
    dict(
        counts=st.dictionaries(st.sampled_from("abc"), st.integers(1, 9), min_size=2).map(lambda d: defaultdict(int, d))
    )
)
