"""The reference reproduces the lesson's figures, and agrees with SymPy."""

import numpy as np
import pytest
import sympy
from pytest import approx

from gdkit.lesson import load_data
from solutions import (
    avg_sq_loss,
    gradient,
    gradient_descent,
    grid_search,
    line_search,
    linear_gradient,
    minibatch_descent,
    minibatches,
    momentum_descent,
    partial_derivative,
)

X, Y = load_data()
LINE = np.column_stack([np.arange(-50.0, 50), 30 * np.arange(-50.0, 50) + 7])
START = np.array([0.3192, -0.1145])


def line_gradient(w, rows):
    return linear_gradient(*rows.T, w).mean(axis=1)


def whole_batches_shuffled(dataset, size):
    batches = list(minibatches(dataset, size, shuffle=False))
    return [batches[k] for k in np.random.permutation(len(batches))]


def test_losses():
    assert avg_sq_loss([1, 1], X, Y) == approx(0.8519315245287105, abs=1e-14)
    assert [avg_sq_loss(w, X, Y) for w in ([0, 0], [3, 3])] == approx([0.593748, 0.965686], abs=1e-6)


def test_gradients():
    assert gradient([1, 1], X, Y) == approx([0.19117173, 0.15427075], abs=1e-8)
    assert gradient([0, 0], X, Y) == approx([-1.169060, -0.346570], abs=1e-6)


def test_best_of_the_grid():
    values = np.linspace(0, 3, 30)
    best = grid_search(lambda w: avg_sq_loss(w, X, Y), values, values).iloc[0]
    assert best.tolist() == approx([2.17241379, 1.86206897, 0.036495], abs=1e-6)


def test_descent_on_the_sine():
    end = gradient_descent(lambda w: gradient(w, X, Y), np.array([3.0, 0]), lambda t: (t + 1) ** -0.5, 100)[-1]
    assert [*end, avg_sq_loss(end, X, Y)] == approx([2.21228366, 1.78263267, 0.0326804], abs=1e-7)


def test_the_line_in_full_batches():
    path = gradient_descent(lambda w: line_gradient(w, LINE), START, lambda t: 0.001, 5001)
    assert path[1] == approx([49.79, -0.13], abs=0.005)
    assert path[[1001, 3001, 5001]] == approx(np.array([[29.999, 6.038], [30, 6.982], [30, 7]]), abs=0.0005)


@pytest.mark.parametrize("split", [minibatches, whole_batches_shuffled])
def test_the_line_in_batches_of_ten(split):
    np.random.seed(0)
    for _ in range(5):
        path = minibatch_descent(line_gradient, START, lambda: split(LINE, 10), lambda epoch: 0.001, 500)
        assert path[-1] == approx([30, 7], abs=0.02)


def test_the_line_in_batches_of_one():
    def error(rate):
        path = minibatch_descent(line_gradient, START, lambda: minibatches(LINE, 1), lambda epoch: rate, 100)
        return abs(path[-1] - [30, 7]).max()

    np.random.seed(0)
    assert error(0.0005) < 0.001
    assert not error(0.001) < 1e6


def test_calculus_agrees_with_sympy():
    a, b = sympy.symbols("a b")
    loss = sum((y - sympy.sin(a * x + b)) ** 2 for x, y in zip(X[:7], Y[:7])) / 7
    line = (a * 1.7 + b + 0.4) ** 2
    for w in np.random.default_rng(0).uniform(-3, 3, (5, 2)):

        def at(expression, w=w):
            return float(expression.subs({a: w[0], b: w[1]}))

        assert avg_sq_loss(w, X[:7], Y[:7]) == approx(at(loss), rel=1e-12)
        assert gradient(w, X[:7], Y[:7]) == approx([at(loss.diff(a)), at(loss.diff(b))], rel=1e-10)
        assert linear_gradient(1.7, -0.4, w) == approx([at(line.diff(a)), at(line.diff(b))], rel=1e-12)
        quotient = (line.subs(b, b + 0.25) - line) / 0.25
        assert partial_derivative(sympy.lambdify([a, b], line), w, 1, 0.25) == approx(at(quotient), rel=1e-10)
        best = float(sympy.solve(line.subs({a: w[0], b: w[1] + b}).diff(b))[0])
        assert line_search(lambda v: at(line, v), w, np.array([0, 1.0]), [best - 0.1, best, best + 0.1]) == best


def test_momentum_agrees_with_sympy():
    """On the bowl w², one step is a fixed matrix acting on (w, v)."""
    rate, beta = sympy.Rational(1, 10), sympy.Rational(3, 4)
    step = sympy.Matrix([[1 - 2 * rate, -rate * beta], [2, beta]])
    exact = [float((step**t * sympy.Matrix([5, 0]))[0]) for t in range(9)]
    assert momentum_descent(lambda w: 2 * w, np.array([5.0]), lambda t: 0.1, 8, 0.75)[:, 0] == approx(exact)
