"""The shop's state and behaviour, with the faults that change what it does."""

import secrets
from collections.abc import Callable
from functools import partial

from replay.virtual.android.apps import App
from replay.virtual.android.core import SYSTEM_UI
from replay.virtual.android.services import PostedNotification
from replay.virtual.android.system import System
from replay.virtual.shop import data
from replay.virtual.shop.data import PRODUCTS, Product
from replay.virtual.ui.view import Editor

PACKAGE = "com.example.shop"
REACTION = 0.08  # seconds of work before a page changes, whatever the animation scale
SLIDE = 0.2
GIFT_WRAP_PRICE = 3
CODE_BOXES = ("code-1", "code-2", "code-3", "code-4")
PARENTS = {"details": "catalog", "wish-list": "catalog", "cart": "catalog", "pickup": "cart", "payment": "pickup"}
PARENTS["done"] = "catalog"
CRASH = """java.lang.NullPointerException: Attempt to invoke virtual method 'long com.example.shop.Order.total()' \
on a null object reference
\tat com.example.shop.PaymentFragment.placeOrder(PaymentFragment.kt:87)
\tat android.view.View.performClick(View.java:7659)
\tat android.os.Looper.loop(Looper.java:294)
\tat android.app.ActivityThread.main(ActivityThread.java:8177)"""


class Shop(App):
    """The base of `DrawnShop`. The pages read it and call its methods, and it knows none of them."""

    system: System
    package = PACKAGE
    activity = ".MainActivity"
    label = "Shop"
    built_in = False
    scheme = "shop"
    link_activity = ".CartActivity"
    permissions = (data.LOCATION, "android.permission.POST_NOTIFICATIONS")
    saved_state = (*App.saved_state, "category", "product", "pickup")

    def __init__(self, system: System) -> None:
        super().__init__(system)
        self.faults = system.faults
        self.orders: list[dict[str, object]] = []  # on the shop's server, so they outlive `pm clear`
        self.clear()
        self.create()

    def clear(self) -> None:
        super().clear()
        self.user = ""
        self.cart: dict[str, int] = {}
        self.favourites: set[str] = set()
        self.gift_wrap = False

    def create(self) -> None:
        super().create()
        self.page = "catalog" if self.user else "sign-in"
        self.category, self.product, self.zoom, self.tip = "All", PRODUCTS[0], 1.0, 0
        self.pickup = self.error = self.popup = self.banner = self.pad = ""
        self.terms = self.loading = self.blocked = False
        self._pending: object = None
        self._leaving: tuple[str, int, Callable[[], float]] | None = None
        self._keys_seen = 0

    def receive(self, link: str, extras: dict[str, str]) -> None:
        self.banner = extras.get("banner", self.banner)
        if extras.get("guest") == "true" and not self.user:
            self.user, self.page = "guest", "catalog"
        if link:
            self.system.keyboard.hide()
            self.user, self.focus, self.popup = self.user or "guest", None, ""
            section, _, slug = link.removeprefix("shop://").partition("?")[0].partition("/")
            found = next((product for product in PRODUCTS if (section, slug) == ("product", product.slug)), None)
            self.product, self.zoom = found or self.product, 1.0
            self.page = "details" if found else section if section in ("cart", "codes", "pad") else "catalog"
            self.pad = slug

    @property
    def total(self) -> int:
        goods = sum(data.BY_NAME[name].price * count for name, count in self.cart.items())
        return goods + self.tip + GIFT_WRAP_PRICE * self.gift_wrap

    @property
    def ignores_insets(self) -> bool:
        return self.page == "pickup" and "no-insets" in self.faults

    def go(self, page: str, delay: float = REACTION, direction: int = 1) -> None:
        if self._pending is None:
            self._pending = ticket = object()
            self.system.after(delay, lambda: self._arrive(page, direction) if self._pending is ticket else None)

    def _arrive(self, page: str, direction: int) -> None:
        system, source = self.system, self.page
        self._leaving = source, direction, system.animate(SLIDE * system.config.animation_scale)
        self.page, self._pending, self.focus, self.error = page, None, None, ""
        system.keyboard.hide()
        if direction > 0:
            self.offsets.pop(page, None)
        if source == "sign-in":
            self.loading = True
            system.after(1.5 if "slow" in self.faults else 0.15, self._loaded)
        if (source, page) == ("catalog", "cart") and "spinner" in self.faults:
            self.blocked = True
            system.after(2, partial(setattr, self, "blocked", False))
        if page == "pickup" and "permission" in self.faults and data.LOCATION not in self.granted:
            system.prompts.ask_location(self, data.LOCATION)

    def _loaded(self) -> None:
        self.loading = False
        if "promo" in self.faults:
            self.popup = "promo"
        if "save-password" in self.faults:
            self.system.prompts.offer_to_save_password(self)

    def back(self) -> bool:
        if self.popup:
            self.popup = ""
            return True
        if self.page in PARENTS:
            self.go(PARENTS[self.page], direction=-1)
        return self.page in PARENTS

    def edit(self, key: str, text: str) -> None:
        old = self.fields.get(key, "")
        if key == "card-number":
            digits = "".join(filter(str.isdigit, text))[:16]
            text = " ".join(digits[at : at + 4] for at in range(0, len(digits), 4))
        elif key == "name" and "dropped-keys" in self.faults and not old.startswith(text):
            kept = old if text.startswith(old) else ""
            added, first = text[len(kept) :], self._keys_seen + 1
            self._keys_seen += len(added)
            text = kept + "".join(char for count, char in enumerate(added, first) if count % 4)
        elif key in CODE_BOXES:  # A box keeps one character, and passes the focus on.
            if text and key != CODE_BOXES[-1]:
                self.focus = Editor(CODE_BOXES[CODE_BOXES.index(key) + 1])
            text = text[:1]
        elif key == "search":
            self.offsets.pop("catalog", None)
        self.fields[key] = text.replace("\n", " ")

    def sign_in(self) -> None:
        if (self.fields.get("login-email"), self.fields.get("password")) == (data.EMAIL, data.PASSWORD):
            self.enter(data.EMAIL)
        else:
            self.error = "Wrong email or password"

    def enter(self, user: str) -> None:
        self.user = user
        self.go("catalog", 1 if "slow" in self.faults else REACTION)

    def choose_category(self, category: str) -> None:
        self.category = category
        self.offsets.pop("catalog", None)

    def add(self, product: Product) -> None:
        second = sum(self.cart.values()) == 1
        if second and "wrong-row" in self.faults:
            product = PRODUCTS[PRODUCTS.index(product) - 1]
        self.cart[product.name] = self.cart.get(product.name, 0) + 1
        if self.page == "details":
            self.toast("Added to cart")
        if second and "heads-up" in self.faults:
            self.system.prompts.heads_up(3)
        if second and "system-anr" in self.faults:
            self.system.prompts.not_responding(SYSTEM_UI, "System UI")

    def open_details(self, product: Product) -> None:
        self.product, self.zoom = product, 1.0
        self.go("details")

    def open_cart(self) -> None:
        self.go("wish-list" if "wrong-screen" in self.faults else "cart")

    def toggle_favourite(self) -> None:
        self.favourites ^= {self.product.name}

    def copy_link(self) -> None:
        self.system.clipboard = f"shop://product/{self.product.slug}"
        self.toast("Link copied")

    def magnify(self, factor: float) -> None:
        self.zoom = min(max(self.zoom * factor, 1), 2)

    def toggle_gift_wrap(self) -> None:
        self.gift_wrap = not self.gift_wrap and "stuck-switch" not in self.faults

    def move_item(self, name: str, onto: str) -> None:
        names, other = list(self.cart), onto.partition(":")[2]
        if onto == "remove-zone":
            self.cart.pop(name, None)
        elif name in names and other in names:
            place = names.index(other)
            names.insert(place, names.pop(names.index(name)))
            self.cart = {item: self.cart[item] for item in names}

    def choose_pickup(self, place: str) -> None:
        self.pickup = place
        if "late-permission" in self.faults and data.LOCATION not in self.granted:
            self.system.after(0.25, partial(self.system.prompts.ask_location, self, data.LOCATION))

    def leave_map(self) -> None:
        if not self.pickup:
            self.toast("Choose a pickup point first")
        elif "dead-button" not in self.faults:
            self.go("payment")

    def place_order(self) -> None:
        if not self.fields.get("name") or "@" not in self.fields.get("email", ""):
            self.error = "Enter your name and email"
        elif not self.terms:
            self.error = "Accept the terms to go on"
        elif "crash" in self.faults:
            self.system.after(REACTION, partial(self._crash, self.system.processes[PACKAGE]))
        elif "anr" in self.faults:
            self.frozen = True
            self.system.after(1.5, self._report_freeze)
        else:
            self.error = ""
            self.system.keyboard.hide()
            self.system.after(REACTION, partial(setattr, self, "popup", "confirm"))

    def _report_freeze(self) -> None:
        if self.frozen:
            self.system.prompts.not_responding(PACKAGE, self.label)

    def _crash(self, pid: int) -> None:
        if self.system.processes.get(PACKAGE) == pid:
            self.system.prompts.crash(self, CRASH)

    def confirm(self) -> None:
        order = {"number": 100_000 + secrets.randbelow(900_000), "items": dict(self.cart), "total": self.total}
        order |= {"gift_wrap": self.gift_wrap, "pickup": self.pickup}
        self.orders.append(order | {key: self.fields.get(key, "") for key in ("name", "email")})
        if "android.permission.POST_NOTIFICATIONS" in self.granted or self.system.profile.api < 33:
            text = f"Order {order['number']} is being packed"
            self.system.services.posted.append(PostedNotification(PACKAGE, "Thank you", text, "shop://cart"))
        self.popup = ""
        self._pending = None
        self.go("done", 0.15)
        self.system.after(0.15 + SLIDE * self.system.config.animation_scale, self._forget_order)

    def _forget_order(self) -> None:
        self.cart, self.fields, self.pickup, self.tip = {}, {}, "", 0
        self.gift_wrap = self.terms = False

    def toast(self, text: str) -> None:
        self.system.prompts.toast(self.kit().say(text))
