"""Small screens whose texts are drawn as a test says, at 2 pixels to a dp, and sent through JPEG as a phone's are."""

import io

from PIL import Image, ImageDraw, ImageFont

from replay.audit.checks import examine
from replay.audit.view import View
from replay.screen import Screen
from replay.screen.pixels import Pixels
from tests.evidence.drawing import node

SIZE = (720, 800)


def page(*children, looks=None, ground="white", paint=None, size=SIZE, **facts):
    """`looks` has, by a node's text, what is drawn in place of the defaults: words, colour, dp, bold or down."""
    root, image = node("FrameLayout", (0, 0, *size), *children), Image.new("RGB", size, ground)
    for part in (part for part in root.walk() if part.text):
        look = {"words": part.text, "colour": "#202020", "dp": 15, "bold": 0, "down": 0}
        look |= (looks or {}).get(part.text, {})
        mask, font = Image.new("L", (part.bounds.width, part.bounds.height)), ImageFont.load_default(2 * look["dp"])
        at = 2, mask.height // 2 + look["down"]
        ImageDraw.Draw(mask).text(at, look["words"], 255, font, anchor="lm", stroke_width=look["bold"])
        image.paste(look["colour"], part.bounds, mask)
    if paint:
        paint(ImageDraw.Draw(image, "RGBA"))
    image.save(encoded := io.BytesIO(), "JPEG", quality=85)
    return Screen([root], size, pixels=Pixels.decode(encoded.getvalue()), **{"density": 320, **facts})


def found(kind, screen, recorded=None, locale=""):
    """The details of that kind's findings, by element."""
    findings = (one.finding() for one in examine(View(screen, recorded, locale), [kind]))
    return {one.element: one.detail for one in findings}
