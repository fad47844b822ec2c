"""Writes this question's file for an edition: a new model of three weights, its data, and its derivation."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from string import Template

import numpy as np
import sympy
from sympy.printing.numpy import NumPyPrinter

x, y, z = sympy.symbols("x y z")
WEIGHTS = w0, w1, w2 = sympy.symbols("w_0 w_1 w_2")

# Every model has two curves and one link of the chain rule inside each, so all are about as hard.
CURVES = [sympy.sin(z), sympy.cos(z), sympy.tanh(z), sympy.atan(z), sympy.exp(-(z**2)), sympy.log(1 + z**2)]
CURVES += [sympy.sqrt(1 + z**2), 1 / (1 + z**2)]
LESS_KNOWN = {sympy.tanh: r"\tanh' z = 1 - \tanh^2 z", sympy.atan: r"\operatorname{atan}' z = 1 / (1 + z^2)"}
INPUTS = [x, 2 * x, x / 2, x + 1, x - 1, x**2 / 2]
FORMS: list[Callable[..., sympy.Expr]] = [
    lambda f, g, u, v, c: w0 * f(w1 * u + c) + g(w2 * v),
    lambda f, g, u, v, c: f(w0 * u + w1) + c * g(w2 * v),
    lambda f, g, u, v, c: w0 * f(w1 * u) - c * g(w2 + v),
]
CONSTANTS = [sympy.Rational(k, 4) for k in (1, 2, 3, 5, 6)]
POINTS, NOISE, STEPS, RATES = 40, 0.05, 300, (0.2, 0.1, 0.05)


@dataclass
class Challenge:
    model: sympy.Expr
    x: np.ndarray
    y: np.ndarray
    start: np.ndarray
    rate: float = 0

    def __post_init__(self) -> None:
        self.slopes = [self.model.diff(weight) for weight in WEIGHTS]
        self.evaluate = sympy.lambdify([WEIGHTS, x], [self.model, *self.slopes])

    def loss_and_gradient(self, w: np.ndarray) -> tuple[float, np.ndarray]:
        predictions, *slopes = self.evaluate(w, self.x)
        errors = predictions - self.y
        return np.mean(errors**2), 2 * np.mean(errors * np.array(slopes), axis=1)

    @np.errstate(all="ignore")  # a candidate may diverge
    def converges(self) -> bool:
        """From a clearly poor fit down to the noise, and never uphill."""
        w, losses = self.start, []
        for _ in range(STEPS):
            loss, gradient = self.loss_and_gradient(w)
            w = w - self.rate * gradient
            losses.append(loss)
        is_settled = losses[-1] < 1.3 * NOISE**2 and np.abs(gradient).max() < 1e-3
        return bool(is_settled and losses[0] > 30 * NOISE**2 and (np.diff(losses) < 1e-12).all())


def challenge_for(edition: str) -> Challenge:
    chance = np.random.RandomState(np.frombuffer(hashlib.sha256(edition.encode()).digest(), "<u4"))  # never changes
    while True:
        f, g = (sympy.Lambda(z, CURVES[k]) for k in chance.permutation(len(CURVES))[:2])
        form, u, v, c = (each[chance.randint(len(each))] for each in (FORMS, INPUTS, INPUTS, CONSTANTS))
        truth, xs = chance.uniform(0.7, 1.6, 3), np.sort(chance.uniform(-2, 2, POINTS)).round(2)
        start = (truth + chance.choice([-0.5, 0.5], 3)).round(1)
        challenge = Challenge(form(f, g, u, v, c), xs, xs, start)
        challenge.y = (challenge.evaluate(truth, xs)[0] + chance.normal(0, NOISE, POINTS)).round(3)
        for challenge.rate in RATES:
            if challenge.converges():
                return challenge


def as_python(expression: sympy.Expr) -> str:
    code = NumPyPrinter().doprint(expression).replace("numpy.", "np.")
    return code.replace("w_0", "w[0]").replace("w_1", "w[1]").replace("w_2", "w[2]")


def for_edition(edition: str) -> str:
    challenge, other = challenge_for(edition), challenge_for(f"not {edition}")
    other.x, other.y = challenge.x, challenge.y
    if np.allclose(challenge.loss_and_gradient(challenge.start)[1], other.loss_and_gradient(challenge.start)[1]):
        return for_edition(f"{edition}'")  # another edition's answer must fail
    latex = [rf"\frac{{\partial \hat y}}{{\partial {w}}} = {sympy.latex(s)}" for w, s in zip(WEIGHTS, challenge.slopes)]
    reminders = [f"${formula}$" for curve, formula in LESS_KNOWN.items() if challenge.model.has(curve)]
    template = files("solutions.questions").joinpath("challenge_gradient.template").read_text(encoding="utf-8")
    return Template(template).safe_substitute(
        formula=sympy.latex(challenge.model, ln_notation=True),
        derivation="\n\n".join(f"$${line}$$" for line in latex),
        reminder=f"Should you need it, {' and '.join(reminders)}." if reminders else "",
        model=as_python(challenge.model),
        slopes="\n".join(f"        {as_python(slope)}," for slope in challenge.slopes),
        xs=challenge.x.tolist(),
        ys=challenge.y.tolist(),
        start=challenge.start.tolist(),
        rate=challenge.rate,
    )
