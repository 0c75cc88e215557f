"""The demo's pictures are drawn, so that the project ships no photograph."""

import io
import math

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
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return ContentFile(buffer.getvalue())


def _height(along: float) -> float:
    rolling = 45 * math.sin(along * 21) + 14 * math.sin(along * 67)
    return 140 + 160 * along + rolling + 690 * math.exp(-(((along - 0.8) / 0.09) ** 2))
