"""Gathers the lesson's reference answers, to import by name."""

from gdkit.lesson import model
from solutions.questions.avg_sq_loss import avg_sq_loss
from solutions.questions.gradient import gradient
from solutions.questions.gradient_descent import gradient_descent
from solutions.questions.grid_search import grid_search
from solutions.questions.line_search import line_search
from solutions.questions.linear_gradient import linear_gradient
from solutions.questions.minibatch_descent import minibatch_descent
from solutions.questions.minibatches import minibatches
from solutions.questions.momentum_descent import momentum_descent
from solutions.questions.partial_derivative import partial_derivative
