"""Remembers a notebook as it stands, so that trying one answer leaves no trace for the next."""

import builtins
import copy
import functools
import itertools
import math
import operator
import random
from collections import defaultdict, deque
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

PATCHABLE = (builtins, copy, itertools, math, random, np, np.linalg, np.random, pd, pd.DataFrame)
CONTAINERS = (dict, defaultdict, list, set, np.ndarray, pd.Series, pd.DataFrame)  # a notebook may replace `pd.Series`
MOST_ITEMS, MOST_OBJECTS = 250_000, 2_000  # in all; any more data is left as an answer leaves it
CACHE = type(functools.cache(len))

ENTROPY = random.Random()  # for a NumPy generator that was given no seed
SEEDS = (random.seed, np.random.seed, ENTROPY.seed)
GET_STATES = (random.getstate, np.random.get_state, ENTROPY.getstate)
SET_STATES = (random.setstate, np.random.set_state, ENTROPY.setstate)

Contents = list[tuple[Any, dict[str, Any]]]  # modules or classes, each with its attributes


def seed_everything() -> None:
    vars(np.random.bit_generator)["randbits"] = ENTROPY.getrandbits
    for seed in SEEDS:
        seed(0)


def library_contents() -> Contents:
    return [(owner, vars(owner).copy()) for owner in PATCHABLE]


def replaced_in(contents: Contents) -> list[tuple[Any, str, Any]]:
    """The owner, name and earlier value of each attribute that has changed."""
    found = []
    for owner, before in contents:
        now = vars(owner)
        if len(now) < len(before) or not all(map(operator.is_, now.values(), before.values())):  # which is quick
            found += [(owner, name, value) for name, value in before.items() if now.get(name) is not value]
    return found


def hides_code(name: str, original: Any, now: Any) -> bool:
    """Data stands in the place of a function or a module, as after `sum = 0`."""
    was_code, is_code = (callable(each) or isinstance(each, ModuleType) for each in (original, now))
    return was_code and not is_code and not name.startswith("_")


class Snapshot:
    """Holds the names, libraries and random generators, and what is in containers and the student's objects."""

    def __init__(self, *namespaces: dict[str, Any]) -> None:
        self.attributes = library_contents()
        self.states: list[Any] = [get_state() for get_state in GET_STATES]
        self.containers: list[tuple[Any, Any]] = [(each, each.copy()) for each in namespaces]
        self.empty_caches: list[Any] = []
        self.room = MOST_ITEMS
        pending = deque(value for each in namespaces for value in each.values())
        seen = {id(each) for each in (*namespaces, vars(builtins))}
        while pending and len(seen) < MOST_OBJECTS:
            if id(value := pending.popleft()) not in seen:
                seen.add(id(value))
                pending.extend(self.remember(value))

    def remember(self, value: Any) -> list[Any]:
        """Gives the values inside it."""
        kind = type(value)
        if kind in CONTAINERS:
            if (size := value.size if hasattr(value, "size") else len(value)) <= self.room:
                self.room -= size
                self.containers.append((value, value.copy()))
                return [] if hasattr(value, "size") else list(value.values() if isinstance(value, dict) else value)
        elif kind is CACHE and not value.cache_info().currsize:
            self.empty_caches.append(value)
        elif kind is type and value.__module__ == "__main__":
            self.attributes.append((value, vars(value).copy()))
            return list(vars(value).values())
        elif kind in (FunctionType, SimpleNamespace) or kind.__module__ == "__main__" and kind.__dictoffset__:
            return [object.__getattribute__(value, "__dict__")]
        return []

    def put_back(self) -> None:
        for owner, name, value in replaced_in(self.attributes):
            setattr(owner, name, value)
        for set_state, state in zip(SET_STATES, self.states):
            set_state(state)
        for cache in self.empty_caches:
            cache.cache_clear()
        for container, before in self.containers:
            if isinstance(container, dict):
                for key in container.keys() - before.keys():
                    del container[key]
                container.update(before)
            elif isinstance(container, set):
                container.clear()
                container.update(before)
            elif isinstance(container, list):
                container[:] = before
            elif not isinstance(container, np.ndarray):
                container.__setstate__(before.copy().__getstate__())  # as unpickling fills a table
            elif container.shape == before.shape and container.flags.writeable:
                container[...] = before
