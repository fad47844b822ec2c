"""The parts that pictures share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from gdkit.jupyter.guard import Function

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, RED, GREEN, PINK, BLACK = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000"
STYLES = [dict(color=c, dash=d) for c, d in zip((BLUE, RED, GREEN, PINK), ("solid", "dash", "dot", "dashdot"))]
LOW_IS_DARK = [[0, "#2b6ca8"], [0.5, "#a9cbe6"], [1, "#f7fbff"]]
W0, W1 = "w<sub>0</sub>", "w<sub>1</sub>"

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


def chart(title: str, *panels: tuple[str, str], traces: Sequence[Any] = ()) -> go.Figure:
    """A row of panels, each given by its two axis labels. `traces` go in the first."""
    figure = make_subplots(cols=len(panels), horizontal_spacing=0.12)
    figure.update_layout(template=TEMPLATE, title_text=title, height=440)
    for column, (across, up) in enumerate(panels, 1):
        figure.update_xaxes(title_text=across, col=column).update_yaxes(title_text=up, col=column)
    return figure.add_traces(list(traces))


def second(trace: Any) -> Any:
    """The trace, moved to the second panel."""
    return trace.update(xaxis="x2", yaxis="y2")


def curve(x: Any, y: Any, name: str = "", style: int = 0) -> go.Scatter:
    return go.Scatter(x=x, y=y, mode="lines", name=name, showlegend=bool(name), line=STYLES[style])


def history(values: Any, name: str = "", style: int = 0) -> go.Scatter:
    return curve(np.arange(len(values)), np.asarray(values, dtype=float), name, style)


def trail(path: Any, name: str = "", colour: str = RED) -> go.Scatter:
    """A path through two weights: a square at its start and a star at its end."""
    path = np.asarray(path, dtype=float)
    between = len(path) - 2
    marker = dict(
        symbol=["square", *["circle"] * between, "star"], size=[10, *[5.5] * between, 15], opacity=1, line_width=0
    )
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
    """An arrow at each point of a grid, all scaled alike so that the longest just fits."""
    tails = np.array([(a, b) for a in across for b in up])
    vectors = np.array([slope(tail.copy()) for tail in tails], dtype=float)
    heads = tails + vectors * 1.1 * (across[1] - across[0]) / np.linalg.norm(vectors, axis=1).max()
    points = np.stack([tails, heads, np.full_like(tails, np.nan)], axis=1).reshape(-1, 2)
    marker = dict(
        symbol="arrow", angleref="previous", size=[0, 8, 0] * len(tails), color=BLACK, opacity=1, line_width=0
    )
    return go.Scatter(
        x=points[:, 0],
        y=points[:, 1],
        mode="lines+markers",
        marker=marker,
        line_color=BLACK,
        line_width=1,
        showlegend=False,
    )


@dataclass
class Landscape:
    """Heights over a grid. As Plotly expects, `heights[i][j]` is above `(across[j], up[i])`."""

    across: np.ndarray
    up: np.ndarray
    heights: np.ndarray
    name: str = "loss"

    @classmethod
    def of(cls, height: Function, low: float, high: float, name: str = "loss", points: int = 50) -> "Landscape":
        axis = np.linspace(low, high, points)
        heights = [[height(np.array([a, b])) for a in axis] for b in axis]
        return cls(axis, axis, np.array(heights, dtype=np.float32), name)

    def contours(self, title: str, *traces: Any, labels: tuple[str, str] = (W0, W1), beside: Any = ()) -> go.Figure:
        """A square map. `beside` labels the axes of a second panel."""
        contour = go.Contour(
            x=self.across,
            y=self.up,
            z=self.heights,
            colorscale=LOW_IS_DARK,
            line=dict(width=0.5, color="#7d97ad"),
            showscale=not beside,
            colorbar=dict(title_text=self.name, thickness=14),
        )
        panels = [labels, beside] if beside else [labels]
        figure = chart(title, *panels, traces=[contour, *traces])
        return figure.update_layout(
            xaxis=dict(range=self.across[[0, -1]].tolist(), constrain="domain"),
            yaxis=dict(range=self.up[[0, -1]].tolist(), constrain="domain", scaleanchor="x"),
            height=520 if beside else 600,
            width=None if beside else 680,
        )

    def surface(self, title: str, points: np.ndarray, name: str) -> go.Figure:
        """The surface in 3-D, with `points` (rows of w0, w1, height) marked on it."""
        sheet = go.Surface(
            x=self.across, y=self.up, z=self.heights, colorscale=LOW_IS_DARK, opacity=0.85, showscale=False
        )
        marks = go.Scatter3d(
            x=points[:, 0],
            y=points[:, 1],
            z=points[:, 2],
            name=name,
            showlegend=True,
            marker=dict(size=4, color=RED),
            line=dict(color=RED, width=5),
        )
        scene = dict(
            xaxis_title=W0,
            yaxis_title=W1,
            zaxis_title=self.name,
            aspectmode="manual",
            aspectratio=dict(x=1, y=1, z=0.55),
            camera=dict(eye=dict(x=0.8, y=-1.25, z=1.15), center=dict(z=-0.15)),
        )
        hover = f"{W0} = %{{x:.3g}}<br>{W1} = %{{y:.3g}}<br>{self.name} = %{{z:.3g}}<extra></extra>"
        return go.Figure(
            [sheet.update(hovertemplate=hover), marks.update(hovertemplate=hover)],
            dict(template=TEMPLATE, title_text=title, scene=scene, height=560, margin=dict(l=0, r=0, b=10)),
        )


def with_slider(figure: go.Figure, prefix: str, choices: dict[str, list[Any]]) -> go.Figure:
    """Every choice's traces are drawn in advance, so the slider needs no running kernel."""
    owners = [""] * len(figure.data) + [label for label, traces in choices.items() for _ in traces]
    for position, traces in enumerate(choices.values()):
        figure.add_traces([trace.update(visible=position == 0) for trace in traces])
    steps = [
        dict(label=label, method="restyle", args=[{"visible": [owner in ("", label) for owner in owners]}])
        for label in choices
    ]
    slider = dict(steps=steps, currentvalue_prefix=prefix, pad_t=50)
    return figure.update_layout(sliders=[slider], height=figure.layout.height + 70)
