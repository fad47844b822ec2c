"""The reference answers. Each signature and docstring becomes the student's stub."""

from gdkit.data import model
from solutions.questions.avg_sq_loss.answer import avg_sq_loss
from solutions.questions.gradient.answer import gradient
from solutions.questions.gradient_descent.answer import gradient_descent
from solutions.questions.grid_search.answer import grid_search
from solutions.questions.line_search.answer import line_search
from solutions.questions.linear_gradient.answer import linear_gradient
from solutions.questions.minibatch_descent.answer import minibatch_descent
from solutions.questions.minibatches.answer import minibatches
from solutions.questions.momentum_descent.answer import momentum_descent
from solutions.questions.partial_derivative.answer import partial_derivative
