"""Draws the slopes of simple functions, from the student's difference quotient."""

import numpy as np
import plotly.graph_objects as go

from gdkit.jupyter.guard import Function, guarded_picture
from gdkit.lesson.data import Vector
from gdkit.lesson.plots.drawing import BLACK, NUDGE, RED, arrows, chart, curve, floats, trail, with_slider
from gdkit.lesson.plots.landscape import Landscape

EDGE_OF_THE_MAP = 3
STEPS = 20


@guarded_picture
def secant(partial_derivative: Function, steps: list[float]) -> go.Figure:
    """Plot the secant of x² at 1 beside its tangent, with a slider for h."""
    across = np.linspace(0.4, 1.7, 60)
    parabola = curve(across, across**2, "f(x) = x²")
    tangent = curve(across, 2 * across - 1, "tangent, slope 2", style=2)
    marker = dict(color=RED, size=9)
    choices = {}
    for h in steps:
        slope = partial_derivative(lambda x: x**2, [1.0], 0, h)
        ends = go.Scatter(x=[1, 1 + h], y=[1, (1 + h) ** 2], mode="markers", marker=marker, showlegend=False)
        line = curve(across, 1 + slope * (across - 1), f"your secant, slope {slope:.4g}", style=1)
        choices[f"{h:g}"] = [line, ends]
    figure = chart("A secant closes in on the tangent at x = 1", ("x", "f(x)"), traces=[parabola, tangent])
    figure.update_layout(yaxis_range=[-0.3, 3], width=680, height=520)
    return with_slider(figure, "h = ", choices)


@guarded_picture
def quotient_error(partial_derivative: Function) -> go.Figure:
    """Plot how far the quotient of x² at 1 is from the true slope, for each size of h."""
    true_slope = 2
    steps = np.logspace(-16, 0, 65)
    errors = [abs(partial_derivative(lambda x: x**2, [1.0], 0, float(h)) - true_slope) for h in steps]
    figure = chart("How far the quotient is from the true slope", ("h", "error"), traces=[curve(steps, errors)])
    return figure.update_xaxes(type="log").update_yaxes(type="log")


def slope_of(f: Function, partial_derivative: Function) -> Function:
    """Return the gradient of f(x, y) as a function of one array, made of the student's quotients."""

    def quotient(w: Vector, index: int) -> float:
        point = [float(coordinate) for coordinate in w]
        return partial_derivative(f, point, index, NUDGE)

    return lambda w: np.array([quotient(w, 0), quotient(w, 1)])


def map_of(f: Function) -> Landscape:
    """Return the heights of f(x, y) around the origin."""
    return Landscape.of(lambda w: f(*w), -EDGE_OF_THE_MAP, EDGE_OF_THE_MAP, "f(x, y)")


@guarded_picture
def bowl_arrows(partial_derivative: Function, f: Function) -> go.Figure:
    """Plot the gradient of f as arrows on its map."""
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
    """Plot the path of a descent on the map of f, or of an ascent if `climb` is set."""
    slope = slope_of(f, partial_derivative)
    if climb:
        path = gradient_descent(lambda w: -slope(w), floats(start), lr, STEPS)
        title = "Gradient ascent"
        colour = BLACK
    else:
        path = gradient_descent(slope, floats(start), lr, STEPS)
        title = "Gradient descent"
        colour = RED

    end = floats(path)[-1]
    if (abs(end) <= EDGE_OF_THE_MAP).all():
        legend = f"{STEPS} steps, from the square to the star"
    else:
        title += " diverges: the path leaves the map"
        legend = "each step overshoots by more; try a smaller size"
    return map_of(f).contours(title, trail(path, legend, colour), labels=("x", "y"))
