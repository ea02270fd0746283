"""Small screens made by hand, with pixels that show their text."""

import io
from xml.sax.saxutils import quoteattr

from PIL import Image, ImageDraw

from replay.screen import Screen
from replay.screen.hierarchy import parse_hierarchy
from replay.screen.pixels import Pixels

SIZE = (400, 800)
_ATTRIBUTES = {"id": "resource-id", "desc": "content-desc"}


def element(kind, box, *children, package="com.example.shop", **attributes):
    named = " ".join(f"{_ATTRIBUTES.get(name, name)}={quoteattr(value)}" for name, value in attributes.items())
    bounds = "[{},{}][{},{}]".format(*box)
    opening = f'<node class="android.widget.{kind}" package="{package}" bounds="{bounds}" {named}>'
    return f"{opening}{''.join(children)}</node>"


def button(text, top, **attributes):
    return element("Button", (40, top, 360, top + 60), text=text, clickable="true", **attributes)


def screen_of(*elements, others="", **known):
    """An app window that holds the elements, and `others` as further windows."""
    xml = f"<hierarchy>{element('FrameLayout', (0, 0, *SIZE), *elements)}{others}</hierarchy>"
    roots, _ = parse_hierarchy(xml.encode())
    image = Image.new("RGB", SIZE, "white")
    draw = ImageDraw.Draw(image)
    for node in (node for root in roots for node in root.walk()):
        if node.role in ("button", "field"):
            draw.rounded_rectangle(node.bounds, 8, fill="#e4e9f7", outline="#445")
        draw.text((node.bounds.left + 12, node.bounds.centre[1]), node.text, "black", anchor="lm", font_size=20)
    encoded = io.BytesIO()
    image.save(encoded, "PNG", compress_level=1)
    return Screen(roots, SIZE, pixels=Pixels.decode(encoded.getvalue()), **{"density": 160, **known})
