"""Holds the lesson's pictures of a wrong result beside the right one."""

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

Height = Callable[[Any, Any], np.ndarray]  # takes two grids of coordinates

TOO_LARGE_TO_DRAW = 1e150

# For two arrows on a map.
CENTRE = np.array([WIDTH + AXIS_LEFT, HEIGHT - AXIS_BOTTOM]) / 2
LONGEST_ARROW = CENTRE[1] - 10  # in pixels
PIXELS_PER_UNIT = 900
PIXELS_PER_SAMPLE = 3
VISIBLE_GAP_OF_ARROWS = 0.05  # as a share of the longer one

# For two paths.
MARGIN = 30
VISIBLE_GAP_OF_PATHS = 0.01  # as a share of the picture's range

# For the rows in batches.
MOST_BATCHES = 16
MOST_ROWS = 30
LARGEST_BOX = 40  # in pixels


def is_drawable(yours: np.ndarray | None, dimensions: int) -> bool:
    """Say whether a result has this many dimensions, and holds numbers that a picture can show."""
    if yours is None:
        return False
    if yours.ndim != dimensions or yours.size == 0:
        return False
    return bool((abs(yours) < TOO_LARGE_TO_DRAW).all())


def two_arrows(yours: Any, expected: np.ndarray, at: Any, height: Height) -> Sketch:
    """Draw both vectors from the point `at`, over the contours of `height`, unless they would look the same."""
    if not is_drawable(yours, 1) or len(yours) != 2:
        return None
    longest = max(np.hypot(*yours), np.hypot(*expected))
    gap = np.hypot(*(yours - expected))
    if gap < VISIBLE_GAP_OF_ARROWS * longest:
        return None

    canvas = map_around(at, height)
    for vector, colour, width in ((expected, BLUE, 11), (yours, RED, 5)):
        on_screen = vector * [1, -1]  # pixels count downwards
        canvas.arrow(CENTRE, on_screen * LONGEST_ARROW / longest, colour, width)
    canvas.path(CENTRE[None], BLACK, 1, dot=6)

    ticks_across = {CENTRE[0] + step * PIXELS_PER_UNIT: at[0] + step for step in (-0.2, 0, 0.2)}
    ticks_up = {CENTRE[1] - step * PIXELS_PER_UNIT: at[1] + step for step in (-0.1, 0, 0.1)}
    canvas.axes("w[0]", "w[1]", ticks_across, ticks_up)
    caption = "The loss around w: darker is lower. Your gradient is thin and orange, and the true one thick and blue."
    return canvas.png(), caption


def map_around(at: Any, height: Height) -> Canvas:
    """Return a canvas that has the point `at` in its centre, and is darker where `height` is lower."""
    across = np.arange(0, WIDTH, PIXELS_PER_SAMPLE) - CENTRE[0]
    down = np.arange(0, HEIGHT, PIXELS_PER_SAMPLE) - CENTRE[1]
    heights = height(at[0] + across[None, :] / PIXELS_PER_UNIT, at[1] - down[:, None] / PIXELS_PER_UNIT)
    span = np.ptp(heights)
    if span == 0:  # level ground
        span = 1
    shares = (heights - heights.min()) / span
    levels = shares * (SHADES - 0.01)  # so that the highest point still rounds down to a shade
    return Canvas((DARKEST + levels).astype(np.uint8))


def two_paths(yours: Any, expected: np.ndarray) -> Sketch:
    """Draw the first entry of each row of both paths, step by step, unless they would look the same."""
    if not is_drawable(yours, 2) or len(expected) < 2:
        return None
    your_weights = yours[:, 0]
    right_weights = expected[:, 0]
    low = min(your_weights.min(), right_weights.min())
    high = max(your_weights.max(), right_weights.max())
    if len(yours) == len(expected):
        gap = abs(your_weights - right_weights).max()
        if gap <= VISIBLE_GAP_OF_PATHS * (high - low):
            return None

    canvas = Canvas()
    last_row = max(len(yours), len(expected)) - 1
    left = AXIS_LEFT + MARGIN
    right = WIDTH - 2 * MARGIN
    top = 1.5 * MARGIN
    bottom = HEIGHT - AXIS_BOTTOM - MARGIN
    for weights, colour, width in ((right_weights, BLUE, 10), (your_weights, RED, 4)):
        across = np.interp(range(len(weights)), [0, last_row], [left, right])
        down = np.interp(weights, [low, high], [bottom, top])
        canvas.path(np.column_stack([across, down]), colour, width, dot=width + 3)
    canvas.axes("row", "w[0]", {left: 0, right: last_row}, {bottom: low, top: high})
    return canvas.png(), "The first weight, row by row of the path. Yours is thin and orange; the right one is blue."


def rows_in_batches(rows: Sequence[Any], batches: Sequence[Sequence[Any]]) -> Sketch:
    """Draw a column for each row of the data, and a line for each batch, marked where it holds that row."""
    fits = 0 < len(batches) <= MOST_BATCHES and len(rows) <= MOST_ROWS
    if not fits:
        return None
    has_equal_rows = len(set(rows)) < len(rows)
    if has_equal_rows:
        return None

    side = min(LARGEST_BOX, WIDTH // len(rows))
    canvas = Canvas(height=side * len(batches))
    for column, row in enumerate(rows):
        uses = sum(batch.count(row) for batch in batches)
        mark = BLUE if uses == 1 else RED
        outline = RED if uses == 0 else GREY
        for line, batch in enumerate(batches):
            box = (column * side + 2, line * side + 2, (column + 1) * side - 3, (line + 1) * side - 3)
            fill = mark if row in batch else WHITE
            canvas.pen.rectangle(box, fill, outline, 2)
    return canvas.png(), "A line for each batch, a column for each row. Orange marks a row that is lost or repeated."
