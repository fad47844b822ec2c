"""Holds the sine loss's gradient, and the ways to follow it."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from gdkit.jupyter.guard import Function, guarded_picture
from gdkit.lesson.data import Vector
from gdkit.lesson.plots.drawing import (
    BLACK,
    LOSS_BY_STEP,
    NUDGE,
    PLACES_COMPARED,
    RED,
    agreement,
    arrows,
    chart,
    floats,
    history,
    second,
    trail,
    with_slider,
)
from gdkit.lesson.plots.fitting import X, Y, on_the_data
from gdkit.lesson.plots.landscape import Landscape

START = [3.0, 0.0]  # where step sizes are compared
SHORT_RUN = 60  # steps
LONG_RUN = 150
AS_GOOD_AS_THE_BEST = 0.01  # how far above the lowest loss a restart may end
BATCH_STEP_SIZE = 0.4


def losses_along(path: np.ndarray, avg_sq_loss: Function) -> np.ndarray:
    """Return the student's loss at each place on the path."""
    loss = on_the_data(avg_sq_loss)
    return np.array([loss(w) for w in floats(path)])


def near_map(avg_sq_loss: Function) -> Landscape:
    """Return the loss around its lowest point."""
    return Landscape.of(on_the_data(avg_sq_loss), -0.2, 3.3)


def wide_map(avg_sq_loss: Function) -> Landscape:
    """Return the loss over a range that takes in other valleys too."""
    return Landscape.of(on_the_data(avg_sq_loss), -1, 6, points=80)


@guarded_picture
def gradient_arrows(gradient: Function, avg_sq_loss: Function) -> go.Figure:
    """Plot the gradient as arrows on the map of the loss."""
    axis = np.linspace(0.2, 2.9, 13)
    landscape = near_map(avg_sq_loss)
    field = arrows(on_the_data(gradient), axis, axis)
    return landscape.contours("Your gradient over your loss", field)


@guarded_picture
def gradient_check(gradient: Function, partial_derivative: Function, avg_sq_loss: Function) -> go.Figure:
    """Plot the student's gradient against the student's difference quotients of the loss."""
    slope = on_the_data(gradient)
    loss = on_the_data(avg_sq_loss)

    def height(*w: float) -> float:
        return loss(list(w))

    def quotients(w: np.ndarray) -> list[float]:
        return [partial_derivative(height, w.tolist(), index, NUDGE) for index in (0, 1)]

    places = np.random.default_rng(1).uniform(0, 3, (PLACES_COMPARED, 2))
    by_calculus = np.array([slope(w.copy()) for w in places])
    by_quotient = np.array([quotients(w) for w in places])
    return agreement(by_calculus, by_quotient)


@guarded_picture
def descent_on_contours(
    gradient_descent: Function, gradient: Function, avg_sq_loss: Function, start: Vector, lr: Function, steps: int
) -> go.Figure:
    """Plot a descent on the map of the loss, beside the loss at each step."""
    path = floats(gradient_descent(on_the_data(gradient), floats(start), lr, steps))
    losses = losses_along(path, avg_sq_loss)
    end = path[-1]
    title = f"After {steps} steps, w = [{end[0]:.4f}, {end[1]:.4f}] and the loss is {losses[-1]:.5f}"
    traces = [trail(path, "from the square to the star"), second(history(losses))]
    return near_map(avg_sq_loss).contours(title, *traces, beside=LOSS_BY_STEP)


@guarded_picture
def descent_on_surface(
    gradient_descent: Function, gradient: Function, avg_sq_loss: Function, start: Vector, lr: Function, steps: int
) -> go.Figure:
    """Plot a descent on the surface of the loss, in 3-D."""
    path = floats(gradient_descent(on_the_data(gradient), floats(start), lr, steps))
    points = np.column_stack([path, losses_along(path, avg_sq_loss)])
    return near_map(avg_sq_loss).surface("The same path, on the surface", points, "path")


@guarded_picture
def step_sizes(gradient_descent: Function, gradient: Function, avg_sq_loss: Function, sizes: list[float]) -> go.Figure:
    """Plot a descent and its losses, with a slider for its constant step size."""
    choices = {}
    for size in sizes:
        path = gradient_descent(on_the_data(gradient), floats(START), lambda t, size=size: size, SHORT_RUN)
        on_the_map = trail(path)
        losses = history(losses_along(path, avg_sq_loss))
        choices[f"{size:g}"] = [on_the_map, second(losses)]
    figure = near_map(avg_sq_loss).contours("Sixty steps of one size", beside=LOSS_BY_STEP)
    figure.update_layout(yaxis2_range=[0, 1.4])
    return with_slider(figure, "step size = ", choices)


@guarded_picture
def step_size_rules(
    gradient_descent: Function,
    line_search: Function,
    gradient: Function,
    avg_sq_loss: Function,
    candidates: list[float],
) -> go.Figure:
    """Plot the loss by step for a small step size, a large one, a shrinking one and a line search."""
    slope = on_the_data(gradient)
    loss = on_the_data(avg_sq_loss)

    def descend(direction: Function, lr: Function) -> np.ndarray:
        return gradient_descent(direction, floats(START), lr, SHORT_RUN)

    def best_step(w: np.ndarray) -> np.ndarray:
        size = line_search(loss, floats(w), -slope(w), list(candidates))
        return size * slope(w)

    paths = {}
    paths["always 0.02"] = descend(slope, lambda t: 0.02)
    paths["always 0.3"] = descend(slope, lambda t: 0.3)
    paths["1/√(t+1)"] = descend(slope, lambda t: (t + 1) ** -0.5)
    paths["line search"] = descend(best_step, lambda t: 1)  # the step already has its size

    traces = []
    for style, (name, path) in enumerate(paths.items()):
        traces.append(history(losses_along(path, avg_sq_loss), name, style))
    return chart("Four rules for the step size", LOSS_BY_STEP, traces=traces)


@guarded_picture
def momentum(
    momentum_descent: Function, gradient: Function, avg_sq_loss: Function, start: Vector, beta: float
) -> go.Figure:
    """Plot a descent with momentum and one without, beside their losses."""
    traces = []
    for share, colour, dash in ((beta, RED, "solid"), (0.0, BLACK, "dash")):
        path = momentum_descent(on_the_data(gradient), floats(start), lambda t: 0.1, LONG_RUN, share)
        losses = history(losses_along(path, avg_sq_loss), f"β = {share:g}")
        losses.update(line=dict(color=colour, dash=dash))
        traces += [trail(path, colour=colour), second(losses)]
    return wide_map(avg_sq_loss).contours("With and without momentum", *traces, beside=LOSS_BY_STEP)


@guarded_picture
def restarts(gradient_descent: Function, gradient: Function, avg_sq_loss: Function, count: int, seed: int) -> go.Figure:
    """Plot descents from random starts, beside their final losses. Those that reach the lowest are coloured."""
    starts = np.random.default_rng(seed).uniform(0, 5, (count, 2))
    paths = []
    for start in starts:
        path = gradient_descent(on_the_data(gradient), start, lambda t: 0.1, LONG_RUN)
        paths.append(floats(path))

    ends = np.array([path[-1] for path in paths])
    final_losses = losses_along(ends, avg_sq_loss)
    lowest = final_losses.min()
    colours = [RED if loss < lowest + AS_GOOD_AS_THE_BEST else BLACK for loss in final_losses]

    best_first = final_losses.argsort()
    ranks = np.arange(1, count + 1)
    bars = go.Bar(x=ranks, y=final_losses[best_first], marker_color=np.array(colours)[best_first], showlegend=False)
    trails = [trail(path[::5], colour=colour) for path, colour in zip(paths, colours)]
    title = f"{colours.count(RED)} of {count} random starts reach the lowest loss found, {lowest:.4f}"
    return wide_map(avg_sq_loss).contours(title, *trails, second(bars), beside=("run, best first", "final loss"))


@guarded_picture
def batch_arrows(
    minibatches: Function, gradient: Function, avg_sq_loss: Function, at: Vector, sizes: list[int]
) -> go.Figure:
    """Plot the step that each batch would take from `at`, and that of all the data, with a slider for batch size."""

    def arrow(rows: Any, name: str, colour: str, width: int, in_legend: bool = True) -> go.Scatter:
        columns = floats(rows).T.copy()
        slope = floats(gradient(floats(at), *columns))
        ends = np.array([at, floats(at) - BATCH_STEP_SIZE * slope])
        marker = dict(symbol="arrow", angleref="previous", size=[0, 8 + 2 * width])
        line = dict(color=colour, width=width)
        return go.Scatter(x=ends[:, 0], y=ends[:, 1], name=name, showlegend=in_legend, marker=marker, line=line)

    all_rows = np.column_stack([X, Y])
    choices = {}
    for size in sizes:
        traces = []
        for position, batch in enumerate(minibatches(all_rows.copy(), size)):
            traces.append(arrow(batch, "one batch", RED, width=1, in_legend=position == 0))
        traces.append(arrow(all_rows, "all the data", BLACK, width=3))
        choices[str(size)] = traces
    figure = near_map(avg_sq_loss).contours("The step that each batch would take")
    return with_slider(figure, "batch size = ", choices)
