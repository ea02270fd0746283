"""The page at shop://codes, with the inputs that set text alone cannot fill."""

from functools import partial

from replay.virtual.shop import parts
from replay.virtual.shop.app import CODE_BOXES, Shop
from replay.virtual.ui.sprites import BULLET
from replay.virtual.ui.view import Editor, View
from replay.virtual.ui.widgets import MIDDLE, Kit, row, stack

PIN = Editor("pin")
PIN_LENGTH = 4


def page(shop: Shop, kit: Kit) -> View:
    boxes = [shop.field(kit, "", Editor(key)) for key in CODE_BOXES]
    for box in boxes:
        box.width = 56
    body = parts.scrolling(
        shop,
        "codes",
        row(*boxes, id="code", gap=8),
        _pin(shop, kit),
        shop.field(kit, "Voucher", Editor("voucher", flutter=True)),
    )
    return parts.page(shop, kit, "codes", parts.toolbar(shop, kit, "Codes"), body)


def _pin(shop: Shop, kit: Kit) -> View:
    """Plain views that show what a transparent field holds. The tree leaves that field out."""
    typed = len(shop.fields.get(PIN.key, ""))
    look = {"width": 56, "height": 50, "radius": 12, "fill": kit.palette.card, "border": kit.palette.line}
    cells = [stack(kit.label(BULLET * (at < typed), 24, at=MIDDLE), **look) for at in range(PIN_LENGTH)]
    hidden = View(editor=PIN, focused=shop.focus == PIN, silent=True)
    return row(*cells, hidden, id="pin", name="pin", gap=8, tap=partial(shop.system.keyboard.focus, PIN))
