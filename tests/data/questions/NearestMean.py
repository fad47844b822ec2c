r"""# a classifier

Write a class.
"""

import numpy as np
from hypothesis import strategies as st


class NearestMean:
    """fit(X, y) returns self; predict(X) returns labels."""

    def fit(self, X, y):
        self.c = np.unique(y)
        self.m = np.array([X[y == c].mean(0) for c in self.c])
        return self

    def predict(self, X):
        return self.c[((X[:, None] - self.m) ** 2).sum(2).argmin(1)]


def use(answer, X, y, Z):
    return answer().fit(X, y).predict(Z)


def blobs(seed):
    chance, y = np.random.default_rng(seed), np.array([3, 7, 3, 7, 5])
    return dict(X=chance.normal(0, 2, (5, 2)).round(2), y=y, Z=chance.normal(0, 2, (3, 2)).round(2))


inputs = st.integers(0, 500).map(blobs)
