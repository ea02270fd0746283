"""The shop app: it draws the page that its state names."""

from dataclasses import replace

from replay.virtual.android.system import System
from replay.virtual.shop import browsing, buying, codes, data, flaws, pad, parts
from replay.virtual.shop.app import Shop
from replay.virtual.ui.view import COMPOSE_HOST, View, Window
from replay.virtual.ui.widgets import Kit, stack

PAGES = {
    "sign-in": browsing.sign_in,
    "catalog": browsing.catalog,
    "details": browsing.details,
    "wish-list": buying.wish_list,
    "cart": buying.cart,
    "pickup": buying.pickup,
    "payment": buying.payment,
    "done": buying.done,
    "codes": codes.page,
    "pad": pad.page,
}


class DrawnShop(Shop):
    def __init__(self, system: System) -> None:
        super().__init__(system)
        self.translations = flaws.translations(data.INDONESIAN, self.faults)

    def kit(self) -> Kit:
        kit = super().kit()
        if "redesign" in self.faults:
            accent, tint = ("#6fd8c8", "#17453f") if self.system.config.night else ("#0b7468", "#d5efeb")
            kit.palette = replace(kit.palette, accent=accent, tint=tint)
        return kit

    def content(self, kit: Kit) -> View:
        pages = [flaws.add_flaws(self, kit, PAGES[self.page](self, kit))]
        if self._leaving and (done := self._leaving[2]()) < 1:
            source, direction, _ = self._leaving
            pages.insert(0, PAGES[source](self, kit))
            pages[0].shift, pages[1].shift = -direction * done, direction * (1 - done)
        if self.blocked:
            pages.append(
                stack(parts.spinner(self, kit), id="busy", name="busy", fill=f"{kit.palette.page}e6", trap=True)
            )
        return self._host(stack(*pages, id="pages"))

    def _host(self, content: View) -> View:
        return View(COMPOSE_HOST, [content]) if self.system.profile.compose else content

    def windows(self) -> list[Window]:
        windows = super().windows()
        windows[0].secure = self.page == "payment" and "secure" in self.faults
        if self.popup:
            build = buying.confirmation if self.popup == "confirm" else browsing.promo
            windows.append(self.dialog(self._host(build(self, self.kit())), self.back))
        return windows
