"""The faults that no step runs into, and that only an audit sees. Each shows on some phones and not on others."""

from replay.virtual.shop import parts
from replay.virtual.shop.app import Shop
from replay.virtual.ui.view import View
from replay.virtual.ui.widgets import START, Kit, stack


def translations(words: dict[str, str], faults: frozenset[str]) -> dict[str, dict[str, str]]:
    """The app's strings, by language."""
    words, others = dict(words), {}
    if "placeholder" in faults:
        words["Welcome back"] += ", {name}"
    if "untranslated" in faults:
        del words["Password"]
        others["de"] = {"Password": "Passwort"}
    return {"id": words, "in": words, **others}


def add_flaws(shop: Shop, kit: Kit, page: View) -> View:
    faults, config = shop.faults, shop.system.config
    for view in list(page.walk()):
        match view.id:
            case "instruction" if "fixed-size" in faults:
                view.width, view.height, view.at = 200, 30, START
            case "options" if "fixed-offset" in faults:
                line = view.children[1].children[0]
                label, amount = line.children
                label.at = amount.at = START
                line.axis, line.children = "stack", [label, stack(amount, pad=(132, 0, 0, 0))]
            case "tagline":
                if "fixed-colour" in faults:
                    view.colour = "#30343c"
                if (
                    "raw-key" in faults
                    and view.text == kit.say("Good things for every day") != "Good things for every day"
                ):
                    view.text = "good_things_for_every_day"
            case "sign_in" if "small-target" in faults and config.content.height / config.scale < 600:
                view.least_height = 0
            case "sign_in_page" if "no-label" in faults and parts.width(shop) >= parts.WIDE:
                view.children.insert(0, kit.icon_button("heart", "", "favourites", lambda: None, at=(1, 0)))
    return page
