"""Small screens for tests: a tree, and pixels that agree with it unless a test paints over them."""

from PIL import Image, ImageDraw, ImageFont

from replay.screen import Node, Rect, Screen
from replay.screen.pixels import Pixels

SIZE = (720, 1280)
ROW = 120
SHAPES = {
    "triangle": [(0, -20), (20, 18), (-20, 18)],
    "arrow": [(-20, -7), (2, -7), (2, -20), (22, 0), (2, 20), (2, 7), (-20, 7)],
    "bolt": [(6, -22), (-16, 4), (-2, 4), (-8, 22), (16, -6), (2, -6)],
    "flag": [(-16, -20), (20, -10), (-10, 2), (-10, 22), (-16, 22)],
}


def node(kind, box, *children, id="", **facts):
    made = Node(Rect(*box), f"android.widget.{kind}", "app", f"app:id/{id}" if id else "", **facts)
    for index, child in enumerate(children):
        child.parent, child.index = made, index
        made.children.append(child)
    return made


def text(words, box, **facts):
    return node("TextView", box, text=words, **facts)


def button(words, box, **facts):
    return node("Button", box, text=words, clickable=True, **facts)


def screen(*children, drawn=False, size=SIZE, **facts):
    root = node("FrameLayout", (0, 0, *size), *children)
    return Screen([root], size, pixels=Pixels.of(paint(root, size)) if drawn else None, density=320, **facts)


def rows(names, *, ids=True, notes=(), label="Add", title="Tea shop", **facts):
    """A titled list whose rows have a name, a note and identical buttons."""

    def row(number, name):
        top = (number + 1) * ROW
        parts = [text(name, (20, top + 10, 480, top + 60), id="name" * ids)]
        if name in dict(notes):
            parts.append(text(dict(notes)[name], (20, top + 64, 480, top + 110), id="note" * ids))
        parts.append(button(label, (520, top + 20, 700, top + 100), id="add" * ids))
        return node("LinearLayout", (0, top, 720, top + ROW), *parts, id="row" * ids)

    items = (row(number, name) for number, name in enumerate(names))
    heading = text(title, (20, 30, 700, 90), id="title" * ids)
    return screen(heading, node("ListView", (0, ROW, *SIZE), *items, id="list" * ids, scrollable=True), **facts)


def button_of_row(number):
    return 610, (number + 1) * ROW + 60


def icon(number):
    return Rect(40 + 140 * number, 300, 140 + 140 * number, 400)


def toolbar(*shapes, ids=()):
    """Icon buttons side by side, with no label."""
    names = dict(enumerate(ids))
    buttons = (node("ImageView", icon(at), id=names.get(at, ""), clickable=True) for at in range(len(shapes)))

    def draw(pen):
        for at, shape in enumerate(shapes):
            x, y = icon(at).centre
            pen.polygon([(x + across, y + down) for across, down in SHAPES[shape]], "#303030")

    return repainted(screen(*buttons, drawn=True), draw)


def paint(root, size):
    image = Image.new("RGB", size, "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(32)
    for part in root.walk():
        left, top, _, bottom = part.bounds
        if part.role == "button":
            pen.rounded_rectangle(part.bounds.grow(-2), 12, fill="#2f4fd0")
            pen.text(part.bounds.centre, part.text, "white", font, anchor="mm")
        elif part.text:
            pen.text((left + 4, (top + bottom) // 2), part.text, "#202020", font, anchor="lm")
    return image


def repainted(original, change):
    """`change` gets a pen that blends, on a copy of the screen's picture."""
    image = original.pixels.image.copy()
    change(ImageDraw.Draw(image, "RGBA"))
    return original.with_pixels(Pixels.of(image))
