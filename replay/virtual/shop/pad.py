"""The page at shop://pad: a number pad of the app's own buttons, which takes four digits.

shop://pad/dots only draws its dots, shop://pad/shuffled moves its keys after each touch, shop://pad/bare does not even
say what it is for, and shop://pad/amount takes a sum in the clear.
"""

import random
from functools import partial

from replay.virtual.shop import parts
from replay.virtual.shop.app import Shop
from replay.virtual.ui.sprites import BULLET
from replay.virtual.ui.view import View
from replay.virtual.ui.widgets import MIDDLE, Kit, column, row

PIN = "7291"
_TITLES = {"bare": "Welcome back", "amount": "Top up"}


def page(shop: Shop, kit: Kit) -> View:
    kind, typed = shop.pad, shop.fields.get("pad", "")
    digits = list("1234567890")
    if kind == "shuffled":
        random.Random(len(typed)).shuffle(digits)
    keys = [kit.button(digit, f"key-{digit}", partial(_press, shop, digit), id="", grow=1) for digit in digits]
    keys.append(kit.button("Erase", "erase", lambda: shop.fields.update(pad=typed[:-1]), grow=1))
    shown = f"${typed or 0}" if kind == "amount" else BULLET * len(typed)
    display = kit.label(shown, 28, id="entry", at=MIDDLE, height=50, silent=kind in ("dots", "bare"))
    rows = (row(*keys[at : at + 3], gap=8) for at in range(0, len(keys), 3))
    error = kit.note(shop.error, id="error", colour=kit.palette.danger) if shop.error else None
    body = parts.scrolling(shop, "pad", display, column(*rows, id="keys", gap=8), error)
    return parts.page(shop, kit, "pad", parts.toolbar(shop, kit, _TITLES.get(kind, "Enter your PIN"), up=False), body)


def _press(shop: Shop, digit: str) -> None:
    typed = shop.fields["pad"] = shop.fields.get("pad", "") + digit
    shop.error = ""
    if shop.pad != "amount" and len(typed) == len(PIN):
        shop.fields["pad"] = ""
        if typed == PIN:
            shop.go("catalog")
        else:
            shop.error = "That is not right"
