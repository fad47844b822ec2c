"""This is a canvas for a small picture of a failure. It gives a PNG, which every page and platform can show."""

import base64
import io
from itertools import chain

import numpy as np

WIDTH, HEIGHT = 600, 360  # shown at half the size
AXIS_LEFT, AXIS_BOTTOM = 90, 56  # the margins that axes take
WHITE, GREY, BLUE, RED, BLACK, DARKEST = range(6)
SHADES = 9
# Red, green and blue, for each of those names in turn. From DARKEST on, they are ever lighter shades.
PALETTE = [(255, 255, 255), (190, 190, 190), (0, 114, 178), (213, 94, 0), (0, 0, 0)]
PALETTE += [(160 + 11 * shade, 180 + 9 * shade, 195 + 7 * shade) for shade in range(SHADES)]
TOO_MANY_DOTS = 60
AXIS_WIDTH = 2
TICK_LENGTH = 6
FONT_SIZE = 22
CENTRED, RIGHT_ALIGNED = "mm", "rm"  # Pillow's anchors for text

Sketch = tuple[str, str] | None  # the picture in base 64, and its caption


class Canvas:
    """This is a picture to draw on, which is white or starts from `pixels`. A colour is a position in the PALETTE.

    Example, in which `sketch` is given a failed `Trial` and returns a `Sketch`:

        def sketch(trial: Trial) -> Sketch:
            canvas = Canvas()
            canvas.arrow(np.array([300, 180]), 50 * trial.case.expected, colour=2, width=6)
            return canvas.png(), "The arrow is the right result."
    """

    def __init__(self, pixels: np.ndarray | None = None, height: int = HEIGHT) -> None:
        from PIL import Image, ImageDraw

        if pixels is None:
            self.image = Image.new("P", (WIDTH, height))
        else:
            self.image = Image.fromarray(pixels).resize((WIDTH, height), Image.Resampling.NEAREST)
        self.image.putpalette(list(chain.from_iterable(PALETTE)))
        self.pen = ImageDraw.Draw(self.image)

    def path(self, points: np.ndarray, colour: int, width: int, dot: int = 0) -> None:
        """Draw a line through the points. Unless they are too many, each gets a dot of radius `dot`."""
        self.pen.line([tuple(point) for point in points], colour, width)
        if dot and len(points) < TOO_MANY_DOTS:
            for across, down in points:
                self.pen.ellipse((across - dot, down - dot, across + dot, down + dot), colour)

    def arrow(self, tail: np.ndarray, vector: np.ndarray, colour: int, width: int) -> None:
        """Draw the vector as an arrow from `tail`, if it is longer than a pixel."""
        length = np.hypot(*vector)
        if length > 1:
            head_length = min(3 * width + 6, length)
            along_head = vector / length * head_length
            to_corner = along_head[::-1] * [0.5, -0.5]  # at a right angle, and half as long
            tip = tail + vector
            neck = tip - along_head
            self.path(np.array([tail, neck]), colour, width)
            self.pen.polygon([tuple(tip), tuple(neck + to_corner), tuple(neck - to_corner)], colour)

    def axes(self, across: str, up: str, ticks_across: dict[float, float], ticks_up: dict[float, float]) -> None:
        """Draw axes with these names along the bottom and the left. Ticks are values, by their position in pixels."""
        left = AXIS_LEFT
        bottom = HEIGHT - AXIS_BOTTOM
        self.pen.rectangle((0, 0, left, HEIGHT), WHITE)
        self.pen.rectangle((0, bottom, WIDTH, HEIGHT), WHITE)
        self.path(np.array([[left, 0], [left, bottom], [WIDTH, bottom]]), BLACK, AXIS_WIDTH)
        for position, value in ticks_across.items():
            self.path(np.array([[position, bottom], [position, bottom + TICK_LENGTH]]), BLACK, AXIS_WIDTH)
            self.write(position, bottom + 20, tick_text(value), CENTRED)
        for position, value in ticks_up.items():
            self.path(np.array([[left - TICK_LENGTH, position], [left, position]]), BLACK, AXIS_WIDTH)
            self.write(left - 10, position, tick_text(value), RIGHT_ALIGNED)
        self.write(WIDTH - 2, HEIGHT - 12, across, RIGHT_ALIGNED)
        self.write(left - 10, 12, up, RIGHT_ALIGNED)

    def write(self, across: float, down: float, text: str, anchor: str) -> None:
        self.pen.text((across, down), text, BLACK, anchor=anchor, font_size=FONT_SIZE)

    def png(self) -> str:
        """Return the picture as a PNG, in base 64."""
        buffer = io.BytesIO()
        self.image.save(buffer, "PNG", compress_level=2)
        return base64.b64encode(buffer.getvalue()).decode()


def tick_text(value: float) -> str:
    return f"{value + 0:.3g}"  # adding 0 turns -0.0 into 0.0
