"""The sine loss's gradient, and the ways to follow it."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from gdkit.jupyter.guard import Function, guarded_picture
from gdkit.lesson.data import Vector
from gdkit.lesson.plots.drawing import BLACK, BLUE, RED, Landscape, arrows, chart, history, second, trail, with_slider
from gdkit.lesson.plots.fitting import X, Y, on_the_data

LOSS_BY_STEP = ("step", "loss")


def floats(start: Vector) -> np.ndarray:
    return np.array(start, dtype=float)


def losses_along(path: np.ndarray, avg_sq_loss: Function) -> np.ndarray:
    return np.array([on_the_data(avg_sq_loss)(w) for w in np.array(path, dtype=float)])


def near(avg_sq_loss: Function) -> Landscape:
    return Landscape.of(on_the_data(avg_sq_loss), -0.2, 3.3)


def wide(avg_sq_loss: Function) -> Landscape:
    return Landscape.of(on_the_data(avg_sq_loss), -1, 6, points=80)


@guarded_picture
def gradient_arrows(gradient: Function, avg_sq_loss: Function) -> go.Figure:
    axis = np.linspace(0.2, 2.9, 13)
    return near(avg_sq_loss).contours("Your gradient over your loss", arrows(on_the_data(gradient), axis, axis))


@guarded_picture
def gradient_check(gradient: Function, partial_derivative: Function, avg_sq_loss: Function) -> go.Figure:
    def height(*w: float) -> float:
        return on_the_data(avg_sq_loss)(list(w))

    places = np.random.default_rng(1).uniform(0, 3, (25, 2))
    by_calculus = np.array([on_the_data(gradient)(w.copy()) for w in places])
    by_quotient = np.array([[partial_derivative(height, w.tolist(), k, 1e-6) for k in (0, 1)] for w in places])
    return agreement(by_calculus, by_quotient)


def agreement(by_calculus: np.ndarray, by_quotient: np.ndarray) -> go.Figure:
    span = [by_quotient.min(), by_quotient.max()]
    traces = [go.Scatter(x=span, y=span, mode="lines", name="agreement", line=dict(color="#999", width=1))]
    for k, colour, symbol in zip(range(by_quotient.shape[1]), [BLACK, RED, BLUE], ["circle", "x", "diamond"]):
        name = f"w<sub>{k}</sub>"
        marker = dict(color=colour, symbol=symbol, size=8)
        traces.append(
            go.Scatter(x=by_quotient[:, k], y=by_calculus[:, k], mode="markers", name=f"by {name}", marker=marker)
        )
    title = f"At 25 places, the two differ by at most {abs(by_calculus - by_quotient).max():.2g}"
    return chart(title, ("difference quotient", "your gradient"), traces=traces)


@guarded_picture
def descent_on_contours(
    gradient_descent: Function, gradient: Function, avg_sq_loss: Function, start: Vector, lr: Function, steps: int
) -> go.Figure:
    path = floats(gradient_descent(on_the_data(gradient), floats(start), lr, steps))
    losses = losses_along(path, avg_sq_loss)
    title = f"After {steps} steps, w = [{path[-1][0]:.4f}, {path[-1][1]:.4f}] and the loss is {losses[-1]:.5f}"
    traces = trail(path, "from the square to the star"), second(history(losses))
    return near(avg_sq_loss).contours(title, *traces, beside=LOSS_BY_STEP)


@guarded_picture
def descent_on_surface(
    gradient_descent: Function, gradient: Function, avg_sq_loss: Function, start: Vector, lr: Function, steps: int
) -> go.Figure:
    path = floats(gradient_descent(on_the_data(gradient), floats(start), lr, steps))
    points = np.column_stack([path, losses_along(path, avg_sq_loss)])
    return near(avg_sq_loss).surface("The same path, on the surface", points, "path")


@guarded_picture
def step_sizes(gradient_descent: Function, gradient: Function, avg_sq_loss: Function, sizes: list[float]) -> go.Figure:
    choices = {}
    for size in sizes:
        path = gradient_descent(on_the_data(gradient), floats([3, 0]), lambda t, size=size: size, 60)
        choices[f"{size:g}"] = [trail(path), second(history(losses_along(path, avg_sq_loss)))]
    figure = near(avg_sq_loss).contours("Sixty steps of one size", beside=LOSS_BY_STEP)
    return with_slider(figure.update_layout(yaxis2_range=[0, 1.4]), "step size = ", choices)


@guarded_picture
def step_size_rules(
    gradient_descent: Function,
    line_search: Function,
    gradient: Function,
    avg_sq_loss: Function,
    candidates: list[float],
) -> go.Figure:
    slope, height = on_the_data(gradient), on_the_data(avg_sq_loss)
    rules = {"always 0.02": lambda t: 0.02, "always 0.3": lambda t: 0.3, "1/√(t+1)": lambda t: (t + 1) ** -0.5}
    paths = {name: gradient_descent(slope, floats([3, 0]), lr, 60) for name, lr in rules.items()}

    def best_step(w: np.ndarray) -> np.ndarray:
        return line_search(height, floats(w), -slope(w), list(candidates)) * slope(w)

    paths["line search"] = gradient_descent(best_step, floats([3, 0]), lambda t: 1, 60)
    traces = [history(losses_along(path, avg_sq_loss), name, k) for k, (name, path) in enumerate(paths.items())]
    return chart("Four rules for the step size", LOSS_BY_STEP, traces=traces)


@guarded_picture
def momentum(
    momentum_descent: Function, gradient: Function, avg_sq_loss: Function, start: Vector, beta: float
) -> go.Figure:
    traces = []
    for share, colour, dash in ((beta, RED, "solid"), (0.0, BLACK, "dash")):
        path = momentum_descent(on_the_data(gradient), floats(start), lambda t: 0.1, 150, share)
        losses = history(losses_along(path, avg_sq_loss), f"β = {share:g}").update(line=dict(color=colour, dash=dash))
        traces += [trail(path, colour=colour), second(losses)]
    return wide(avg_sq_loss).contours("With and without momentum", *traces, beside=LOSS_BY_STEP)


@guarded_picture
def restarts(gradient_descent: Function, gradient: Function, avg_sq_loss: Function, count: int, seed: int) -> go.Figure:
    starts = np.random.default_rng(seed).uniform(0, 5, (count, 2))
    paths = [floats(gradient_descent(on_the_data(gradient), start, lambda t: 0.1, 150)) for start in starts]
    ends = losses_along(np.array([path[-1] for path in paths]), avg_sq_loss)
    colours = [RED if end < ends.min() + 0.01 else BLACK for end in ends]
    order = ends.argsort()
    bars = go.Bar(x=np.arange(1, count + 1), y=ends[order], marker_color=np.array(colours)[order], showlegend=False)
    trails = [trail(path[::5], colour=colour) for path, colour in zip(paths, colours)]
    title = f"{colours.count(RED)} of {count} random starts reach the lowest loss found, {ends.min():.4f}"
    return wide(avg_sq_loss).contours(title, *trails, second(bars), beside=("run, best first", "final loss"))


@guarded_picture
def batch_arrows(
    minibatches: Function, gradient: Function, avg_sq_loss: Function, at: Vector, sizes: list[int]
) -> go.Figure:
    def step(rows: Any, name: str, colour: str, width: int, is_first: bool = True) -> go.Scatter:
        ends = np.array([at, floats(at) - 0.4 * floats(gradient(floats(at), *np.array(rows, dtype=float).T.copy()))])
        marker = dict(symbol="arrow", angleref="previous", size=[0, 8 + 2 * width])
        line = dict(color=colour, width=width)
        return go.Scatter(x=ends[:, 0], y=ends[:, 1], name=name, showlegend=is_first, marker=marker, line=line)

    rows, choices = np.column_stack([X, Y]), {}
    for size in sizes:
        steps = [step(batch, "one batch", RED, 1, k == 0) for k, batch in enumerate(minibatches(rows.copy(), size))]
        choices[str(size)] = [*steps, step(rows, "all the data", BLACK, 3)]
    return with_slider(near(avg_sq_loss).contours("The step that each batch would take"), "batch size = ", choices)
