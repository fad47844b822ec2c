"""Holds the parts that pictures share."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from gdkit.jupyter.guard import Function
from gdkit.lesson.data import Vector

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE = "#0072B2"
RED = "#D55E00"
GREEN = "#009E73"
PINK = "#CC79A7"
BLACK = "#000000"

STYLES = [
    dict(color=BLUE, dash="solid"),
    dict(color=RED, dash="dash"),
    dict(color=GREEN, dash="dot"),
    dict(color=PINK, dash="dashdot"),
]
LOSS_BY_STEP = ("step", "loss")  # the labels of a panel's axes
SLIDER_HEIGHT = 70

NUDGE = 1e-6  # the h of a difference quotient
PLACES_COMPARED = 25  # where a gradient is set against its estimate

AXIS = dict(gridcolor="#e8e8e8", zerolinecolor="#cccccc", automargin=True, exponentformat="power")
TEMPLATE = go.layout.Template(
    layout=dict(
        xaxis=AXIS,
        yaxis=AXIS,
        margin=dict(l=60, r=30, t=90, b=50),
        title=dict(x=0.02, y=0.97, font_size=16),
        legend=dict(orientation="h", x=0, y=1.02, yanchor="bottom"),
    )
)


def floats(numbers: Vector) -> np.ndarray:
    """Return the numbers as a new array of floats."""
    return np.array(numbers, dtype=float)


def chart(title: str, *panels: tuple[str, str], traces: Sequence[Any] = ()) -> go.Figure:
    """Return a row of panels, each given by its two axis labels. `traces` go in the first."""
    figure = make_subplots(cols=len(panels), horizontal_spacing=0.12)
    figure.update_layout(template=TEMPLATE, title_text=title, height=440)
    for column, (across, up) in enumerate(panels, 1):
        figure.update_xaxes(title_text=across, col=column)
        figure.update_yaxes(title_text=up, col=column)
    return figure.add_traces(list(traces))


def second(trace: Any) -> Any:
    """Move the trace to the second panel, and return it."""
    return trace.update(xaxis="x2", yaxis="y2")


def curve(x: Any, y: Any, name: str = "", style: int = 0) -> go.Scatter:
    """Return a line in one of the `STYLES`. Only one with a name is in the legend."""
    return go.Scatter(x=x, y=y, mode="lines", name=name, showlegend=bool(name), line=STYLES[style])


def history(values: Any, name: str = "", style: int = 0) -> go.Scatter:
    """Return a curve of the values against their positions."""
    return curve(np.arange(len(values)), np.asarray(values, dtype=float), name, style)


def trail(path: Any, name: str = "", colour: str = RED) -> go.Scatter:
    """Return a path through two weights, with a square at its start and a star at its end."""
    path = np.asarray(path, dtype=float)
    stops_between = len(path) - 2
    symbols = ["square"] + ["circle"] * stops_between + ["star"]
    sizes = [10] + [5.5] * stops_between + [15]
    marker = dict(symbol=symbols, size=sizes, opacity=1, line_width=0)
    return go.Scatter(
        x=path[:, 0],
        y=path[:, 1],
        mode="lines+markers",
        name=name,
        showlegend=bool(name),
        line=dict(color=colour, width=1.5),
        marker=marker,
    )


def arrows(slope: Function, across: np.ndarray, up: np.ndarray) -> go.Scatter:
    """Return an arrow at each point of a grid, all scaled alike so that the longest just fits."""
    tails = np.array(list(product(across, up)))
    vectors = np.array([slope(tail.copy()) for tail in tails], dtype=float)
    spacing = across[1] - across[0]
    longest = np.linalg.norm(vectors, axis=1).max()
    heads = tails + vectors * 1.1 * spacing / longest

    # All are one line: a tail, a head, and then a NaN that lifts the pen. Only the head has a marker.
    gaps = np.full_like(tails, np.nan)
    points = np.stack([tails, heads, gaps], axis=1).reshape(-1, 2)
    sizes = [0, 8, 0] * len(tails)
    marker = dict(symbol="arrow", angleref="previous", size=sizes, color=BLACK, opacity=1, line_width=0)
    return go.Scatter(
        x=points[:, 0],
        y=points[:, 1],
        mode="lines+markers",
        marker=marker,
        line_color=BLACK,
        line_width=1,
        showlegend=False,
    )


def agreement(by_calculus: np.ndarray, by_quotient: np.ndarray) -> go.Figure:
    """Plot gradients by calculus against their estimates. Each has a row for a place, and a column for a weight."""
    span = [by_quotient.min(), by_quotient.max()]
    diagonal = go.Scatter(x=span, y=span, mode="lines", name="agreement", line=dict(color="#999", width=1))
    traces = [diagonal]
    weights = range(by_quotient.shape[1])
    for weight, colour, symbol in zip(weights, [BLACK, RED, BLUE], ["circle", "x", "diamond"]):
        name = f"by w<sub>{weight}</sub>"
        marker = dict(color=colour, symbol=symbol, size=8)
        dots = go.Scatter(x=by_quotient[:, weight], y=by_calculus[:, weight], mode="markers", name=name, marker=marker)
        traces.append(dots)
    largest_gap = abs(by_calculus - by_quotient).max()
    title = f"At {len(by_quotient)} places, the two differ by at most {largest_gap:.2g}"
    return chart(title, ("difference quotient", "your gradient"), traces=traces)


def with_slider(figure: go.Figure, prefix: str, choices: dict[str, list[Any]]) -> go.Figure:
    """Add a slider that shows the traces of one choice at a time.

    Every choice's traces are drawn in advance, so the slider needs no running kernel.
    """
    always_shown = ""
    owners = [always_shown] * len(figure.data)  # for each trace, the label of its choice
    for position, (label, traces) in enumerate(choices.items()):
        for trace in traces:
            trace.update(visible=position == 0)
            owners.append(label)
        figure.add_traces(traces)

    steps = []
    for label in choices:
        visible = [owner in (always_shown, label) for owner in owners]
        steps.append(dict(label=label, method="restyle", args=[{"visible": visible}]))
    slider = dict(steps=steps, currentvalue_prefix=prefix, pad_t=50)
    return figure.update_layout(sliders=[slider], height=figure.layout.height + SLIDER_HEIGHT)
