"""Pads of the app's own buttons, on which a PIN is entered key by key."""

import re
import statistics
import string
import unicodedata
from dataclasses import dataclass

from replay.evidence.controls import Control, control_of, controls, shown_boxes
from replay.evidence.system import is_system
from replay.scenario.privacy.fields import names_a_secret, secret_fields, shows_hint
from replay.scenario.settings import Privacy
from replay.screen import Node, Point, Screen

# A digit may have a telephone's letters beside it.
_KEY = re.compile(r"(\S)|(\d)[ ,]*(?:[A-Z ]{3,7}|\+)")
_FILLED = "•●⬤∙*"
_DOTS = re.compile(rf"[{_FILLED}○◯◦_\- ]*[{_FILLED}○◯◦][{_FILLED}○◯◦_\- ]*\w?")


@dataclass(frozen=True)
class Pad:
    keys: dict[str, Control]
    """By the character that each enters. They are found by label, since some pads shuffle them."""

    @property
    def has_all_digits(self) -> bool:
        return self.keys.keys() >= set(string.digits)

    def character_at(self, point: Point) -> str | None:
        return next((character for character, key in self.keys.items() if key.box.holds(point)), None)

    def is_named_by(self, node: Node, screen: Screen) -> bool:
        """Whether the node is one of the keys, or holds them and no text field."""
        if control_of(node, screen) in self.keys.values():
            return True
        inside = set(node.walk())
        return sum(key.node in inside for key in self.keys.values()) > 1 and all(one.role != "field" for one in inside)


def pad_on(screen: Screen) -> Pad | None:
    """The app's buttons that are labelled with one character, if there are several."""
    return screen.derived(_pad)


def entered(screen: Screen, privacy: Privacy) -> int | None:
    """How many characters the screen's secret fields and rows of dots hold; None if the tree has neither."""
    fields = {node for node in secret_fields(screen, privacy) if not node.children or node.role == "field"}
    # Away from a number pad, a dot is more likely a list's bullet.
    labels = labels_on(screen) if (pad := pad_on(screen)) and pad.has_all_digits else []
    dots = [node.text for node in labels if node not in fields and _DOTS.fullmatch(node.text)]
    counts = [0 if shows_hint(node) else len(node.text) for node in fields]
    counts += [sum(sign in _FILLED or sign.isalnum() for sign in text) for text in dots]
    return sum(counts) if counts else None


def asks_for_secret(screen: Screen, privacy: Privacy) -> bool:
    """Whether the page has a secret field or a row of dots, or speaks of a PIN."""
    if secret_fields(screen, privacy) or entered(screen, privacy) is not None:
        return True
    return any(names_a_secret(node) for node in shown_boxes(screen) if not is_system(node, screen))


def is_secret_key(screen: Screen, point: Point, privacy: Privacy) -> bool:
    pad = pad_on(screen)
    on_digit = pad and pad.has_all_digits and (pad.character_at(point) or "").isdigit()
    return bool(on_digit) and asks_for_secret(screen, privacy)


def labels_on(screen: Screen) -> list[Node]:
    """The app's nodes with a text, but for the keys."""
    pad = pad_on(screen)
    keys = {part for key in pad.keys.values() for part in key.parts} if pad else set()
    return [node for node in shown_boxes(screen) if node.text and node not in keys and not is_system(node, screen)]


def _pad(screen: Screen) -> Pad | None:
    found = [(character, one) for one in controls(screen) if (character := _character(one, screen))]
    found = [(character, one) for character, one in found if one.node.root is found[-1][1].node.root]
    usual = statistics.median(one.box.area for _, one in found) if found else 0
    # A box that shows an entered digit may be clickable too. The keys are the ones of the usual size.
    keys = dict(sorted(found, key=lambda entry: -abs(entry[1].box.area - usual)))
    return Pad(dict(sorted(keys.items()))) if len(keys) > 1 else None


def _character(control: Control, screen: Screen) -> str | None:
    if not control.interactive or control.role not in ("button", "text", "image"):
        return None
    found = next(filter(None, map(_KEY.fullmatch, control.labels[:1])), None)
    if found is None or is_system(control.node, screen):
        return None
    character = found[1] or found[2]
    return str(unicodedata.decimal(character, character))
