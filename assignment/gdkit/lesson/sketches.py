"""The lesson's pictures of a wrong result beside the right one."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gdkit.feedback.sketches import BLACK, BLUE, DARKEST, GREY, HEIGHT, RED, SHADES, WHITE, WIDTH, Canvas, Sketch

MARGIN = 30


def is_drawable(yours: np.ndarray | None, dimensions: int) -> bool:
    return yours is not None and yours.ndim == dimensions and yours.size > 0 and bool((abs(yours) < 1e150).all())


def two_arrows(yours: Any, expected: np.ndarray, at: Any, height: Callable[[Any, Any], np.ndarray]) -> Sketch:
    """Both vectors from the point `at`, over the contours of `height`, which takes two grids of coordinates."""
    if not is_drawable(yours, 1) or len(yours) != 2:
        return None
    longest = max(np.hypot(*yours), np.hypot(*expected))
    if np.hypot(*(yours - expected)) < 0.05 * longest:
        return None
    heights = height(at[0] + np.linspace(-0.3, 0.3, 200)[None, :], at[1] + np.linspace(0.18, -0.18, 120)[:, None])
    levels = (heights - heights.min()) / (np.ptp(heights) or 1) * (SHADES - 0.01)
    canvas, centre = Canvas((DARKEST + levels).astype(np.uint8)), np.array([WIDTH, HEIGHT]) / 2
    for vector, colour, width in ((expected, BLUE, 11), (yours, RED, 5)):
        canvas.arrow(centre, vector * [1, -1] * (HEIGHT / 2 - 10) / longest, colour, width)
    canvas.path(centre[None], BLACK, 1, dot=6)
    return canvas.png(), "Yours is thin and orange. The true one, thick and blue, points up the contours of the loss."


def two_paths(yours: Any, expected: np.ndarray) -> Sketch:
    """The first entry of each row, step by step."""
    if not is_drawable(yours, 2) or len(expected) < 2:
        return None
    low, high = min(yours[:, 0].min(), expected[:, 0].min()), max(yours[:, 0].max(), expected[:, 0].max())
    if len(yours) == len(expected) and abs(yours[:, 0] - expected[:, 0]).max() <= 0.01 * (high - low):
        return None
    canvas, steps = Canvas(), max(len(yours), len(expected)) - 1
    canvas.path(np.array([[8, 8], [8, HEIGHT - 8], [WIDTH - 8, HEIGHT - 8]]), GREY, 2)
    for path, colour, width in ((expected, BLUE, 10), (yours, RED, 4)):
        across = MARGIN + np.arange(len(path)) / steps * (WIDTH - 2 * MARGIN)
        down = MARGIN + (high - path[:, 0]) / (high - low or 1) * (HEIGHT - 2 * MARGIN)
        canvas.path(np.column_stack([across, down]), colour, width, dot=width + 3)
    return canvas.png(), "The first weight, row by row of the path. Yours is thin and orange; the right one is blue."


def rows_in_groups(rows: Sequence[Any], groups: Sequence[Sequence[Any]], noun: str) -> Sketch:
    """A column for each row of the data, and a line for each group, marked where it holds that row."""
    if not (0 < len(groups) <= 16 and len(set(rows)) == len(rows) <= 30):
        return None
    side = min(40, WIDTH // len(rows))
    canvas = Canvas(height=side * len(groups))
    for column, row in enumerate(rows):
        uses = sum(group.count(row) for group in groups)
        for line, group in enumerate(groups):
            box = (column * side + 2, line * side + 2, (column + 1) * side - 3, (line + 1) * side - 3)
            fill = (BLUE if uses == 1 else RED) if row in group else WHITE
            canvas.pen.rectangle(box, fill, RED if uses == 0 else GREY, 2)
    return canvas.png(), f"A line for each {noun}, a column for each row. Orange marks a row that is lost or repeated."
