"""A guest's way through the shop, from the sign-in page to the finished order, for the finger."""

from collections.abc import Callable
from typing import NamedTuple

from replay.virtual.finger import Finger
from replay.virtual.phone import VirtualPhone

NEAR, FAR, PIN = "Desk Lamp", "Wool Blanket", "Harbour"
NAME, EMAIL = "Test Buyer", "buyer@example.com"


class Gesture(NamedTuple):
    name: str
    perform: Callable[[Finger], None]

    def __call__(self, phone: VirtualPhone) -> None:
        self.perform(phone.finger)


def _tap(name: str, control: str = "") -> Gesture:
    def perform(finger: Finger) -> None:
        finger.scroll_to(control or name)  # nothing to do on `phone`
        finger.tap_on(control or name)

    return Gesture(name, perform)


CHECKOUT = [
    _tap("guest"),
    _tap("add-near", f"add:{NEAR}"),
    Gesture("scroll", lambda finger: finger.scroll("down")),
    Gesture("scroll-to-far", lambda finger: finger.scroll_to(f"product:{FAR}")),
    _tap("add-far", f"add:{FAR}"),
    _tap("open-cart"),
    _tap("gift-wrap"),
    _tap("checkout"),
    _tap("pin", f"pin:{PIN}"),
    _tap("pickup-continue"),
    _tap("name"),
    Gesture("type-name", lambda finger: finger.type(NAME)),
    _tap("email"),
    Gesture("type-email", lambda finger: finger.type(EMAIL)),
    Gesture("done-key", Finger.action_key),
    _tap("terms"),
    _tap("place-order"),
    _tap("confirm"),
]
