"""Draws the fitting of the line y = 30x + 7, in full batches and in small ones."""

import timeit
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gdkit.jupyter.guard import Function, guarded_picture
from gdkit.lesson.plots.drawing import STYLES, chart, curve, floats, history, second
from gdkit.lesson.plots.fitting import X, Y

SLOPE = 30
INTERCEPT = 7
INPUTS = np.arange(-50.0, 50.0)
EXAMPLES = np.column_stack([INPUTS, SLOPE * INPUTS + INTERCEPT])
START = (0.3192, -0.1145)
OFF_THE_CHART = 1e8
TIMINGS = 7  # of which the fastest counts


def over_rows(linear_gradient: Function) -> Function:
    """Return a function for the gradient of a batch, made from the student's gradient of one example."""

    def gradients(w: np.ndarray, rows: Any) -> list[Any]:
        examples = np.asarray(rows).tolist()
        return [linear_gradient(x, y, tuple(w)) for x, y in examples]

    return lambda w, rows: np.mean(gradients(w, rows), axis=0)


def full_batch(
    gradient_descent: Function, linear_gradient: Function, rows: np.ndarray, rate: float, steps: int
) -> np.ndarray:
    """Return the path of a descent that uses all the rows at every step."""
    slope = over_rows(linear_gradient)
    path = gradient_descent(lambda w: slope(w, rows), np.array(START), lambda t: rate, steps)
    return floats(path)


def progress(title: str, path: np.ndarray) -> go.Figure:
    """Plot each parameter by step, against the closed form."""
    title += f": slope {path[-1, 0]:.3f}, intercept {path[-1, 1]:.3f}"
    steps = np.arange(len(path)) + 1  # a log scale has no 0
    first_and_last = steps[[0, -1]]
    exact_slope, exact_intercept = np.polyfit(INPUTS, EXAMPLES[:, 1], deg=1)
    traces = [
        curve(steps, path[:, 0], "descent"),
        curve(first_and_last, [exact_slope, exact_slope], "closed form", style=1),
        second(curve(steps, path[:, 1])),
        second(curve(first_and_last, [exact_intercept, exact_intercept], style=1)),
    ]
    figure = chart(title, ("step", "slope"), ("step", "intercept"), traces=traces)
    return figure.update_xaxes(type="log", title_text="step + 1", dtick=1)


@guarded_picture
def line_fit(gradient_descent: Function, linear_gradient: Function, rate: float, steps: int) -> go.Figure:
    """Plot a descent towards the line's slope and intercept."""
    path = full_batch(gradient_descent, linear_gradient, EXAMPLES, rate, steps)
    return progress(f"After {steps:,} steps", path)


@guarded_picture
def scaled_line_fit(gradient_descent: Function, linear_gradient: Function, rate: float, steps: int) -> go.Figure:
    """Plot the same descent with x standardised, in the units of the line as it was."""
    centre = INPUTS.mean()
    spread = INPUTS.std()
    rows = np.column_stack([(INPUTS - centre) / spread, EXAMPLES[:, 1]])
    slopes, intercepts = full_batch(gradient_descent, linear_gradient, rows, rate, steps).T
    in_old_units = np.column_stack([slopes / spread, intercepts - slopes * centre / spread])
    return progress(f"With x scaled, after {steps:,} steps", in_old_units)


def distance_by_epoch(path: np.ndarray, name: str, style: int) -> go.Scatter:
    """Return a curve of the path's distance from the true line. One that diverges ends where it leaves the chart."""
    distances = np.linalg.norm(path - (SLOPE, INTERCEPT), axis=1)
    is_on_the_chart = distances < OFF_THE_CHART  # which NaN is not
    if is_on_the_chart.all():
        return history(distances, name, style)
    first_lost = np.flatnonzero(~is_on_the_chart)[0]
    shown = np.append(distances[:first_lost], OFF_THE_CHART)
    return history(shown, f"{name}: diverges", style)


@guarded_picture
def batch_sizes(
    minibatch_descent: Function,
    minibatches: Function,
    linear_gradient: Function,
    runs: list[tuple[int, float]],
    epochs: int,
) -> go.Figure:
    """Plot the distance from the line by epoch, for each run's batch size and step size."""
    traces = []
    for position, (size, rate) in enumerate(runs):
        path = minibatch_descent(
            over_rows(linear_gradient),
            np.array(START),
            lambda size=size: minibatches(EXAMPLES.copy(), size),
            lambda epoch, rate=rate: rate,
            epochs,
        )
        name = f"batches of {size}, step size {rate:g}"
        traces.append(distance_by_epoch(floats(path), name, style=position % len(STYLES)))
    figure = chart("Smaller batches take more steps in an epoch", ("epoch", "distance from (30, 7)"), traces=traces)
    return figure.update_yaxes(type="log", range=[-5, 8]).update_layout(margin_t=110)


def seconds_for_a_step(gradient: Function, size: int) -> float:
    """Time the student's gradient on a batch of this size."""
    x = np.resize(X, size)
    y = np.resize(Y, size)
    return min(timeit.repeat(lambda: gradient([2.0, 2.0], x, y), number=1, repeat=TIMINGS))


def milliseconds_by_size(sizes: list[int], seconds: np.ndarray) -> go.Scatter:
    return curve(sizes, 1000 * seconds).update(mode="lines+markers")


@guarded_picture
def batch_cost(gradient: Function, sizes: list[int]) -> go.Figure:
    """Plot the time that a step and an epoch take on this computer, for each batch size."""
    per_step = np.array([seconds_for_a_step(gradient, size) for size in sizes])
    points_in_an_epoch = max(sizes)
    per_epoch = per_step * points_in_an_epoch / sizes
    figure = chart(
        "What your gradient costs on this computer",
        ("batch size", "milliseconds for a step"),
        ("batch size", f"milliseconds for {points_in_an_epoch:,} points"),
        traces=[milliseconds_by_size(sizes, per_step), second(milliseconds_by_size(sizes, per_epoch))],
    )
    figure.update_xaxes(type="log", dtick=1)
    return figure.update_yaxes(type="log", dtick="D2", tickformat="~g")
