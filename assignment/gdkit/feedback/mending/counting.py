"""Makes the loops of an edited answer count their passes, so that the worker can stop an endless one."""

import ast
from typing import Any

from gdkit.feedback.mending.trees import filled, parsed
from gdkit.running.endless_edits import COUNTER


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
