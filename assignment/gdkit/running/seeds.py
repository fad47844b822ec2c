"""Fixes the random seeds, so that a notebook's score never varies."""

import contextlib
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

ENTROPY = random.Random()  # for a NumPy generator that was given no seed

# Bound now, because students do write `np.random.seed = 42`.
SEEDS = (random.seed, np.random.seed, ENTROPY.seed)
GET_STATES = (random.getstate, np.random.get_state, ENTROPY.getstate)
SET_STATES = (random.setstate, np.random.set_state, ENTROPY.setstate)


@dataclass(frozen=True)
class Seeding:
    first: int = 0  # the build tries another, to find results that vary by chance
    each_cell: int | None = None  # a master's own seed, which is a secret
    variable: str = ""  # that is set to it, in place of seeding the libraries

    def start_a_cell(self, notebook: dict[str, Any]) -> None:
        if self.each_cell is None:
            return
        if self.variable:
            notebook[self.variable] = self.each_cell
            return
        for seed in SEEDS[:2]:
            seed(self.each_cell)


def seed_everything(first: int = 0) -> None:
    vars(np.random.bit_generator)["randbits"] = ENTROPY.getrandbits
    for seed in SEEDS:
        seed(first)


@contextlib.contextmanager
def keeping_the_seeds() -> Iterator[None]:
    """Afterwards, leave the notebook's own random numbers as they were."""
    states: list[Any] = [get_state() for get_state in GET_STATES]
    randbits = vars(np.random.bit_generator)["randbits"]
    try:
        yield
    finally:
        vars(np.random.bit_generator)["randbits"] = randbits
        for set_state, state in zip(SET_STATES, states):
            set_state(state)


@contextlib.contextmanager
def fixed_seeds() -> Iterator[None]:
    with keeping_the_seeds():
        seed_everything()
        yield
