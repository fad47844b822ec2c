"""Stops an edit that loops for ever. It counts passes and not seconds, so every machine finds the same line."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from gdkit.feedback.mending.trees import filled, parsed
from gdkit.running.tracing import Timeout

COUNTER = "__passes__"  # its name in the notebook
FEW_PASSES, MANY_PASSES, MOST_PASSES = 1_000, 100_000, 20_000_000  # in one call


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
