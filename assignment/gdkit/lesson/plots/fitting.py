"""The data, guesses, and the loss over a grid."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gdkit.jupyter.guard import Function, guarded_picture
from gdkit.lesson.data import Vector, load_data, model
from gdkit.lesson.plots.drawing import BLACK, RED, STYLES, Landscape, chart, curve, second

X, Y = load_data()


def on_the_data(function: Function) -> Function:
    """A function of (w, x, y) as a function of w alone. Copies keep a faulty answer from spoiling the data."""
    return lambda w: np.array(function(w, X.copy(), Y.copy()), dtype=float)[()]


def points() -> go.Scatter:
    return go.Scatter(x=X, y=Y, mode="markers", name="data", marker_color=BLACK)


def wave(w: Vector, style: int = 0) -> go.Scatter:
    across = np.linspace(X.min(), X.max(), 200)
    return curve(across, model(w, across), f"w = [{w[0]:.3g}, {w[1]:.3g}]", style)


@guarded_picture
def data() -> go.Figure:
    return chart("Fifty noisy measurements", ("x", "y"), traces=[points()])


@guarded_picture
def guesses(avg_sq_loss: Function, weights: list[Vector]) -> go.Figure:
    waves = [wave(w, k % len(STYLES)) for k, w in enumerate(weights)]
    losses = [on_the_data(avg_sq_loss)(w) for w in weights]
    colours = [each.line.color for each in waves]
    bars = go.Bar(
        x=[str(w) for w in weights], y=losses, marker_color=colours, texttemplate="%{y:.3f}", showlegend=False
    )
    return chart("Guesses and their losses", ("x", "y"), ("w", "loss"), traces=[points(), *waves, second(bars)])


def searched(grid_search: Function, avg_sq_loss: Function, values: np.ndarray) -> pd.DataFrame:
    return grid_search(on_the_data(avg_sq_loss), values.copy(), values.copy())[["w0", "w1", "loss"]].astype(float)


def landscape(table: pd.DataFrame) -> Landscape:
    grid = table.pivot(index="w1", columns="w0", values="loss")
    return Landscape(grid.columns.to_numpy(), grid.index.to_numpy(), grid.to_numpy())


@guarded_picture
def best_curve(grid_search: Function, avg_sq_loss: Function, values: np.ndarray) -> go.Figure:
    table = searched(grid_search, avg_sq_loss, values)
    w0, w1, loss = table.iloc[0]
    title = f"The best of {len(table)} pairs has a loss of {loss:.4f}"
    return chart(title, ("x", "y"), traces=[points(), wave([w0, w1])])


@guarded_picture
def loss_surface(grid_search: Function, avg_sq_loss: Function, values: np.ndarray) -> go.Figure:
    table = searched(grid_search, avg_sq_loss, values)
    return landscape(table).surface("The loss as a surface", table.to_numpy()[:1], "best of the grid")


@guarded_picture
def loss_contours(grid_search: Function, avg_sq_loss: Function, values: np.ndarray) -> go.Figure:
    table = searched(grid_search, avg_sq_loss, values)
    w0, w1, _ = table.iloc[0]
    star = dict(symbol="star", size=16, color=RED, line=dict(color="white", width=1))
    best = go.Scatter(x=[w0], y=[w1], mode="markers", marker=star, name="best of the grid", showlegend=True)
    return landscape(table).contours("The same loss, from above", best)
