"""Slopes of simple functions, from the student's difference quotient."""

import numpy as np
import plotly.graph_objects as go

from gdkit.jupyter.guard import Function, guarded_picture
from gdkit.lesson.data import Vector
from gdkit.lesson.plots.drawing import BLACK, RED, Landscape, arrows, chart, curve, trail, with_slider


@guarded_picture
def secant(partial_derivative: Function, steps: list[float]) -> go.Figure:
    across = np.linspace(0.4, 1.7, 60)
    lines = [curve(across, across**2, "f(x) = x²"), curve(across, 2 * across - 1, "tangent, slope 2", style=2)]
    choices = {}
    for h in steps:
        slope = partial_derivative(lambda x: x**2, [1.0], 0, h)
        ends = go.Scatter(
            x=[1, 1 + h], y=[1, (1 + h) ** 2], mode="markers", marker=dict(color=RED, size=9), showlegend=False
        )
        choices[f"{h:g}"] = [curve(across, 1 + slope * (across - 1), f"your secant, slope {slope:.4g}", style=1), ends]
    figure = chart("A secant closes in on the tangent at x = 1", ("x", "f(x)"), traces=lines)
    return with_slider(figure.update_layout(yaxis_range=[-0.3, 3], width=680, height=520), "h = ", choices)


@guarded_picture
def quotient_error(partial_derivative: Function) -> go.Figure:
    steps = np.logspace(-16, 0, 65)
    errors = [abs(partial_derivative(lambda x: x**2, [1.0], 0, float(h)) - 2) for h in steps]
    figure = chart("How far the quotient is from the true slope", ("h", "error"), traces=[curve(steps, errors)])
    return figure.update_xaxes(type="log").update_yaxes(type="log")


def slope_of(f: Function, partial_derivative: Function) -> Function:
    return lambda w: np.array([partial_derivative(f, [float(v) for v in w], k, 1e-6) for k in (0, 1)])


def map_of(f: Function) -> Landscape:
    return Landscape.of(lambda w: f(*w), -3, 3, "f(x, y)")


@guarded_picture
def bowl_arrows(partial_derivative: Function, f: Function) -> go.Figure:
    axis = np.linspace(-2.25, 2.25, 8)
    field = arrows(slope_of(f, partial_derivative), axis, axis)
    return map_of(f).contours("The gradient, as arrows drawn to a common scale", field, labels=("x", "y"))


@guarded_picture
def bowl_descent(
    gradient_descent: Function,
    partial_derivative: Function,
    f: Function,
    start: Vector,
    lr: Function,
    climb: bool = False,
) -> go.Figure:
    slope = slope_of(f, partial_derivative)
    path = gradient_descent((lambda w: -slope(w)) if climb else slope, np.array(start, dtype=float), lr, 20)
    title, legend = "Gradient ascent" if climb else "Gradient descent", "20 steps, from the square to the star"
    if not (abs(np.array(path, dtype=float)[-1]) <= 3).all():
        title, legend = f"{title} diverges: the path leaves the map", "each step overshoots by more; try a smaller size"
    return map_of(f).contours(title, trail(path, legend, BLACK if climb else RED), labels=("x", "y"))
