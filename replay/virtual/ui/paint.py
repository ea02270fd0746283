"""Draws windows. A frame is a hashable list of strokes, so an unchanged screen is encoded only once."""

import io
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageColor

from replay.virtual.ui import sprites
from replay.virtual.ui.view import Box, View, Window

SCRIM = "#00000080"
HINT = "#858b95"


class Stroke(NamedTuple):
    box: Box
    clip: Box
    colour: str
    radius: int = 0
    icon: str = ""
    text: tuple[str, int, bool] | None = None


class Frame(NamedTuple):
    size: tuple[int, int]
    strokes: tuple[Stroke, ...] = ()
    picture: Path | None = None


def compose(
    windows: list[Window], size: tuple[int, int], scale: float, above: Mapping[Window, list[Stroke]], *, caret: bool
) -> Frame:
    """What a capture of these windows, given bottom first, shows. `above` is drawn over each window's views."""
    screen = Box(0, 0, *size)
    strokes: list[Stroke] = []
    for window in windows:
        if window.dims:
            strokes.append(Stroke(screen, screen, SCRIM))
        if window.secure:
            strokes.append(Stroke(window.box, screen, "#000000"))
        else:
            strokes.extend(_strokes(window.root, scale, caret))
            strokes.extend(above.get(window, ()))
    return Frame(size, tuple(strokes), next((window.picture for window in windows if window.picture), None))


def _strokes(view: View, scale: float, caret: bool) -> Iterator[Stroke]:
    if view.visible.empty or not view.painted:
        return
    box, clip, radius, line = view.box, view.visible, round(view.radius * scale), max(1, round(1.3 * scale))
    if view.border:
        yield Stroke(box, clip, view.border, radius)
        yield Stroke(box.inset(line, line, line, line), clip, view.fill, max(0, radius - line))
    elif view.fill:
        yield Stroke(box, clip, view.fill, radius)
    if view.icon:
        yield Stroke(_icon_box(view, scale), clip, view.colour, icon=view.icon)
    for text, place in view.lines:
        yield Stroke(place, clip, view.colour if view.text else HINT, text=(text, view.font_size, view.bold))
        if view.focused and caret:
            left = place.right if view.text else place.left - line
            yield Stroke(Box(left, place.top, left + line, place.bottom), clip, view.border)
    for child in view.children:
        yield from _strokes(child, scale, caret)


def _icon_box(view: View, scale: float) -> Box:
    inner = view.box.inset(*(round(side * scale) for side in view.pad))
    if view.span:
        return inner
    side = round(min(inner.width, inner.height) * view.zoom)
    x, y = inner.centre
    return Box(x - side // 2, y - side // 2, x - side // 2 + side, y - side // 2 + side)


def render(frame: Frame) -> Image.Image:
    if frame.picture:
        with Image.open(frame.picture) as picture:
            image = picture.convert("RGB")
    else:
        image = Image.new("RGB", frame.size)
    for stroke in frame.strokes:
        shown = stroke.box.within(stroke.clip)
        if not shown.empty:
            image.paste(ImageColor.getrgb(stroke.colour[:7]), shown, _mask(stroke, shown))
    return image


def _mask(stroke: Stroke, shown: Box) -> Image.Image | None:
    box, alpha = stroke.box, int(stroke.colour[7:] or "ff", 16)
    if stroke.text:
        mask = sprites.text_mask(*stroke.text, box.height)
    elif stroke.icon:
        mask = sprites.icon_mask(stroke.icon, box.width, box.height)
    elif stroke.radius:
        mask = sprites.box_mask(box.width, box.height, stroke.radius)
    else:
        return None if alpha == 255 else Image.new("L", (shown.width, shown.height), alpha)
    if shown != box:
        mask = mask.crop((shown.left - box.left, shown.top - box.top, shown.right - box.left, shown.bottom - box.top))
    return mask if alpha == 255 else mask.point(lambda value: value * alpha // 255)


@lru_cache(maxsize=128)
def jpeg(frame: Frame, scale: float, quality: int) -> bytes:
    image = render(frame)
    if scale != 1:
        image = image.resize((max(1, round(image.width * scale)), max(1, round(image.height * scale))))
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


@lru_cache(maxsize=8)
def png(frame: Frame) -> bytes:
    buffer = io.BytesIO()
    render(frame).convert("RGBA").save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()
