r"""# k-fold

Split the indices into k folds at random.
"""

import numpy as np
from hypothesis import strategies as st


def kfold(n, k, rng):
    """Return a list of k (train, test) pairs of index arrays.

    Shuffle with rng, a numpy Generator. Test sizes differ by at most 1.
    """
    folds = np.array_split(rng.permutation(n), k)
    return [(np.concatenate(folds[:i] + folds[i + 1 :]), folds[i]) for i in range(k)]


inputs = st.fixed_dictionaries(
    dict(n=st.integers(5, 12), k=st.integers(2, 5), rng=st.integers(0, 99).map(np.random.default_rng))
)
