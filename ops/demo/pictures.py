"""The demo's pictures are drawn, so that the project ships no photograph."""

import io
import math
from collections.abc import Callable
from functools import partial
from random import Random

from django.core.files.base import ContentFile
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT, BASELINE = 1400, 700, 620


def elevation() -> "ContentFile[bytes]":
    image = Image.new("RGB", (WIDTH, HEIGHT), "#f4f1e8")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(26)
    for metres in range(200, 1001, 200):
        y = BASELINE - metres * 0.55
        draw.line([(0, y), (WIDTH, y)], "#ddd8c8", 2)
        draw.text((16, y - 34), f"{metres} m", "#6f6a5c", font)
    ridge = [(x, BASELINE - _height(x / WIDTH) * 0.55) for x in range(0, WIDTH + 1, 4)]
    draw.polygon([(0, BASELINE), *ridge, (WIDTH, BASELINE)], "#9ccfc4")
    draw.line(ridge, "#0b6e69", 6, joint="curve")
    for km in range(10, 60, 10):
        draw.text((km / 60 * WIDTH, BASELINE + 24), f"{km} km", "#6f6a5c", font, anchor="ma")
    return _png(image)


def crumb(rise: float, holes: int, caption: str) -> "ContentFile[bytes]":
    """A slice of bread."""
    image, random = Image.new("RGB", (WIDTH, HEIGHT), "#33403d"), Random(holes)
    draw, top = ImageDraw.Draw(image), 590 - 500 * rise
    for inset, colour in ((0, "#8a4b1c"), (10, "#c4813c"), (24, "#f3e2bd")):
        draw.pieslice([270 + inset, top + inset, 1130 - inset, 1000 - top - inset], 180, 360, colour)
        draw.rounded_rectangle(
            [270 + inset, 490, 1130 - inset, 590 - inset], 60, colour, corners=(False, False, True, True)
        )
    for _ in range(holes):
        angle, reach = random.uniform(0, math.pi), random.uniform(0, 0.85) ** 0.5
        x, y = 700 + 380 * reach * math.cos(angle), 535 - (500 - top) * reach * math.sin(angle)
        size = 3 + random.random() ** 4 * 3500 / holes * 1.3
        draw.ellipse([x - size, y - size * 0.8, x + size, y + size * 0.8], "#d9bd88")
    draw.text((700, 625), caption, "#e7eae8", ImageFont.load_default(34), anchor="ma")
    return _png(image)


def tree() -> "ContentFile[bytes]":
    image = Image.new("RGB", (WIDTH, HEIGHT + 160), "#27517d")
    draw = ImageDraw.Draw(image)
    for level in (2, 1, 0):
        for place in range(2**level):
            x, y = WIDTH * (place + 0.5) / 2**level, 170 + 260 * level
            if level:
                draw.line([(x, y), (WIDTH * (place // 2 + 0.5) / 2 ** (level - 1), y - 260)], "#9cc3ff", 12)
            draw.rounded_rectangle([x - 120, y - 55, x + 120, y + 55], 22, "#f4f1e8")
    return _png(image)


def starter() -> "ContentFile[bytes]":
    """A time-lapse of a jar, as a MOV. The site's worker converts it as it would anyone's."""
    import av  # here, so that an ordinary start does not load it

    with av.open(buffer := io.BytesIO(), "w", "mov") as video:
        stream = video.add_stream("libx264", 12, {"preset": "ultrafast"}, width=960, height=480)
        for frame in range(72):
            video.mux(stream.encode(av.VideoFrame.from_image(_jar(frame / 71))))
        video.mux(stream.encode(None))
    return ContentFile(buffer.getvalue())


DRAWINGS: dict[str, Callable[[], "ContentFile[bytes]"]] = {
    "elevation": elevation,
    "cold": partial(crumb, 0.85, 150, "17 °C, 11 hours"),
    "mild": partial(crumb, 1, 220, "21 °C, 7 hours"),
    "warm": partial(crumb, 0.7, 420, "26 °C, 4 hours"),
    "tree": tree,
    "starter": starter,
}


def _jar(along: float) -> Image.Image:
    image, random = Image.new("RGB", (960, 480), "#cfe3dd"), Random(2)
    draw, level = ImageDraw.Draw(image), 310 - 190 * math.sin(along * 1.7)
    draw.rectangle([0, 420, 960, 480], "#b98a5a")
    draw.rounded_rectangle([370, 70, 590, 428], 28, "#eaf4f1", "#6f8f89", 5)
    draw.rounded_rectangle([378, level, 582, 420], 20, "#efd9a8")
    for _ in range(70):
        x, y, size = (
            random.uniform(395, 565),
            random.uniform(level + 16, 405),
            random.uniform(2, 4 + 6 * along),
        )
        draw.ellipse([x - size, y - size, x + size, y + size], "#d2b173")
    draw.rectangle([366, 306, 594, 314], "#c8452d")
    draw.rounded_rectangle([385, 44, 575, 76], 8, "#0b6e69")
    draw.text(
        (40, 30), f"{8 + int(along * 6):02}:{int(along * 360) % 60:02}", "#1c211f", ImageFont.load_default(44)
    )
    return image


def _png(image: Image.Image) -> "ContentFile[bytes]":
    image.save(buffer := io.BytesIO(), "PNG")
    return ContentFile(buffer.getvalue())


def _height(along: float) -> float:
    rolling = 45 * math.sin(along * 21) + 14 * math.sin(along * 67)
    return 140 + 160 * along + rolling + 690 * math.exp(-(((along - 0.8) / 0.09) ** 2))
