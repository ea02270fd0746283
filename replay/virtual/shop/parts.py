"""Pieces that several of the shop's pages share."""

from typing import Any

from replay.virtual.shop.app import Shop
from replay.virtual.shop.data import CATEGORIES, Product
from replay.virtual.ui.view import View
from replay.virtual.ui.widgets import START, Kit, column, even, icon, row, stack

WIDE = 700  # dp; from here on the pages use their tablet layouts
FORM_WIDTH = 520


def width(shop: Shop) -> float:
    return shop.system.config.content.width / shop.system.config.scale


def price(dollars: int) -> str:
    return f"${dollars}.00"


def picture(product: Product, side: float, **options: Any) -> View:
    ground, ink = CATEGORIES[product.category]
    return icon(
        product.picture, ink, side, **{"id": "picture", "fill": ground, "radius": 12, "pad": even(side / 5), **options}
    )


def spinner(shop: Shop, kit: Kit) -> View:
    shop.system.redraw_in(0.1)
    return kit.spinner(int(shop.system.now * 10))


def toolbar(shop: Shop, kit: Kit, title: str, *, up: bool = True, cart: bool = False) -> View:
    return row(
        kit.icon_button("back", "Navigate up", "up", shop.back, id="") if up else None,
        kit.label(title, 22, id="title", bold=True, grow=1, at=START, pad=(4 if up else 12, 0, 0, 0)),
        _countdown(shop, kit) if "ticking-clock" in shop.faults else None,
        _cart_button(shop, kit) if cart else None,
        id="toolbar",
        least_height=56,
        pad=(4, 0, 8, 0),
    )


def _countdown(shop: Shop, kit: Kit) -> View:
    shop.system.redraw_in(0.1)
    minutes, seconds = divmod(-shop.system.now % 3600, 60)
    return kit.note(f"{minutes:02.0f}:{seconds:04.1f}", id="countdown", colour=kit.palette.danger, width=80, at=START)


def _cart_button(shop: Shop, kit: Kit) -> View:
    count = sum(shop.cart.values())
    badge = kit.label(str(count), 12, id="cart_count", name="cart-count", colour=kit.palette.on_accent, bold=True)
    badge.fill, badge.radius, badge.pad, badge.at = kit.palette.accent, 10, (6, 1, 6, 1), (1, 0)
    glyph = icon("cart", kit.palette.text, 26, silent=True)
    button = stack(glyph, badge if count else None, id="open_cart", name="open-cart", desc=kit.say("Cart"))
    button.tap, button.width, button.height, button.at = shop.open_cart, 52, 48, START
    return button


def scrolling(shop: Shop, key: str, *children: View | None, widest: float = FORM_WIDTH, **options: Any) -> View:
    """A column that scrolls, and keeps to a readable width on a wide screen."""
    margin = max(16, (width(shop) - widest) / 2)
    content = column(*children, **{"pad": (margin, 8, margin, 12), "gap": 12, **options})
    return column(content, cls="android.widget.ScrollView", id="scroll", name="list", scroll=key, grow=1)


def bottom_bar(shop: Shop, *children: View) -> View:
    margin = max(16, (width(shop) - FORM_WIDTH) / 2)
    return stack(*children, id="bottom_bar", pad=(margin, 8, margin, 12))


def page(shop: Shop, kit: Kit, name: str, top: View | None, body: View, bar: View | None = None) -> View:
    """A page whose body makes room for the keyboard. Its bar gets covered, as in many edge-to-edge apps."""
    bar_height = 70 if bar else 0
    room = View(height=max(0, shop.system.keyboard.overlap - bar_height), silent=True)
    return column(top, body, room, bar, id=f"{name}_page", fill=kit.palette.page)
