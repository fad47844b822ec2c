"""A canvas for a small picture of a failure. It gives a PNG, which every page and platform can show."""

import base64
import io

import numpy as np

WIDTH, HEIGHT = 600, 360  # shown at half the size
AXIS_LEFT, AXIS_BOTTOM = 90, 56  # the margins that axes take
WHITE, GREY, BLUE, RED, BLACK, DARKEST = range(6)
SHADES = 9
PALETTE = [255, 255, 255, 190, 190, 190, 0, 114, 178, 213, 94, 0, 0, 0, 0]
PALETTE += [shade for k in range(SHADES) for shade in (160 + 11 * k, 180 + 9 * k, 195 + 7 * k)]

Sketch = tuple[str, str] | None  # the picture in base 64, and its caption


class Canvas:
    def __init__(self, pixels: np.ndarray | None = None, height: int = HEIGHT) -> None:
        from PIL import Image, ImageDraw

        self.image = (
            Image.new("P", (WIDTH, height)) if pixels is None else Image.fromarray(pixels).resize((WIDTH, height), 0)
        )
        self.image.putpalette(PALETTE)
        self.pen = ImageDraw.Draw(self.image)

    def path(self, points: np.ndarray, colour: int, width: int, dot: int = 0) -> None:
        self.pen.line(list(map(tuple, points)), colour, width)
        if dot and len(points) < 60:
            for across, down in points:
                self.pen.ellipse((across - dot, down - dot, across + dot, down + dot), colour)

    def arrow(self, tail: np.ndarray, vector: np.ndarray, colour: int, width: int) -> None:
        if (length := np.hypot(*vector)) > 1:
            head, back = tail + vector, vector / length * min(3 * width + 6, length)
            side = back[::-1] * [0.5, -0.5]
            self.path(np.array([tail, head - back]), colour, width)
            self.pen.polygon([tuple(head), tuple(head - back + side), tuple(head - back - side)], colour)

    def axes(self, across: str, up: str, ticks_across: dict[float, float], ticks_up: dict[float, float]) -> None:
        """Along the left and the bottom. Ticks are values, by their position in pixels."""
        left, bottom = AXIS_LEFT, HEIGHT - AXIS_BOTTOM
        self.pen.rectangle((0, 0, left, HEIGHT), WHITE)
        self.pen.rectangle((0, bottom, WIDTH, HEIGHT), WHITE)
        self.path(np.array([[left, 0], [left, bottom], [WIDTH, bottom]]), BLACK, 2)
        for position, value in ticks_across.items():
            self.path(np.array([[position, bottom], [position, bottom + 6]]), BLACK, 2)
            self.write(position, bottom + 20, f"{value + 0:.3g}", "mm")
        for position, value in ticks_up.items():
            self.path(np.array([[left - 6, position], [left, position]]), BLACK, 2)
            self.write(left - 10, position, f"{value + 0:.3g}", "rm")
        self.write(WIDTH - 2, HEIGHT - 12, across, "rm")
        self.write(left - 10, 12, up, "rm")

    def write(self, across: float, down: float, text: str, anchor: str) -> None:
        self.pen.text((across, down), text, BLACK, anchor=anchor, font_size=22)

    def png(self) -> str:
        buffer = io.BytesIO()
        self.image.save(buffer, "PNG", compress_level=2)
        return base64.b64encode(buffer.getvalue()).decode()
