r"""# a t test

Return the statistic and p-value.
"""

from hypothesis import strategies as st
from scipy import stats


def welch(a, b):
    """Return (t, p) of Welch's two-sided test. You may use scipy.stats."""
    r = stats.ttest_ind(a, b, equal_var=False)
    return float(r.statistic), float(r.pvalue)


s = st.lists(st.integers(-20, 20), min_size=3, max_size=6, unique=True)
inputs = st.fixed_dictionaries(dict(a=s, b=s))
