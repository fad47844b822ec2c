"""Fitting the line y = 30x + 7, in full batches and in small ones."""

import timeit

import numpy as np
import plotly.graph_objects as go

from gdkit.jupyter.guard import Function, guarded_picture
from gdkit.lesson.plots.drawing import chart, curve, history, second
from gdkit.lesson.plots.fitting import X, Y

SLOPE, INTERCEPT = 30, 7
INPUTS = np.arange(-50.0, 50.0)
EXAMPLES = np.column_stack([INPUTS, SLOPE * INPUTS + INTERCEPT])
START = (0.3192, -0.1145)
OFF_THE_CHART = 1e8


def over_rows(linear_gradient: Function) -> Function:
    """The gradient of a batch, from the student's gradient of one example."""
    return lambda w, rows: np.mean([linear_gradient(x, y, tuple(w)) for x, y in np.asarray(rows).tolist()], axis=0)


def full_batch(
    gradient_descent: Function, linear_gradient: Function, rows: np.ndarray, rate: float, steps: int
) -> np.ndarray:
    slope = over_rows(linear_gradient)
    return np.array(gradient_descent(lambda w: slope(w, rows), np.array(START), lambda t: rate, steps), dtype=float)


def progress(title: str, path: np.ndarray) -> go.Figure:
    """Each parameter by step, against the closed form."""
    figure = chart(
        f"{title}: slope {path[-1, 0]:.3f}, intercept {path[-1, 1]:.3f}", ("step", "slope"), ("step", "intercept")
    )
    steps = np.arange(len(path)) + 1
    exact = np.polyfit(INPUTS, EXAMPLES[:, 1], deg=1)
    for k, place in enumerate([lambda trace: trace, second]):
        figure.add_trace(place(curve(steps, path[:, k], "" if k else "descent")))
        figure.add_trace(place(curve(steps[[0, -1]], [exact[k]] * 2, "" if k else "closed form", style=1)))
    return figure.update_xaxes(type="log", title_text="step + 1", dtick=1)


@guarded_picture
def line_fit(gradient_descent: Function, linear_gradient: Function, rate: float, steps: int) -> go.Figure:
    return progress(f"After {steps:,} steps", full_batch(gradient_descent, linear_gradient, EXAMPLES, rate, steps))


@guarded_picture
def scaled_line_fit(gradient_descent: Function, linear_gradient: Function, rate: float, steps: int) -> go.Figure:
    centre, spread = INPUTS.mean(), INPUTS.std()
    rows = np.column_stack([(INPUTS - centre) / spread, EXAMPLES[:, 1]])
    slopes, intercepts = full_batch(gradient_descent, linear_gradient, rows, rate, steps).T
    in_old_units = np.column_stack([slopes / spread, intercepts - slopes * centre / spread])
    return progress(f"With x scaled, after {steps:,} steps", in_old_units)


@guarded_picture
def batch_sizes(
    minibatch_descent: Function,
    minibatches: Function,
    linear_gradient: Function,
    runs: list[tuple[int, float]],
    epochs: int,
) -> go.Figure:
    traces = []
    for k, (size, rate) in enumerate(runs):
        path = minibatch_descent(
            over_rows(linear_gradient),
            np.array(START),
            lambda size=size: minibatches(EXAMPLES.copy(), size),
            lambda epoch, rate=rate: rate,
            epochs,
        )
        distances = np.linalg.norm(np.array(path, dtype=float) - (SLOPE, INTERCEPT), axis=1)
        name = f"batches of {size}, step size {rate:g}"
        if (lost := np.flatnonzero(~(distances < OFF_THE_CHART))).size:
            distances, name = np.append(distances[: lost[0]], OFF_THE_CHART), f"{name}: diverges"
        traces.append(history(distances, name, k % 4))
    figure = chart("Smaller batches take more steps in an epoch", ("epoch", "distance from (30, 7)"), traces=traces)
    return figure.update_yaxes(type="log", range=[-5, 8]).update_layout(margin_t=110)


@guarded_picture
def batch_cost(gradient: Function, sizes: list[int]) -> go.Figure:
    per_step = []
    for size in sizes:
        x, y = np.resize(X, size), np.resize(Y, size)
        per_step.append(min(timeit.repeat(lambda x=x, y=y: gradient([2.0, 2.0], x, y), number=1, repeat=7)))  # type: ignore[misc]
    per_epoch = np.array(per_step) * max(sizes) / sizes
    step, epoch = (
        curve(sizes, 1000 * np.array(seconds)).update(mode="lines+markers") for seconds in (per_step, per_epoch)
    )
    panels = (("batch size", "milliseconds for a step"), ("batch size", f"milliseconds for {max(sizes):,} points"))
    figure = chart("What your gradient costs on this computer", *panels, traces=[step, second(epoch)])
    return figure.update_xaxes(type="log", dtick=1).update_yaxes(type="log", dtick="D2", tickformat="~g")
