"""Makes the loops of an edited answer count their rounds, so that the worker can stop an endless one."""

import ast
from typing import Any

from gdkit.feedback.mending.trees import from_template
from gdkit.running.endless_edits import COUNTER


def count_rounds(root: ast.stmt) -> bool:
    """Make every loop report to the counter, and say whether there is any loop."""
    loops = [node for node in ast.walk(root) if isinstance(node, ast.While | ast.For | ast.comprehension)]
    for loop in loops:
        if isinstance(loop, ast.While):
            loop.test = from_template(f"{COUNTER}.once(_)", loop.test)
        else:
            loop.iter = from_template(f"{COUNTER}.each(_)", loop.iter)
    return bool(loops)


def is_counting(node: Any) -> bool:
    """Say whether a node is one of the calls that `count_rounds` put in."""
    match node:
        case ast.Call(ast.Attribute(ast.Name(name))):
            return name == COUNTER
    return False
