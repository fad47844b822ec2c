from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdkit.data import Vector
from solutions import minibatch_descent
from solutions.path_mistakes import path_mistakes

SHARED = path_mistakes(minibatch_descent)


def _one_step_an_epoch(combine: Callable, grad: Callable, batches: Callable, **given: Any) -> Any:
    def whole(w: Vector, epoch: Any) -> ArrayLike:
        return combine([grad(w, batch) for batch in epoch], axis=0)

    return minibatch_descent(whole, batches=lambda: [batches()], **given)


def stale_within_epoch(**given: Any) -> ArrayLike:
    """All of an epoch's gradients are taken at the same weights. The weights should move after every batch."""
    return _one_step_an_epoch(np.sum, **given)


def one_step_per_epoch(**given: Any) -> ArrayLike:
    """The batches' gradients are averaged into one step. Each batch should get a step of its own."""
    return _one_step_an_epoch(np.mean, **given)


def first_batch_only(batches: Callable, **given: Any) -> ArrayLike:
    """Only the first batch of each epoch is used."""
    return minibatch_descent(batches=lambda: list(batches())[:1], **given)


def last_batch_only(batches: Callable, **given: Any) -> ArrayLike:
    """Only the last batch of each epoch has any effect. Is the step inside the inner loop, and is it kept?"""
    return minibatch_descent(batches=lambda: list(batches())[-1:], **given)


def skips_last_batch(batches: Callable, **given: Any) -> ArrayLike:
    """The last batch of each epoch is left out."""
    return minibatch_descent(batches=lambda: list(batches())[:-1], **given)


def skips_short_batch(batches: Callable, **given: Any) -> ArrayLike:
    """Batches shorter than the first are left out. Every batch gets a step, whatever its size."""

    def full_ones() -> ArrayLike:
        epoch = list(batches())
        return [batch for batch in epoch if len(batch) >= len(epoch[0])]

    return minibatch_descent(batches=full_ones, **given)


def batches_reused(batches: Callable, **given: Any) -> ArrayLike:
    """The first epoch's batches are used in every epoch. Ask for new ones each time."""
    first = list(batches())
    return minibatch_descent(batches=lambda: first, **given)


def batches_exhausted(batches: Callable, **given: Any) -> ArrayLike:
    """Nothing moves after the first epoch: a generator can be read only once. Ask for new batches each time."""
    first = batches()
    return minibatch_descent(batches=lambda: first, **given)


def divided_by_batch_size(grad: Callable, **given: Any) -> ArrayLike:
    """The gradient is divided by the size of the batch. `grad` has already done any averaging."""
    return minibatch_descent(lambda w, batch: grad(w, batch) / len(batch), **given)


def rate_per_batch(lr: Callable, **given: Any) -> ArrayLike:
    """The step size moves on with every batch. It should depend on the epoch alone."""
    steps = count()
    return minibatch_descent(lr=lambda epoch: lr(next(steps)), **given)


def rate_by_batch_number(grad: Callable, batches: Callable, lr: Callable, **given: Any) -> ArrayLike:
    """`lr` is asked about the batch's number, not the epoch's. Do both loops use the same variable?"""
    return minibatch_descent(
        lambda w, item: lr(item[0]) * grad(w, item[1]), batches=lambda: enumerate(batches()), lr=lambda _: 1, **given
    )


def recorded_per_batch(grad: Callable, w_0: np.ndarray, batches: Callable, lr: Callable, nepochs: int) -> ArrayLike:
    """There is a row for every batch. One row is due at the end of each epoch."""
    path = [w_0]
    for epoch in range(nepochs):
        for batch in batches():
            path.append(path[-1] - lr(epoch) * grad(path[-1], batch))
    return path
