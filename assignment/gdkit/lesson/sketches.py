"""The lesson's pictures of a wrong result beside the right one."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gdkit.feedback.sketches import (
    AXIS_BOTTOM,
    AXIS_LEFT,
    BLACK,
    BLUE,
    DARKEST,
    GREY,
    HEIGHT,
    RED,
    SHADES,
    WHITE,
    WIDTH,
    Canvas,
    Sketch,
)

MARGIN, PIXELS_PER_UNIT = 30, 900


def is_drawable(yours: np.ndarray | None, dimensions: int) -> bool:
    return yours is not None and yours.ndim == dimensions and yours.size > 0 and bool((abs(yours) < 1e150).all())


def two_arrows(yours: Any, expected: np.ndarray, at: Any, height: Callable[[Any, Any], np.ndarray]) -> Sketch:
    """Both vectors from the point `at`, over the contours of `height`, which takes two grids of coordinates."""
    if not is_drawable(yours, 1) or len(yours) != 2:
        return None
    longest = max(np.hypot(*yours), np.hypot(*expected))
    if np.hypot(*(yours - expected)) < 0.05 * longest:
        return None
    centre = np.array([WIDTH + AXIS_LEFT, HEIGHT - AXIS_BOTTOM]) / 2
    across, down = (np.arange(0, size, 3) - middle for size, middle in zip((WIDTH, HEIGHT), centre))
    heights = height(at[0] + across[None, :] / PIXELS_PER_UNIT, at[1] - down[:, None] / PIXELS_PER_UNIT)
    levels = (heights - heights.min()) / (np.ptp(heights) or 1) * (SHADES - 0.01)
    canvas = Canvas((DARKEST + levels).astype(np.uint8))
    for vector, colour, width in ((expected, BLUE, 11), (yours, RED, 5)):
        canvas.arrow(centre, vector * [1, -1] * (centre[1] - 10) / longest, colour, width)
    canvas.path(centre[None], BLACK, 1, dot=6)
    ticks_across = {centre[0] + step * PIXELS_PER_UNIT: at[0] + step for step in (-0.2, 0, 0.2)}
    canvas.axes("w[0]", "w[1]", ticks_across, {centre[1] - s * PIXELS_PER_UNIT: at[1] + s for s in (-0.1, 0, 0.1)})
    caption = "The loss around w: darker is lower. Your gradient is thin and orange, and the true one thick and blue."
    return canvas.png(), caption


def two_paths(yours: Any, expected: np.ndarray) -> Sketch:
    """The first entry of each row, step by step."""
    if not is_drawable(yours, 2) or len(expected) < 2:
        return None
    low, high = min(yours[:, 0].min(), expected[:, 0].min()), max(yours[:, 0].max(), expected[:, 0].max())
    if len(yours) == len(expected) and abs(yours[:, 0] - expected[:, 0]).max() <= 0.01 * (high - low):
        return None
    canvas, last = Canvas(), max(len(yours), len(expected)) - 1
    left, right, top, bottom = AXIS_LEFT + MARGIN, WIDTH - 2 * MARGIN, 1.5 * MARGIN, HEIGHT - AXIS_BOTTOM - MARGIN
    for path, colour, width in ((expected, BLUE, 10), (yours, RED, 4)):
        across = np.interp(range(len(path)), [0, last], [left, right])
        down = np.interp(path[:, 0], [low, high], [bottom, top])
        canvas.path(np.column_stack([across, down]), colour, width, dot=width + 3)
    canvas.axes("row", "w[0]", {left: 0, right: last}, {bottom: low, top: high})
    return canvas.png(), "The first weight, row by row of the path. Yours is thin and orange; the right one is blue."


def rows_in_batches(rows: Sequence[Any], batches: Sequence[Sequence[Any]]) -> Sketch:
    """A column for each row of the data, and a line for each batch, marked where it holds that row."""
    if not (0 < len(batches) <= 16 and len(set(rows)) == len(rows) <= 30):
        return None
    side = min(40, WIDTH // len(rows))
    canvas = Canvas(height=side * len(batches))
    for column, row in enumerate(rows):
        uses = sum(batch.count(row) for batch in batches)
        for line, batch in enumerate(batches):
            box = (column * side + 2, line * side + 2, (column + 1) * side - 3, (line + 1) * side - 3)
            fill = (BLUE if uses == 1 else RED) if row in batch else WHITE
            canvas.pen.rectangle(box, fill, RED if uses == 0 else GREY, 2)
    return canvas.png(), "A line for each batch, a column for each row. Orange marks a row that is lost or repeated."
