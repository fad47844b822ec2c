r"""# the classifier

Find the $b$ and $w$ for which the loss, plus a penalty of $0.01 \sum_k w_k^2$, is lowest.
`scipy.optimize.minimize` can do the searching.
"""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit

from gdkit.authoring import examples, picture

MINUTES = 30
POINTS = 15
TOLERANCE = 2e-3  # optimisers stop at slightly different places


class Classifier:
    """Logistic regression with a small penalty."""

    def fit(self, X, y):
        """Learn from X, an array with a row for each bird, and y, their zeros and ones. Return self."""

        def cost(weights):
            z = weights[0] + X @ weights[1:]
            return np.mean(np.logaddexp(0, z) - y * z) + 0.01 * np.sum(weights[1:] ** 2)

        self.weights = minimize(cost, np.zeros(X.shape[1] + 1), tol=1e-9).x
        return self

    def probability(self, X):
        """Return, for each row of X, the probability that the bird migrates."""
        return expit(self.weights[0] + X @ self.weights[1:])


def use(answer, X, y, new):
    return answer().fit(X, y).probability(new)


def sample_of_birds(seed):
    """Return twenty birds to learn from, and three new ones to predict."""
    birds = pd.read_csv("birds.csv").sample(23, random_state=seed)
    X = birds[["wing", "beak"]].to_numpy()
    y = birds["migrates"].to_numpy()
    X = (X - X.mean(axis=0)).round(2)
    return dict(X=X[:20], y=y[:20], new=X[20:])


inputs = st.integers(0, 11).map(sample_of_birds)

EXAMPLES = examples(
    dict(X=np.array([[0.0], [1.0], [2.0]]), y=np.array([0, 1, 1]), new=np.array([[0.0], [1.0]])),
    dict(X=np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]), y=np.array([1, 0, 0]), new=np.array([[1.0, 0.5]])),
)


@picture
def curve(Classifier):
    """Your classifier, fitted to the wings alone. **Look for** the length at which the curve crosses one half."""
    birds = pd.read_csv("birds.csv")
    fitted = Classifier().fit(birds[["wing"]].to_numpy(), birds["migrates"].to_numpy())
    wings = np.linspace(5.5, 10, 50)
    points = go.Scatter(x=birds["wing"], y=birds["migrates"], mode="markers", name="birds")
    line = go.Scatter(x=wings, y=fitted.probability(wings[:, None]), name="your classifier")
    figure = go.Figure([points, line])
    return figure.update_layout(xaxis_title="wing (cm)", yaxis_title="probability of migrating")
