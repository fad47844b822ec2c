"""Stops an edit that loops or grows for ever. No clock is read, so every machine finds the same line."""

import ast
import contextlib
import mmap
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from gdkit.feedback.mending.trees import filled, parsed
from gdkit.running.tracing import Timeout

COUNTER = "__passes__"  # its name in the notebook
FEW_PASSES, MANY_PASSES, MOST_PASSES = 1_000, 100_000, 20_000_000  # in one call
LITTLE_MEMORY = 64 * 2**20


class PassCounter:
    def __init__(self, left: int) -> None:
        self.left = left

    def once(self, value: Any) -> Any:
        self.left -= 1
        if self.left < 0:
            raise Timeout
        return value

    def each(self, items: Iterable[Any]) -> Iterator[Any]:
        return map(self.once, items)


def count_passes(root: ast.stmt) -> bool:
    """Makes every loop report to the counter, and says whether there is one."""
    loops = [node for node in ast.walk(root) if isinstance(node, ast.While | ast.For | ast.comprehension)]
    for loop in loops:
        if isinstance(loop, ast.While):
            loop.test = filled(parsed(f"{COUNTER}.once(_)"), loop.test)
        else:
            loop.iter = filled(parsed(f"{COUNTER}.each(_)"), loop.iter)
    return bool(loops)


def is_counting(node: Any) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name(name))):
            return name == COUNTER
    return False


@contextlib.contextmanager
def little_memory() -> Iterator[None]:
    """A worker may not change its limit, so this holds the rest of its address space, which takes no real memory."""
    held = []
    if sys.platform == "linux":
        for size in (LITTLE_MEMORY, *(2**power for power in range(40, 21, -1))):
            with contextlib.suppress(OSError):
                held.append(mmap.mmap(-1, size, mmap.MAP_PRIVATE, prot=0))
    del held[:1]
    yield
