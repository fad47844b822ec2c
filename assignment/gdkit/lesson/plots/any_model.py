"""Pictures for any model and data, and a loop for lessons in which students write none."""

from itertools import accumulate

import numpy as np
import plotly.graph_objects as go

from gdkit.jupyter.guard import Function, guarded_picture
from gdkit.lesson.data import Vector
from gdkit.lesson.plots.drawing import BLACK, chart, curve, history, second
from gdkit.lesson.plots.sine_descent import LOSS_BY_STEP, agreement, floats

Data = tuple[np.ndarray, np.ndarray]


def repeated(step: Function) -> Function:
    """A function that takes `step` again and again, and returns every place that it visits."""

    def descend(slope_at: Function, start: np.ndarray, size_at: Function, count: int) -> np.ndarray:
        return np.array(list(accumulate(range(count), lambda w, t: step(w, slope_at(w), size_at(t)), initial=start)))

    return descend


def misfit(model: Function, w: np.ndarray, data: Data) -> float:
    return float(np.linalg.norm(data[1] - model(w, data[0]))) ** 2 / len(data[0])


@guarded_picture
def slope_check(slope: Function, model: Function, data: Data) -> go.Figure:
    places = np.random.default_rng(1).uniform(0.3, 1.7, (25, 3))
    nudges = 1e-6 * np.eye(3)
    rises = [[misfit(model, w + nudge, data) - misfit(model, w - nudge, data) for nudge in nudges] for w in places]
    return agreement(np.array([floats(slope(w, *map(np.copy, data))) for w in places]), np.array(rises) / 2e-6)


@guarded_picture
def model_fit(
    descent: Function, slope: Function, model: Function, data: Data, start: Vector, lr: Function, steps: int
) -> go.Figure:
    path = floats(descent(lambda w: floats(slope(w, *map(np.copy, data))), floats(start), lr, steps))
    losses, across = [misfit(model, w, data) for w in path], np.linspace(data[0].min(), data[0].max(), 200)
    traces = [
        go.Scatter(x=data[0], y=data[1], mode="markers", name="data", marker_color=BLACK),
        curve(across, model(path[0], across), "at the start", style=1),
        curve(across, model(path[-1], across), "at the end"),
        second(history(losses)),
    ]
    title = f"After {steps} steps, w = {path[-1].round(3).tolist()} and the loss is {losses[-1]:.4f}"
    return chart(title, ("x", "y"), LOSS_BY_STEP, traces=traces).update_layout(yaxis2_type="log")
