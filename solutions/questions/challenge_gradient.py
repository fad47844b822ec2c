"""Writes this question's file for an edition: a new model of three weights, its data, and its derivation."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np
import sympy
from sympy.printing.numpy import NumPyPrinter

x, y, z = sympy.symbols("x y z")
w0, w1, w2 = sympy.symbols("w_0 w_1 w_2")
WEIGHTS = (w0, w1, w2)

# Every model has two curves and one link of the chain rule inside each, so all are about as hard.
CURVES = [
    sympy.sin(z),
    sympy.cos(z),
    sympy.tanh(z),
    sympy.atan(z),
    sympy.exp(-(z**2)),
    sympy.log(1 + z**2),
    sympy.sqrt(1 + z**2),
    1 / (1 + z**2),
]
LESS_KNOWN = {sympy.tanh: r"\tanh' z = 1 - \tanh^2 z", sympy.atan: r"\operatorname{atan}' z = 1 / (1 + z^2)"}
INPUTS = [x, 2 * x, x / 2, x + 1, x - 1, x**2 / 2]
CONSTANTS = [sympy.Rational(quarters, 4) for quarters in (1, 2, 3, 5, 6)]
FORM_COUNT = 3  # the ways in which `random_model` puts these together

DATA_POINTS = 40
NOISE = 0.05
STEPS = 300
RATES = (0.2, 0.1, 0.05)

POOR_LOSS = 30 * NOISE**2
GOOD_LOSS = 1.3 * NOISE**2
LEVEL_SLOPE = 1e-3
ROUNDING = 1e-12


@dataclass
class Challenge:
    """A model, the data to fit it to, and where and at what rate to start descending."""

    model: sympy.Expr
    x: np.ndarray
    y: np.ndarray
    start: np.ndarray
    rate: float = 0

    def __post_init__(self) -> None:
        self.slopes = [self.model.diff(weight) for weight in WEIGHTS]
        self.evaluate = sympy.lambdify([WEIGHTS, x], [self.model, *self.slopes])

    def predictions(self, w: np.ndarray) -> np.ndarray:
        return self.evaluate(w, self.x)[0]

    def loss_and_gradient(self, w: np.ndarray) -> tuple[float, np.ndarray]:
        predictions, *slopes = self.evaluate(w, self.x)
        errors = predictions - self.y
        loss = np.mean(errors**2)
        gradient = 2 * np.mean(errors * np.array(slopes), axis=1)
        return loss, gradient

    @np.errstate(all="ignore")  # a candidate may diverge
    def converges(self) -> bool:
        """Say whether descent goes from a clearly poor fit down to the noise, and never uphill."""
        w = self.start
        losses = []
        for _ in range(STEPS):
            loss, gradient = self.loss_and_gradient(w)
            w = w - self.rate * gradient
            losses.append(loss)
        starts_poorly = losses[0] > POOR_LOSS
        ends_well = losses[-1] < GOOD_LOSS
        has_settled = np.abs(gradient).max() < LEVEL_SLOPE
        never_rises = (np.diff(losses) < ROUNDING).all()
        return bool(starts_poorly and ends_well and has_settled and never_rises)


def challenge_for(edition: str) -> Challenge:
    """Return the first of this edition's random challenges that converges at one of the rates."""
    digest = hashlib.sha256(edition.encode()).digest()
    chance = np.random.RandomState(np.frombuffer(digest, "<u4"))  # a generator whose draws never change
    while True:
        challenge = random_challenge(chance)
        for rate in RATES:
            challenge.rate = rate
            if challenge.converges():
                return challenge


def random_challenge(chance: np.random.RandomState) -> Challenge:
    """Draw a model, noisy data from it, and a start that is some way from the true weights."""
    model = random_model(chance)
    true_weights = chance.uniform(0.7, 1.6, len(WEIGHTS))
    xs = np.sort(chance.uniform(-2, 2, DATA_POINTS)).round(2)
    offsets = chance.choice([-0.5, 0.5], len(WEIGHTS))
    noise = chance.normal(0, NOISE, DATA_POINTS)
    challenge = Challenge(model, xs, y=np.zeros(DATA_POINTS), start=(true_weights + offsets).round(1))
    challenge.y = (challenge.predictions(true_weights) + noise).round(3)
    return challenge


def random_model(chance: np.random.RandomState) -> sympy.Expr:
    """Draw two different curves f and g, their inputs u and v, a constant c, and a form that joins them."""
    first, second = chance.permutation(len(CURVES))[:2]
    f = sympy.Lambda(z, CURVES[first])
    g = sympy.Lambda(z, CURVES[second])
    form = chance.randint(FORM_COUNT)
    u = one_of(INPUTS, chance)
    v = one_of(INPUTS, chance)
    c = one_of(CONSTANTS, chance)
    if form == 0:
        return w0 * f(w1 * u + c) + g(w2 * v)
    if form == 1:
        return f(w0 * u + w1) + c * g(w2 * v)
    return w0 * f(w1 * u) - c * g(w2 + v)


def one_of(options: Sequence[Any], chance: np.random.RandomState) -> Any:
    return options[chance.randint(len(options))]


def is_passed_by_another_edition(challenge: Challenge, edition: str) -> bool:
    """Say whether another edition's model has the same gradient, at the start and on the data of this one."""
    other = challenge_for(f"not {edition}")
    other.x = challenge.x
    other.y = challenge.y
    _, own_gradient = challenge.loss_and_gradient(challenge.start)
    _, other_gradient = other.loss_and_gradient(challenge.start)
    return np.allclose(own_gradient, other_gradient)


def as_python(expression: sympy.Expr) -> str:
    """Return the expression as code that uses `np`, `x` and a list `w`."""
    code = NumPyPrinter().doprint(expression).replace("numpy.", "np.")
    for index, weight in enumerate(WEIGHTS):
        code = code.replace(weight.name, f"w[{index}]")
    return code


def derivation_of(challenge: Challenge) -> str:
    """Return the prediction's derivative by each weight, as displayed LaTeX."""
    equations = []
    for weight, slope in zip(WEIGHTS, challenge.slopes):
        equations.append(rf"$$\frac{{\partial \hat y}}{{\partial {weight}}} = {sympy.latex(slope)}$$")
    return "\n\n".join(equations)


def reminder_for(model: sympy.Expr) -> str:
    """Return a sentence with the derivatives of the model's less known curves, or nothing if it has none."""
    formulas = [f"${formula}$" for curve, formula in LESS_KNOWN.items() if model.has(curve)]
    if not formulas:
        return ""
    return f"Should you need it, {' and '.join(formulas)}."


def for_edition(edition: str) -> str:
    """Return the text of the question's file for this edition."""
    challenge = challenge_for(edition)
    if is_passed_by_another_edition(challenge, edition):
        return for_edition(f"{edition}'")  # another edition's answer must fail
    slope_lines = [f"        {as_python(slope)}," for slope in challenge.slopes]
    template = files("solutions.questions").joinpath("challenge_gradient.template").read_text(encoding="utf-8")
    return Template(template).safe_substitute(
        formula=sympy.latex(challenge.model, ln_notation=True),
        derivation=derivation_of(challenge),
        reminder=reminder_for(challenge.model),
        model=as_python(challenge.model),
        slopes="\n".join(slope_lines),
        xs=challenge.x.tolist(),
        ys=challenge.y.tolist(),
        start=challenge.start.tolist(),
        rate=challenge.rate,
    )
