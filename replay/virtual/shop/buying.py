"""The pages from the cart to the finished order, with the faults that change how they look."""

from functools import partial

from replay.virtual.shop import parts
from replay.virtual.shop.app import Shop
from replay.virtual.shop.data import BY_NAME, PLACES, Place
from replay.virtual.ui.view import Editor, View
from replay.virtual.ui.widgets import START, Kit, column, even, icon, row, stack

MOST_TIP = 10


def cart(shop: Shop, kit: Kit) -> View:
    top = parts.toolbar(shop, kit, "Cart")
    if not shop.cart:
        return parts.page(
            shop, kit, "cart", top, stack(kit.note("Your cart is empty", id="empty", at=(0.5, 0.3)), grow=1)
        )
    zone = kit.note("Drag an item here to remove it", id="remove_zone", name="remove-zone", centred=True, pad=even(12))
    zone.border, zone.fill, zone.radius = kit.palette.line, kit.palette.page, 16
    items = column(*(_item(shop, kit, name) for name in shop.cart), zone, id="items", gap=8)
    wrap = kit.switch("Gift wrap", "gift-wrap", shop.gift_wrap, shop.toggle_gift_wrap)
    options = kit.card(wrap, _tip(shop, kit), _total(shop, kit), id="options", pad=(16, 6, 16, 14))
    sections = (options, items) if "redesign" in shop.faults else (items, options)
    if parts.width(shop) >= parts.WIDE:
        for section in sections:
            section.grow, section.at, section.width = 1, (0, 0), 2000
        body = parts.scrolling(shop, "cart", row(*sections, gap=16), widest=1000)
    else:
        body = parts.scrolling(shop, "cart", *sections)
    return parts.page(shop, kit, "cart", top, body, _checkout_bar(shop, kit))


def wish_list(shop: Shop, kit: Kit) -> View:
    body = parts.scrolling(shop, "wish-list", *(_item(shop, kit, name) for name in shop.cart), gap=8)
    return parts.page(shop, kit, "wish_list", parts.toolbar(shop, kit, "Wish list"), body)


def _item(shop: Shop, kit: Kit, name: str) -> View:
    product, count = BY_NAME[name], shop.cart[name]
    words = column(kit.label(name, id="name", bold=True), kit.note(kit.say("Quantity {}", count), id="quantity"))
    words.grow, words.at = 1, START
    return row(
        parts.picture(product, 48),
        words,
        kit.label(parts.price(product.price * count), id="price", at=START),
        icon("handle", kit.palette.muted, 24, id="handle", desc=kit.say("Reorder")),
        id="item",
        name=f"item:{name}",
        drop=partial(shop.move_item, name),
        fill=kit.palette.card,
        radius=16,
        pad=even(10),
        gap=12,
    )


def _tip(shop: Shop, kit: Kit) -> View:
    colours = kit.palette
    slider = stack(
        View(span=(1, 0.12), at=START, fill=colours.line, radius=2, silent=True),
        View(width=22, height=22, at=(shop.tip / MOST_TIP, 0.5), fill=colours.accent, radius=11, silent=True),
        cls="android.widget.SeekBar",
        id="tip",
        name="tip",
        text=f"{shop.tip:.1f}",
        shows_text=False,
        slide=lambda part: setattr(shop, "tip", round(part * MOST_TIP)),
        height=32,
    )
    amount = kit.note(parts.price(shop.tip), id="tip_amount")
    return column(row(kit.note("Tip for the packer", id="tip_label", grow=1), amount), slider)


def _total(shop: Shop, kit: Kit) -> View:
    amount = kit.label(parts.price(shop.total), 18, id="total", name="total", bold=True)
    return row(kit.label("Total", 18, id="total_label", bold=True, grow=1), amount)


def _checkout_bar(shop: Shop, kit: Kit) -> View:
    button = partial(kit.button, "Checkout", "checkout", partial(shop.go, "pickup"))
    if "twin" in shop.faults:
        return parts.bottom_bar(shop, row(button(grow=1, trap=True), button(grow=1, trap=True), gap=12))
    if "overlay" in shop.faults and shop.gift_wrap:
        offer = kit.label("Add a greeting card for $2", 15, colour="#4a3500", bold=True, grow=1, at=START)
        banner = row(icon("heart", "#d1336b", 26), offer, name="overlay", silent=True, trap=True)
        banner.fill, banner.radius, banner.pad, banner.gap = "#ffd95e", 6, (16, 0, 16, 0), 12
        return parts.bottom_bar(shop, button(), banner)
    return parts.bottom_bar(shop, button(id="begin_checkout", radius=25) if "redesign" in shop.faults else button())


def pickup(shop: Shop, kit: Kit) -> View:
    land, park, road, water = ("#e9e6dc", "#c6e3bd", "#ffffff", "#aed3f2")
    if shop.system.config.night:
        land, park, road, water = ("#262a32", "#233c2b", "#3d434f", "#1b3550")
    scenery = [
        View(span=(0.34, 0.28), at=(0.04, 0.04), fill=park, radius=18),
        *(View(span=(1, 0.02), at=(0, y), fill=road) for y in (0.36, 0.58, 0.92)),
        *(View(span=(0.025, 1), at=(x, 0), fill=road) for x in (0.42, 0.64)),
        View(span=(1, 1), at=(0, 0), icon="river", colour=water),
    ]
    drawing = stack(*scenery, *(_pin(shop, kit, place) for place in PLACES), silent=True)
    canvas = stack(drawing, cls="android.view.View", id="map", name="map", fill=land, grow=1)
    body = column(kit.note("Choose a pin on the map", id="instruction", pad=(16, 0, 16, 10)), canvas, grow=1)
    bar = parts.bottom_bar(shop, kit.button("Continue", "pickup-continue", shop.leave_map))
    return parts.page(shop, kit, "pickup", parts.toolbar(shop, kit, "Pickup point"), body, bar)


def _pin(shop: Shop, kit: Kit, place: Place) -> View:
    chosen = shop.pickup == place.name
    glyph = icon("done" if chosen else place.picture, "#ffffff", 24, at=(0.5, 0.28))
    marker = stack(icon("pin", place.colour, 52), glyph, width=52, height=52, at=(0.5, 0))
    label = kit.label(place.name, 14, bold=True, radius=8, pad=(8, 2, 8, 2), at=(0.5, 0))
    label.fill, label.colour = (place.colour, "#ffffff") if chosen else (kit.palette.card, kit.palette.text)
    pin = column(marker, label, name=f"pin:{place.name}", at=place.at, pad=even(6), gap=2, radius=18)
    pin.fill, pin.tap = f"{place.colour}40" if chosen else "", partial(shop.choose_pickup, place.name)
    return pin


def payment(shop: Shop, kit: Kit) -> View:
    summary = kit.card(_total(shop, kit), kit.note(kit.say("Pickup at {}", shop.pickup), id="pickup"), gap=2)
    body = parts.scrolling(
        shop,
        "payment",
        summary,
        shop.field(kit, "Full name", Editor("name", "next")),
        shop.field(kit, "Email", Editor("email")),
        shop.field(kit, "Card number (optional)", Editor("card-number")),
        kit.checkbox("I accept the terms", "terms", shop.terms, partial(setattr, shop, "terms", not shop.terms)),
        kit.note(shop.error, id="error", name="error", colour=kit.palette.danger) if shop.error else None,
    )
    return parts.page(shop, kit, "payment", parts.toolbar(shop, kit, "Payment"), body, _order_bar(shop, kit))


def _order_bar(shop: Shop, kit: Kit) -> View:
    if "redesign" in shop.faults:
        return parts.bottom_bar(shop, kit.button("Buy now", "place-order", shop.place_order, id="submit", radius=25))
    button = kit.button("Place order", "place-order", shop.place_order)
    if "stale-tree" in shop.faults and shop.terms:
        button.painted = False
        look = {"fill": kit.palette.card, "border": kit.palette.danger, "colour": kit.palette.danger}
        actual = kit.button("Empty my cart", "empty-cart", shop.cart.clear, silent=True, trap=True, **look)
        return parts.bottom_bar(shop, button, actual)
    return parts.bottom_bar(shop, button)


def confirmation(shop: Shop, kit: Kit) -> View:
    return kit.dialog(
        "Confirm your order",
        kit.say("You will pay ${}.00 at pickup.", shop.total),
        kit.text_button("Cancel", "cancel", shop.back, id="android:id/button2"),
        kit.text_button("Confirm", "confirm", shop.confirm, id="android:id/button1"),
    )


def done(shop: Shop, kit: Kit) -> View:
    message = column(
        icon("done", "#ffffff", 96, id="tick", fill="#1c8a44", radius=48, pad=even(22)),
        kit.label("Thank you!", 30, id="title", bold=True, centred=True, pad=(0, 12, 0, 0)),
        kit.label("Your order is on its way", id="message", centred=True),
        kit.note(kit.say("Order number {}", shop.orders[-1]["number"]), id="order_number", centred=True),
        at=(0.5, 0.42),
        gap=8,
    )
    bar = parts.bottom_bar(shop, kit.button("Keep shopping", "keep-shopping", shop.back))
    return parts.page(shop, kit, "done", None, stack(message, grow=1), bar)
