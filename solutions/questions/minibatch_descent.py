"""# descent in minibatches

Your function is handed `batches`, which it calls to get one epoch's batches. It does not cut the data itself.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from numpy import array
from numpy.typing import ArrayLike

from gdkit.authoring import Case, Draw, Formula, drawn, examples, listed, lists, mistake
from gdkit.lesson import Vector
from gdkit.lesson.laws import (
    batches_from,
    constant_rate,
    goes_down,
    on_a_bowl,
    path_sketch,
    sets_out,
    shrinking_rate,
    strict,
)

from .hidden_inputs import PATH_HINTS, decimals, descent_edges, descent_problem, path_case, scatter
from .path_mistakes import path_mistakes

MINUTES = 18
POINTS = dict(examples=1, whole_path=0.5, downhill=1, full_batch=1, arguments=0.5, reference=1.5, edge_cases=1.5)
TOLERANCE = strict


def minibatch_descent(grad: Callable, w_0: np.ndarray, batches: Callable, lr: Callable, nepochs: int) -> np.ndarray:
    """Return w_0 and the weights after each epoch, in shape (nepochs + 1, len(w_0)).

    grad     grad(w, batch) returns the gradient at w for that batch, as a new array
    w_0      where to start: a float array of any length
    batches  batches() gives one epoch's batches, perhaps as a generator; call it once an epoch
    lr       lr(epoch) returns the step size (0 or more) for that whole epoch, for epoch = 0, 1, 2, ...
    nepochs  how many epochs to run, which may be 0

    Take one step for each batch, whatever its size, in the order that they come.
    """
    w = w_0
    path = [w]
    for epoch in range(nepochs):
        for batch in batches():
            w = w - lr(epoch) * grad(w, batch)
        path.append(w)
    return np.array(path)


# Public checks. Students receive these, so they never use the reference.


sketch = path_sketch

TOWARDS_MEAN = Formula("lambda w, batch: np.array(w) - np.mean(batch)")


def bowl_in_batches(draw: Draw, batch_count: int) -> Case:
    """Draw a descent whose batches make no difference, so that an epoch is `batch_count` steps of plain descent."""
    plain = on_a_bowl(draw)
    grad, w_0, lr, steps = plain.arguments.values()
    arguments = dict(
        grad=Formula(grad.source.replace("lambda w", "lambda w, batch")),
        w_0=w_0,
        batches=Formula(f"lambda: [np.array([1.0, 2.0])] * {batch_count}"),
        lr=lr,
        nepochs=steps // batch_count,
    )
    return Case(arguments, plain.expected[::batch_count])


@drawn(judge=sets_out)
def whole_path(draw: Draw) -> Case:
    """Starts at w_0, moves, and has a row for every epoch"""
    return bowl_in_batches(draw, batch_count=2)


@drawn(1, 2, judge=goes_down)
def downhill(draw: Draw, batch_count: int) -> Case:
    """Lowers the loss in every epoch on a bowl"""
    return bowl_in_batches(draw, batch_count)


@drawn()
def full_batch(draw: Draw) -> Case:
    """Is plain gradient descent when there is one full batch"""
    return bowl_in_batches(draw, batch_count=1)


def example(start: list[float], batches: str, lr: Formula, nepochs: int) -> dict[str, object]:
    return dict(grad=TOWARDS_MEAN, w_0=array(start), batches=batches_from(batches), lr=lr, nepochs=nepochs)


EXAMPLES = examples(
    example([8.0], "lambda: [np.array([4.0]), np.array([2.0])]", constant_rate(0.5), 1),
    example([8.0, 1.0], "lambda: [np.array([1.0, 3.0]), np.array([7.0])]", shrinking_rate(0.5), 2),
    example([0.3], "one_list_per_epoch([[1, 2], [6], [4]], [[6, 1], [4], [2]])", shrinking_rate(0.3), 3),
    example([1.0, 2.0], "lambda: [np.array([4.0])]", constant_rate(0.5), 0),
)


# Hidden checks.


HIDDEN_HINTS = PATH_HINTS

solve = partial(path_case, minibatch_descent)


def in_batches(descent: dict[str, Any], batches: str) -> Case:
    """Return the case for a plain descent problem, with its gradient scaled by each batch."""
    rest = dict(descent)
    slope = rest.pop("grad").source.removeprefix("lambda w: ")
    start = rest.pop("w_0")
    grad = Formula(f"lambda w, batch: ({slope}) * np.sum(batch)")
    return solve(grad=grad, w_0=start, batches=batches_from(batches), **rest)


@drawn(1, 2, 3, hidden=True)
def reference(draw: Draw, size: int) -> Case:
    """Agrees with the reference when the batches and the step size change every epoch"""
    fractions = decimals.filter(lambda number: 0 < number < 1)
    a, b, c, d = draw(lists(4, fractions, unique=True))
    batches = f"one_list_per_epoch([[{a}, {b}], [{c}]], [[{d}, {a}], [{b}]])"
    return in_batches(descent_problem(draw, size), batches)


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles zero epochs or many, any dimension, and batches of any number, size and shape"""
    *edges, longest = descent_edges()
    yield in_batches(longest, "lambda: [np.array([0.7])]")  # at one step an epoch
    for descent in edges:
        yield in_batches(descent, "one_list_per_epoch([[0.3, 0.4], [0.2]], [[0.2, 0.3], [0.4]])")

    usual = edges[0]
    many_batches = (scatter(40) / 5).round(2).reshape(-1, 1).tolist()
    for batches in (
        "one_list_per_epoch([[0.7]])",
        "one_list_per_epoch([[0.7], [0.7], [0.0], [-0.3]])",
        "one_list_per_epoch([[0.7]], [[0.1], [0.2], [0.3]], [[0.5], [0.1]])",
        "one_list_per_epoch([[[0.1, 0.2], [0.3, 0.1]], [[0.5, -0.1]]])",
        f"one_list_per_epoch({many_batches})",
        "lambda same_list=[np.array([0.3, 0.4]), np.array([0.2, 0.1])]: same_list",
    ):
        yield in_batches(usual, batches)

    # On a round bowl the order of the steps would make no difference.
    for batches in (
        "one_list_per_epoch([[3.0], [1.0, 0.2], [0.0], [-2.0]])",
        "one_list_per_epoch([[0.3, 0.1], [-1.0, 0.2, 4.0]])",
    ):
        yield solve(grad=TOWARDS_MEAN, w_0=scatter(2), batches=batches_from(batches), lr=shrinking_rate(0.3), nepochs=2)


# Classic mistakes.


SHARED_MISTAKES = path_mistakes(minibatch_descent)


def _one_step_an_epoch(combine: Callable, grad: Callable, batches: Callable, **given: Any) -> Any:
    """Return the path when `combine` makes one step of all an epoch's gradients."""

    def combined_grad(w: Vector, epoch: Any) -> ArrayLike:
        return combine([grad(w, batch) for batch in epoch], axis=0)

    return minibatch_descent(combined_grad, batches=lambda: [batches()], **given)


@mistake
def stale_within_epoch(**given: Any) -> ArrayLike:
    """All of an epoch's gradients are taken at the same weights. The weights should move after every batch."""
    return _one_step_an_epoch(np.sum, **given)


@mistake
def one_step_per_epoch(**given: Any) -> ArrayLike:
    """The batches' gradients are averaged into one step. Each batch should get a step of its own."""
    return _one_step_an_epoch(np.mean, **given)


@mistake
def first_batch_only(batches: Callable, **given: Any) -> ArrayLike:
    """Only the first batch of each epoch is used."""
    return minibatch_descent(batches=lambda: list(batches())[:1], **given)


@mistake
def last_batch_only(batches: Callable, **given: Any) -> ArrayLike:
    """Only the last batch of each epoch has any effect. Is the step inside the inner loop, and is it kept?"""
    return minibatch_descent(batches=lambda: list(batches())[-1:], **given)


@mistake
def skips_last_batch(batches: Callable, **given: Any) -> ArrayLike:
    """The last batch of each epoch is left out."""
    return minibatch_descent(batches=lambda: list(batches())[:-1], **given)


@mistake
def skips_short_batch(batches: Callable, **given: Any) -> ArrayLike:
    """Batches shorter than the first are left out. Every batch gets a step, whatever its size."""

    def full_ones() -> ArrayLike:
        epoch = list(batches())
        return [batch for batch in epoch if len(batch) >= len(epoch[0])]

    return minibatch_descent(batches=full_ones, **given)


@mistake
def batches_reused(batches: Callable, **given: Any) -> ArrayLike:
    """The first epoch's batches are used in every epoch. Ask for new ones each time."""
    first = list(batches())
    return minibatch_descent(batches=lambda: first, **given)


@mistake
def batches_exhausted(batches: Callable, **given: Any) -> ArrayLike:
    """Nothing moves after the first epoch: a generator can be read only once. Ask for new batches each time."""
    first = batches()
    return minibatch_descent(batches=lambda: first, **given)


@mistake
def divided_by_batch_size(grad: Callable, **given: Any) -> ArrayLike:
    """The gradient is divided by the size of the batch. `grad` has already done any averaging."""
    return minibatch_descent(lambda w, batch: grad(w, batch) / len(batch), **given)


@mistake
def rate_per_batch(lr: Callable, **given: Any) -> ArrayLike:
    """The step size moves on with every batch. It should depend on the epoch alone."""
    steps = count()
    return minibatch_descent(lr=lambda epoch: lr(next(steps)), **given)


@mistake
def rate_by_batch_number(grad: Callable, batches: Callable, lr: Callable, **given: Any) -> ArrayLike:
    """`lr` is asked about the batch's number, not the epoch's. Do both loops use the same variable?"""

    def step(w: Vector, numbered_batch: tuple[int, Any]) -> ArrayLike:
        number, batch = numbered_batch
        return lr(number) * grad(w, batch)

    return minibatch_descent(step, batches=lambda: enumerate(batches()), lr=lambda epoch: 1, **given)


@mistake
def recorded_per_batch(grad: Callable, w_0: np.ndarray, batches: Callable, lr: Callable, nepochs: int) -> ArrayLike:
    """There is a row for every batch. One row is due at the end of each epoch."""
    path = [w_0]
    for epoch in range(nepochs):
        for batch in batches():
            path.append(path[-1] - lr(epoch) * grad(path[-1], batch))
    return path
