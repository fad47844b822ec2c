r"""# the gradient

Let $e_i$ be the prediction for patient $i$ less their target, and $X_{ij}$ their feature $j$, in column `j - 1`.
For $n$ patients, the loss has the partial derivatives

$$\frac{\partial L}{\partial w_0} = \frac{2}{n} \sum_i e_i
\qquad \frac{\partial L}{\partial w_j} = \frac{2}{n} \sum_i e_i X_{ij}$$

Write them with matrix products, and no loop over the patients. Which product gives one number for each *column* of $X$?
"""

import numpy as np
from hypothesis import strategies as st

from gdkit.authoring import Case, examples, listed, mistake

POINTS = 6


def mse_gradient(w, X, y):
    """Return the gradient of the mean squared error, as an array with an entry for each entry of w.

    w  an array: the intercept, and then a weight for each column of X
    X  a 2-D array with a row for each patient
    y  an array with a number for each patient
    """
    errors = w[0] + X @ w[1:] - y
    return 2 * np.concatenate([[errors.sum()], X.T @ errors]) / len(y)


def problem(seed):
    """Return random arguments, for a few patients with a few features."""
    chance = np.random.default_rng(seed)
    rows = chance.integers(1, 7)
    columns = chance.integers(1, 4)
    w = chance.normal(0, 2, columns + 1).round(1)
    X = chance.normal(0, 2, (rows, columns)).round(1)
    y = chance.normal(0, 2, rows).round(1)
    return dict(w=w, X=X, y=y)


inputs = st.integers(0, 999).map(problem)
EXAMPLES = examples(
    dict(w=np.array([1.0, 2.0]), X=np.array([[3.0]]), y=np.array([5.0])),
    dict(w=np.array([0.0, 1.0]), X=np.array([[1.0], [2.0]]), y=np.array([0.0, 5.0])),
    dict(w=np.array([1.0, 0.0, 1.0]), X=np.array([[1.0, 2.0], [0.0, 3.0]]), y=np.array([1.0, 0.0])),
    dict(w=np.array([2.0, 1.0, -1.0]), X=np.array([[1.0, 0.0], [2.0, 1.0], [0.0, 4.0]]), y=np.array([1.0, 0.0, 2.0])),
)


def errors_of(w, X, y):
    return w[0] + X @ w[1:] - y


@listed(hidden=True)
def finite_differences():
    """Agrees with how the loss changes when each weight is nudged"""
    h = 1e-3
    for seed in range(1000, 1008):
        given = problem(seed)
        w, X, y = given.values()
        rises = []
        for nudge in h * np.eye(len(w)):
            above = errors_of(w + nudge, X, y) ** 2
            below = errors_of(w - nudge, X, y) ** 2
            rises.append(np.mean(above - below))
        yield Case(given, np.array(rises) / (2 * h))


@mistake
def not_transposed(w, X, y):
    """The errors are multiplied by the rows of X. Each weight's entry needs a column, so transpose X."""
    errors = errors_of(w, X, y)
    return 2 * np.concatenate([[errors.sum()], X @ errors]) / len(y)


@mistake
def no_entry_for_the_intercept(w, X, y):
    """The weights' entries are right, but the intercept needs one too, at the front."""
    return mse_gradient(w, X, y)[1:]


@mistake
def no_intercept_in_the_errors(w, X, y):
    """The predictions leave out the intercept, `w[0]`."""
    return mse_gradient(np.concatenate([[0], w[1:]]), X, y)


@mistake
def intercept_last(w, X, y):
    """The intercept's entry comes last. It should come first, as it does in `w`."""
    return np.roll(mse_gradient(w, X, y), -1)


@mistake
def summed(w, X, y):
    """It is the gradient of the sum of the squared errors. The loss is their mean."""
    return mse_gradient(w, X, y) * len(y)
