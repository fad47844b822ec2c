"""Holds pictures for any model and data, and a loop for lessons in which students write none."""

import numpy as np
import plotly.graph_objects as go

from gdkit.jupyter.guard import Function, guarded_picture
from gdkit.lesson.data import Vector
from gdkit.lesson.plots.drawing import (
    BLACK,
    LOSS_BY_STEP,
    NUDGE,
    PLACES_COMPARED,
    agreement,
    chart,
    curve,
    floats,
    history,
    second,
)

Data = tuple[np.ndarray, np.ndarray]  # x and y


def repeated(step: Function) -> Function:
    """Return a function that takes `step` again and again, and returns every place that it visits."""

    def descend(slope_at: Function, start: np.ndarray, size_at: Function, count: int) -> np.ndarray:
        places = [start]
        for t in range(count):
            here = places[-1]
            places.append(step(here, slope_at(here), size_at(t)))
        return np.array(places)

    return descend


def misfit(model: Function, w: np.ndarray, data: Data) -> float:
    """Return the model's average squared error on the data."""
    distance = float(np.linalg.norm(data[1] - model(w, data[0])))
    return distance**2 / len(data[0])


def slope_on_copies(slope: Function, w: np.ndarray, data: Data) -> np.ndarray:
    """Return the student's gradient at w. Copies keep a faulty answer from spoiling the data."""
    copies = map(np.copy, data)
    return floats(slope(w, *copies))


@guarded_picture
def slope_check(slope: Function, model: Function, data: Data) -> go.Figure:
    """Plot the gradient of a model with three weights against central differences of its loss."""
    places = np.random.default_rng(1).uniform(0.3, 1.7, (PLACES_COMPARED, 3))
    nudges = NUDGE * np.eye(3)
    rises = []
    for w in places:
        rises.append([misfit(model, w + nudge, data) - misfit(model, w - nudge, data) for nudge in nudges])
    by_quotient = np.array(rises) / (2 * NUDGE)
    by_calculus = np.array([slope_on_copies(slope, w, data) for w in places])
    return agreement(by_calculus, by_quotient)


@guarded_picture
def model_fit(
    descent: Function, slope: Function, model: Function, data: Data, start: Vector, lr: Function, steps: int
) -> go.Figure:
    """Plot the model before and after a descent, beside the loss at each step."""
    path = floats(descent(lambda w: slope_on_copies(slope, w, data), floats(start), lr, steps))
    losses = [misfit(model, w, data) for w in path]
    across = np.linspace(data[0].min(), data[0].max(), 200)
    traces = [
        go.Scatter(x=data[0], y=data[1], mode="markers", name="data", marker_color=BLACK),
        curve(across, model(path[0], across), "at the start", style=1),
        curve(across, model(path[-1], across), "at the end"),
        second(history(losses)),
    ]
    title = f"After {steps} steps, w = {path[-1].round(3).tolist()} and the loss is {losses[-1]:.4f}"
    figure = chart(title, ("x", "y"), LOSS_BY_STEP, traces=traces)
    return figure.update_layout(yaxis2_type="log")
