r"""# ridge on house prices

$\hat w = (X^TX + \lambda I)^{-1} X^T y$. Columns: square feet, square metres, bedrooms.
"""

import numpy as np
from hypothesis import strategies as st


def ridge2(X, y, lam):
    """Return the ridge weights, shape (d,). No intercept. lam > 0."""
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def houses(seed):
    r = np.random.default_rng(seed)
    ft = r.integers(600, 4000, 30).astype(float)
    beds = r.integers(1, 6, 30)
    return dict(
        X=np.c_[ft, np.round(ft * 0.0929, 1), beds],
        y=np.round(0.2 * ft + 10 * beds + r.normal(0, 30, 30)),
        lam=[0.01, 0.1, 1.0][seed % 3],
    )


inputs = st.integers(0, 500).map(houses)
