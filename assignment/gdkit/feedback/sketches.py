"""A canvas for a small picture of a failure. It gives a PNG, which every page and platform can show."""

import base64
import io

import numpy as np

WIDTH, HEIGHT = 600, 360  # shown at half the size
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

    def png(self) -> str:
        buffer = io.BytesIO()
        self.image.save(buffer, "PNG", compress_level=2)
        return base64.b64encode(buffer.getvalue()).decode()
