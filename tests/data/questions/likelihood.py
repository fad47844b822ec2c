r"""# likelihood

Likelihood of a sample.
"""

import numpy as np
from hypothesis import strategies as st


def likelihood(x, mu):
    """Return the likelihood of the sample x under N(mu, 1)."""
    return float(np.prod(np.exp(-((x - mu) ** 2) / 2) / np.sqrt(2 * np.pi)))


inputs = st.fixed_dictionaries(
    dict(
        x=st.lists(st.integers(-30, 30), min_size=20, max_size=25).map(lambda v: np.array(v) / 10),
        mu=st.sampled_from([0.0, 0.5, -1.0]),
    )
)
