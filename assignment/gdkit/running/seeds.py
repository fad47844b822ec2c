"""Fixes the random seeds, so that a notebook's score never varies."""

import contextlib
import random
from collections.abc import Iterator
from typing import Any

import numpy as np

ENTROPY = random.Random()  # for a NumPy generator that was given no seed

# Bound now, because students do write `np.random.seed = 42`.
SEEDS = (random.seed, np.random.seed, ENTROPY.seed)
GET_STATES = (random.getstate, np.random.get_state, ENTROPY.getstate)
SET_STATES = (random.setstate, np.random.set_state, ENTROPY.setstate)


def seed_everything() -> None:
    vars(np.random.bit_generator)["randbits"] = ENTROPY.getrandbits
    for seed in SEEDS:
        seed(0)


@contextlib.contextmanager
def fixed_seeds() -> Iterator[None]:
    """Start from the fixed seeds, and afterwards leave the notebook's own random numbers as they were."""
    states: list[Any] = [get_state() for get_state in GET_STATES]
    randbits = vars(np.random.bit_generator)["randbits"]
    seed_everything()
    try:
        yield
    finally:
        vars(np.random.bit_generator)["randbits"] = randbits
        for set_state, state in zip(SET_STATES, states):
            set_state(state)
