"""Holds the lesson's pictures. Each takes the student's functions as arguments, and draws what they compute."""

from gdkit.lesson.plots.any_model import model_fit, repeated, slope_check
from gdkit.lesson.plots.bowl import bowl_arrows, bowl_descent, quotient_error, secant
from gdkit.lesson.plots.fitting import best_curve, data, guesses, loss_contours, loss_surface
from gdkit.lesson.plots.line import batch_cost, batch_sizes, line_fit, scaled_line_fit
from gdkit.lesson.plots.sine_descent import (
    batch_arrows,
    descent_on_contours,
    descent_on_surface,
    gradient_arrows,
    gradient_check,
    momentum,
    restarts,
    step_size_rules,
    step_sizes,
)
