"""Holds the data, guesses, and the loss over a grid."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gdkit.jupyter.guard import Function, guarded_picture
from gdkit.lesson.data import Vector, load_data, model
from gdkit.lesson.plots.drawing import BLACK, RED, STYLES, chart, curve, second
from gdkit.lesson.plots.landscape import Landscape

X, Y = load_data()


def on_the_data(function: Function) -> Function:
    """Turn a function of (w, x, y) into one of w alone. Copies keep a faulty answer from spoiling the data."""
    # Indexing by () takes a single number out of its array, and leaves any other array as it is.
    return lambda w: np.array(function(w, X.copy(), Y.copy()), dtype=float)[()]


def data_points() -> go.Scatter:
    return go.Scatter(x=X, y=Y, mode="markers", name="data", marker_color=BLACK)


def wave(w: Vector, style: int = 0) -> go.Scatter:
    """Return the model's curve for the weights w, across the data."""
    across = np.linspace(X.min(), X.max(), 200)
    return curve(across, model(w, across), f"w = [{w[0]:.3g}, {w[1]:.3g}]", style)


@guarded_picture
def data() -> go.Figure:
    """Plot the lesson's data."""
    return chart("Fifty noisy measurements", ("x", "y"), traces=[data_points()])


@guarded_picture
def guesses(avg_sq_loss: Function, weights: list[Vector]) -> go.Figure:
    """Plot the curve of each guess over the data, beside a bar for its loss."""
    waves = [wave(w, position % len(STYLES)) for position, w in enumerate(weights)]
    loss = on_the_data(avg_sq_loss)
    losses = [loss(w) for w in weights]
    colours = [trace.line.color for trace in waves]
    labels = [str(w) for w in weights]
    bars = go.Bar(x=labels, y=losses, marker_color=colours, texttemplate="%{y:.3f}", showlegend=False)
    traces = [data_points(), *waves, second(bars)]
    return chart("Guesses and their losses", ("x", "y"), ("w", "loss"), traces=traces)


def table_of_losses(grid_search: Function, avg_sq_loss: Function, values: np.ndarray) -> pd.DataFrame:
    """Run the student's grid search with these values for both weights, and return its table as floats."""
    table = grid_search(on_the_data(avg_sq_loss), values.copy(), values.copy())
    return table[["w0", "w1", "loss"]].astype(float)


def landscape_of(table: pd.DataFrame) -> Landscape:
    """Arrange the losses in a grid search's table as heights over its grid."""
    grid = table.pivot(index="w1", columns="w0", values="loss")
    return Landscape(grid.columns.to_numpy(), grid.index.to_numpy(), grid.to_numpy())


@guarded_picture
def best_curve(grid_search: Function, avg_sq_loss: Function, values: np.ndarray) -> go.Figure:
    """Plot the curve of the grid's best pair over the data."""
    table = table_of_losses(grid_search, avg_sq_loss, values)
    w0, w1, loss = table.iloc[0]
    title = f"The best of {len(table)} pairs has a loss of {loss:.4f}"
    return chart(title, ("x", "y"), traces=[data_points(), wave([w0, w1])])


@guarded_picture
def loss_surface(grid_search: Function, avg_sq_loss: Function, values: np.ndarray) -> go.Figure:
    """Plot the losses of the grid in 3-D, and mark the best pair."""
    table = table_of_losses(grid_search, avg_sq_loss, values)
    best_row = table.to_numpy()[:1]
    return landscape_of(table).surface("The loss as a surface", best_row, "best of the grid")


@guarded_picture
def loss_contours(grid_search: Function, avg_sq_loss: Function, values: np.ndarray) -> go.Figure:
    """Plot the losses of the grid as a map, and mark the best pair."""
    table = table_of_losses(grid_search, avg_sq_loss, values)
    w0, w1, _ = table.iloc[0]
    star = dict(symbol="star", size=16, color=RED, line=dict(color="white", width=1))
    best = go.Scatter(x=[w0], y=[w1], mode="markers", marker=star, name="best of the grid", showlegend=True)
    return landscape_of(table).contours("The same loss, from above", best)
