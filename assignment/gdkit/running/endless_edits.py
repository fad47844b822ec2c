"""Stops an edit that loops or grows for ever. No clock is read, so every machine finds the same line."""

import contextlib
import mmap
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from gdkit.running.tracing import Timeout

COUNTER = "__loops__"  # its name in the notebook
FEW_ROUNDS, MANY_ROUNDS, MOST_ROUNDS = 1_000, 100_000, 20_000_000  # in one call
LITTLE_MEMORY = 64 * 2**20


class LoopCounter:
    """Raises Timeout once the loops that report to it have gone round so many times."""

    def __init__(self, left: int) -> None:
        self.left = left

    def once(self, value: Any) -> Any:
        self.left -= 1
        if self.left < 0:
            raise Timeout
        return value

    def each(self, items: Iterable[Any]) -> Iterator[Any]:
        return map(self.once, items)


@contextlib.contextmanager
def little_memory() -> Iterator[None]:
    """Leave the worker little memory, by holding the rest of its address space. It may not change its own limit."""
    held = []
    if sys.platform == "linux":
        for size in (LITTLE_MEMORY, *(2**power for power in range(40, 21, -1))):
            with contextlib.suppress(OSError):
                held.append(mmap.mmap(-1, size, mmap.MAP_PRIVATE, prot=0))  # which takes no real memory
    del held[:1]
    yield
