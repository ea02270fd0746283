"""Cached, anti-aliased masks for text, icons and rounded boxes."""

import math
import unicodedata
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from replay.virtual.ui.icons import ICONS

BULLET = "\u2022"
SUPERSAMPLE = 3


@lru_cache(maxsize=64)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _drawable(text: str) -> str:
    """The text without accents, since Pillow's own font has little but ASCII. Other scripts come out as boxes."""
    return "".join(
        char for char in unicodedata.normalize("NFD", text) if char != "\n" and not unicodedata.combining(char)
    )


@lru_cache(maxsize=4096)
def text_width(text: str, size: int) -> int:
    dots = text.count(BULLET)
    return math.ceil(_font(size).getlength(_drawable(text.replace(BULLET, "")))) + dots * (size // 2) + 2


@lru_cache(maxsize=512)
def text_mask(text: str, size: int, bold: bool, height: int) -> Image.Image:
    mask = Image.new("L", (text_width(text, size), height))
    left, dot = 1, max(2, size // 3)
    for _ in range(text.count(BULLET)):  # the font has no bullet, and a masked password begins with them
        mask.paste(box_mask(dot, dot, dot), (left, (height - dot) // 2))
        left += size // 2
    rest, baseline = _drawable(text.replace(BULLET, "")), round(height / 2 + size * 0.36)
    weight = size / 60 if bold else 0
    ImageDraw.Draw(mask).text((left, baseline), rest, 255, _font(size), anchor="ls", stroke_width=weight)
    return mask


@lru_cache(maxsize=128)
def box_mask(width: int, height: int, radius: int) -> Image.Image:
    mask = Image.new("L", (width, height), 255)
    radius = min(radius, width // 2, height // 2)
    if radius:
        large = Image.new("L", (radius * 8, radius * 8))
        ImageDraw.Draw(large).ellipse((0, 0, radius * 8 - 1, radius * 8 - 1), 255)
        disc = large.reduce(4)
        for x, left in ((0, 0), (radius, width - radius)):
            for y, top in ((0, 0), (radius, height - radius)):
                mask.paste(disc.crop((x, y, x + radius, y + radius)), (left, top))
    return mask


@lru_cache(maxsize=128)
def icon_mask(name: str, width: int, height: int) -> Image.Image:
    factor = SUPERSAMPLE if width < 400 else 2
    mask = Image.new("L", (width * factor, height * factor))
    for shape in ICONS[name].split(";"):
        kind, *numbers = shape.split()
        _draw_shape(
            ImageDraw.Draw(mask), kind, [float(number) for number in numbers], mask.width / 24, mask.height / 24
        )
    return mask.reduce(factor)


def _draw_shape(draw: ImageDraw.ImageDraw, kind: str, numbers: list[float], across: float, down: float) -> None:
    ink, stroke = 0 if kind.startswith("-") else 255, round(2 * across)
    points = [(x * across, y * down) for x, y in zip(numbers[::2], numbers[1::2], strict=False)]
    match kind.lstrip("-"):
        case "L":
            draw.line(points, ink, stroke)
            for x, y in points:
                draw.ellipse((x - stroke / 2, y - stroke / 2, x + stroke / 2, y + stroke / 2), ink)
        case "P":
            draw.polygon(points, ink)
        case "O":
            draw.ellipse(points, ink)
        case "o":
            draw.ellipse(points, outline=ink, width=stroke)
        case "R":
            draw.rounded_rectangle(points, numbers[4] * across, ink)
        case "r":
            draw.rounded_rectangle(points, numbers[4] * across, outline=ink, width=stroke)
        case "A":
            draw.arc(points[:2], numbers[4], numbers[5], ink, stroke)
