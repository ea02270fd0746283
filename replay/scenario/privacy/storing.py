"""Masking for a screen that is stored or given to an agent: also of what only the pixels give away.

The studio's live picture does without it. A person must see a pad's keys to press them, and reading pixels is slow.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from replay.evidence.touch import canvases
from replay.scenario.privacy.masking import mask_screen, painted
from replay.scenario.privacy.pads import asks_for_secret, labels_on, pad_on
from replay.scenario.privacy.secrets import MASK, RunSecrets
from replay.scenario.settings import Privacy
from replay.screen import Screen
from replay.screen.pixels import Pixels

if TYPE_CHECKING:
    from PIL import Image

_INK_MARGIN = 4


def mask_for_storing(screen: Screen, privacy: Privacy, secrets: RunSecrets) -> Screen:
    """As `mask_screen`, and with no secret that is drawn on a canvas, nor a trace on a pad of the keys entered."""
    masked = mask_screen(screen, privacy, secrets)
    if secrets.keyed:
        masked = _without_entry(masked, screen, privacy, secrets)
    return _without_drawn(masked, screen, secrets) if secrets else masked


def _without_entry(masked: Screen, screen: Screen, privacy: Privacy, secrets: RunSecrets) -> Screen:
    """The masked screen with a PIN pad painted over: a key may still be lit or focused, and a box show its digit."""
    pad = pad_on(screen)
    if pad is None:
        return masked
    numbers = [node for node in labels_on(screen) if any(sign.isdigit() for sign in node.text)]
    if not asks_for_secret(screen, privacy) and (numbers or not pad.has_all_digits):
        return masked  # It is for an amount, or a telephone number.
    echoes = [node for node in numbers if any(node.text.replace(" ", "") in value for value in secrets.values)]
    boxes = {node.bounds for node in (*echoes, *(part for key in pad.keys.values() for part in key.parts))}
    for copy in (node for node in masked.nodes if node.bounds in boxes):
        copy.focused = copy.selected = False
        if any((copy.bounds, copy.text) == (echo.bounds, echo.text) for echo in echoes):
            copy.text, copy.desc = MASK, ""
    return replace(masked, pixels=masked.pixels and painted(masked.pixels, list(boxes), ()))


def _without_drawn(masked: Screen, screen: Screen, secrets: RunSecrets) -> Screen:
    """The masked screen, with each drawn line painted over that holds a piece of a secret.

    A piece is enough, since OCR may misread the rest. The picture is read on first use.
    """
    pixels = masked.pixels
    if pixels is None or not (areas := [canvas.box for canvas in canvases(screen)]):
        return masked

    def draw() -> "Image.Image":
        from replay.evidence.vision.ocr import read_region

        lines = (line for area in areas for line in read_region(pixels, area))
        boxes = [line.box.grow(_INK_MARGIN) for line in lines if secrets.has_piece(line.text)]
        return painted(pixels, boxes, ()).image

    return masked.with_pixels(Pixels(pixels.size, draw))
