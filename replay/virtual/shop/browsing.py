"""The pages before the cart: sign-in, the list of products, and one product."""

from functools import partial

from replay.virtual.shop import parts
from replay.virtual.shop.app import Shop
from replay.virtual.shop.data import CATEGORIES, PRODUCTS, Product
from replay.virtual.ui.tree import RECYCLER
from replay.virtual.ui.view import Editor, View
from replay.virtual.ui.widgets import MIDDLE, START, Kit, column, even, icon, row, spacer, stack


def sign_in(shop: Shop, kit: Kit) -> View:
    colours = kit.palette
    guest = kit.text_button("Continue as guest", "guest", partial(shop.enter, "guest"))
    if "redesign" in shop.faults:
        guest = kit.text_button("Browse as guest", "guest", partial(shop.enter, "guest"), id="browse_as_guest")
    if "invisible-text" in shop.faults:
        guest.colour, guest.trap = colours.page, True
    roomy = shop.system.config.content.height / shop.system.config.scale > 680
    body = parts.scrolling(
        shop,
        "sign-in",
        View(height=72 if roomy else 0, silent=True),
        icon("bag", colours.on_accent, 76, id="logo", fill=colours.accent, radius=22, pad=even(16)),
        kit.label("Welcome back", 28, id="title", bold=True, centred=True),
        kit.note(shop.banner or "Good things for every day", id="tagline", centred=True, pad=(0, 0, 0, 14)),
        shop.field(kit, "Email", Editor("login-email", "next")),
        shop.field(kit, "Password", Editor("password", password=True)),
        kit.note(shop.error, id="error", name="error", colour=colours.danger) if shop.error else None,
        kit.button("Sign in", "sign-in", shop.sign_in),
        guest,
        widest=400,
    )
    return parts.page(shop, kit, "sign_in", None, body)


def catalog(shop: Shop, kit: Kit) -> View:
    top = parts.toolbar(shop, kit, "Shop", up=False, cart=True)
    if shop.loading:
        return parts.page(shop, kit, "catalog", top, stack(parts.spinner(shop, kit), grow=1))
    search = shop.field(kit, "Search products", Editor("search", "search"))
    search.radius, search.least_height = 23, 46
    chips = row(*(_chip(shop, kit, name) for name in ("All", *CATEGORIES)), pad=(16, 10, 16, 10), gap=8)
    chips.cls, chips.id, chips.name, chips.scroll = RECYCLER, "categories", "categories", "categories"
    banner = kit.note(shop.banner, id="banner", name="banner", pad=(16, 0, 16, 8)) if shop.banner else None
    body = column(banner, stack(search, pad=(16, 0, 16, 0)), chips, _products(shop, kit), grow=1)
    return parts.page(shop, kit, "catalog", top, body)


def _chip(shop: Shop, kit: Kit, name: str) -> View:
    chosen, colours = name == shop.category, kit.palette
    chip = kit.label(name, 14, id="category", name=f"category:{name}", selected=chosen, centred=True, radius=20)
    chip.fill, chip.colour = (colours.accent, colours.on_accent) if chosen else (colours.card, colours.text)
    chip.tap, chip.pad = partial(shop.choose_category, name), (16, 8, 16, 8)
    return chip


def _products(shop: Shop, kit: Kit) -> View:
    query = shop.fields.get("search", "").strip().lower()
    shown = [item for item in PRODUCTS if query in item.name.lower() and shop.category in ("All", item.category)]
    if not shown:
        return stack(kit.note("No products found", id="empty", at=(0.5, 0.1)), grow=1)
    rows = [_product(shop, kit, product) for product in shown]
    across = int(parts.width(shop) // 360) if parts.width(shop) >= parts.WIDE else 1
    if across > 1:
        rows += [spacer() for _ in range(-len(rows) % across)]
        for card in rows:
            card.grow = 1
        rows = [row(*rows[at : at + across], gap=8) for at in range(0, len(rows), across)]
    return column(*rows, cls=RECYCLER, id="products", name="list", scroll="catalog", grow=1, gap=8, pad=(16, 0, 16, 8))


def _product(shop: Shop, kit: Kit, product: Product) -> View:
    count, colours = shop.cart.get(product.name), kit.palette
    facts = row(
        kit.note(parts.price(product.price), id="price"),
        kit.note(kit.say("{} in cart", count), id="in_cart", colour=colours.accent, bold=True) if count else None,
        gap=8,
    )
    look = {"fill": colours.tint, "colour": colours.accent, "radius": 20, "least_height": 40, "size": 14, "at": MIDDLE}
    return row(
        parts.picture(product, 84 if parts.width(shop) >= parts.WIDE else 54),
        column(kit.label(product.name, id="name", bold=True), facts, grow=1, gap=2, at=START, width=2000),
        kit.button("Add", f"add:{product.name}", partial(shop.add, product), id="add", **look),
        id="product",
        name=f"product:{product.name}",
        tap=partial(shop.open_details, product),
        fill=colours.card,
        radius=16,
        pad=(10, 10, 12, 10),
        gap=12,
    )


def details(shop: Shop, kit: Kit) -> View:
    product = shop.product
    photo = parts.picture(product, 240, name="picture", desc=kit.say("Product picture"), width=None, at=None, radius=20)
    photo.zoom = round(shop.zoom, 1)
    photo.double_tap, photo.long_press, photo.pinch = shop.toggle_favourite, shop.copy_link, shop.magnify
    heart = icon("heart", kit.palette.danger, 20, silent=True)
    liked = row(heart, kit.note("Favourite", id="favourite", name="favourite", at=START), gap=6)
    body = parts.scrolling(
        shop,
        "details",
        photo,
        row(
            kit.label(product.name, 24, id="name", bold=True, grow=1),
            liked if product.name in shop.favourites else None,
        ),
        row(
            kit.label(parts.price(product.price), 20, id="price", colour=kit.palette.accent, grow=1),
            kit.note(kit.say("Zoom {}%", round(photo.zoom * 100)), id="zoom", name="zoom", at=START),
        ),
        kit.note("Made to last, and sent in recycled paper.", id="description"),
    )
    bar = parts.bottom_bar(shop, kit.button("Add to cart", "add-to-cart", partial(shop.add, product)))
    return parts.page(shop, kit, "details", parts.toolbar(shop, kit, "Details", cart=True), body, bar)


def promo(shop: Shop, kit: Kit) -> View:
    def accept() -> None:
        shop.back()
        shop.choose_category("Garden")

    buttons = kit.text_button("Not now", "promo-close", shop.back), kit.text_button("Show me", "promo-open", accept)
    return kit.dialog("Spring sale", "Everything for the garden is 20% off.", *buttons)
