"""Holds a function of two weights, drawn as a map or as a surface."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gdkit.jupyter.guard import Function
from gdkit.lesson.plots.drawing import RED, TEMPLATE, chart

LOW_IS_DARK = [[0, "#2b6ca8"], [0.5, "#a9cbe6"], [1, "#f7fbff"]]
W0 = "w<sub>0</sub>"
W1 = "w<sub>1</sub>"


@dataclass
class Landscape:
    """These are heights over a grid. As Plotly expects, `heights[i][j]` is above `(across[j], up[i])`."""

    across: np.ndarray
    up: np.ndarray
    heights: np.ndarray
    name: str = "loss"

    @classmethod
    def of(cls, height: Function, low: float, high: float, name: str = "loss", points: int = 50) -> "Landscape":
        """Measure `height` over a square grid that runs from `low` to `high`."""
        axis = np.linspace(low, high, points)
        heights = []
        for up in axis:
            heights.append([height(np.array([across, up])) for across in axis])
        return cls(axis, axis, np.array(heights, dtype=np.float32), name)

    def contours(self, title: str, *traces: Any, labels: tuple[str, str] = (W0, W1), beside: Any = ()) -> go.Figure:
        """Return a square map with the traces on it. `beside` labels the axes of a second panel."""
        contour = go.Contour(
            x=self.across,
            y=self.up,
            z=self.heights,
            colorscale=LOW_IS_DARK,
            line=dict(width=0.5, color="#7d97ad"),
            showscale=not beside,
            colorbar=dict(title_text=self.name, thickness=14),
        )
        if beside:
            panels = [labels, beside]
            size = dict(height=520, width=None)
        else:
            panels = [labels]
            size = dict(height=600, width=680)
        figure = chart(title, *panels, traces=[contour, *traces])
        return figure.update_layout(
            xaxis=dict(range=self.across[[0, -1]].tolist(), constrain="domain"),
            yaxis=dict(range=self.up[[0, -1]].tolist(), constrain="domain", scaleanchor="x"),
            **size,
        )

    def surface(self, title: str, points: np.ndarray, name: str) -> go.Figure:
        """Return the surface in 3-D, with `points` (rows of w0, w1, height) marked on it."""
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
        sheet.update(hovertemplate=hover)
        marks.update(hovertemplate=hover)
        layout = dict(template=TEMPLATE, title_text=title, scene=scene, height=560, margin=dict(l=0, r=0, b=10))
        return go.Figure([sheet, marks], layout)
