"""A screen as it may be stored: with what is private taken out of its tree and its pixels alike."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import regex

from replay.base import limits
from replay.base.errors import BadFile
from replay.base.text import quoted
from replay.scenario.privacy import system
from replay.scenario.privacy.everyday import is_common
from replay.scenario.privacy.fields import picked, secret_fields, shows_hint
from replay.scenario.privacy.secrets import MASK, Secrets, mask_spans
from replay.scenario.settings import Privacy
from replay.screen import Node, Rect, Screen
from replay.screen.pixels import Pixels

if TYPE_CHECKING:
    from PIL import Image

MASK_COLOUR = (118, 124, 136)
LEFT_OUT_COLOUR = (208, 211, 217)
_CROP_MARGIN = 8


def mask_screen(screen: Screen, privacy: Privacy, secrets: Secrets) -> Screen:
    """A new screen with copied nodes. Its pixels are drawn on first use, and there are none if `keep` is "none"."""
    fields = secret_fields(screen, privacy)
    hidden = _hidden_nodes(screen, fields, privacy, secrets)
    toast = scrub_text(screen.toast, privacy, secrets)
    emptied, masked, bars = _areas(screen, fields, hidden, toast, privacy)
    keeps_pixels = screen.pixels is not None and privacy.keep != "none"
    return replace(
        screen,
        roots=_copy(screen.roots, hidden, emptied, fields, privacy, secrets),
        pixels=painted(screen.pixels, masked, bars) if screen.pixels and keeps_pixels else None,
        windows=tuple(replace(window, title=secrets.scrub(window.title)) for window in screen.windows),
        toast=toast,
    )


def masked_areas(screen: Screen, privacy: Privacy, secrets: Secrets) -> list[Rect]:
    """Where `mask_screen` paints."""
    fields = secret_fields(screen, privacy)
    hidden = _hidden_nodes(screen, fields, privacy, secrets)
    _, masked, bars = _areas(screen, fields, hidden, scrub_text(screen.toast, privacy, secrets), privacy)
    return masked + bars


def kept_pixels(screen: Screen, privacy: Privacy, target: tuple[int, int, int, int] | None) -> Screen:
    """The screen with the pixels that `keep` allows. A crop keeps its place on a blank picture of the same size."""
    pixels = screen.pixels
    if pixels is None or privacy.keep == "screens":
        return screen
    if privacy.keep == "none" or target is None:
        return screen.with_pixels(None)
    box = Rect(*target).grow(_CROP_MARGIN).clip(Rect(0, 0, *pixels.size))
    if box.empty:
        return screen.with_pixels(None)

    def draw() -> "Image.Image":
        from PIL import Image

        image = Image.new("RGB", pixels.size, LEFT_OUT_COLOUR)
        image.paste(pixels.image.crop(box), box[:2])
        return image

    return screen.with_pixels(Pixels(pixels.size, draw))


def scrub_text(text: str, privacy: Privacy, secrets: Secrets) -> str:
    """The text without secrets, and without what `mask_text` finds."""
    text = secrets.scrub(text)
    if not text or not privacy.mask_text:
        return text
    spans: list[tuple[int, int]] = []
    for pattern in privacy.mask_text:
        try:
            spans += [found.span() for found in regex.finditer(pattern, text, timeout=limits.REGEX_SECONDS) if found[0]]
        except TimeoutError:
            return MASK
        except regex.error as error:
            raise BadFile(f"the mask {quoted(pattern)} is not a regular expression: {error}") from None
    return mask_spans(text, spans)


def scrubber(privacy: Privacy, secrets: Secrets, screens: Iterable[Screen] = ()) -> Callable[[str], str]:
    """What makes a text fit to leave the process. It may quote these screens, so what they mask is taken out too."""
    hidden = Secrets(text for screen in screens for text in hidden_texts(screen, privacy, secrets))
    return lambda text: hidden.scrub(scrub_text(text, privacy, secrets))


def all_text(screen: Screen) -> str:
    """All the texts of the screen as one, to search for a secret."""
    return "\n".join([screen.toast, *(text for node in screen.nodes for text in (node.text, node.desc) if text)])


def hidden_texts(screen: Screen, privacy: Privacy, secrets: Secrets | None = None) -> list[str]:
    """What masking takes out of the tree and no search for secrets finds, so that a message can leave it out too."""
    fields = secret_fields(screen, privacy)
    texts = [_as_quoted(node.text) for node in screen.nodes if secrets is not None and _holds_secret(node, secrets)]
    for node in _hidden_nodes(screen, fields, replace(privacy, mask_text=()), Secrets()):
        if not (node in fields and shows_hint(node)):
            texts += [_as_quoted(node.text)] if node in fields else [node.text, node.desc]
    return [text for text in texts if text.strip()]


def _as_quoted(text: str) -> str:
    """The text, in quotes if it is common. A message quotes a control, and so tells it from the same word elsewhere."""
    return quoted(text) if text.strip("•●· ") and is_common(text) else text


def _areas(
    screen: Screen, fields: Collection[Node], hidden: Collection[Node], toast: str, privacy: Privacy
) -> tuple[list[Node], list[Rect], list[Rect]]:
    """The windows to empty, the boxes to mask, and the bars to paint in their own colour."""
    masked = [node.bounds for node in hidden]
    emptied, bars = ([], []) if privacy.status_bar else system.status_bar(screen)
    if any(node.focused for field in fields for node in field.walk()):
        keyboards, keys = system.keyboard(screen)
        emptied += keyboards
        masked += keys
    if toast != screen.toast:
        masked += _toast_boxes(screen)
    return emptied, masked, bars


def _hidden_nodes(screen: Screen, fields: Collection[Node], privacy: Privacy, secrets: Secrets) -> set[Node]:
    # The screenshot may be a moment newer than the tree, so a field with focus is never taken to be empty.
    hidden = {field for field in fields if field.focused or not (shows_hint(field) or (field.web and not field.text))}
    whole = picked(privacy.mask, screen) | {field for field in hidden if field.role != "field" and not field.password}
    if not privacy.status_bar:
        whole.update(system.notifications(screen))
    for node in screen.nodes:
        if node in whole or node.parent in whole:
            whole.add(node)
        elif _holds_secret(node, secrets) or any(
            scrub_text(text, privacy, secrets) != text for text in (node.text, node.desc, node.hint)
        ):
            hidden.add(node)
    return hidden | whole


def _holds_secret(node: Node, secrets: Secrets) -> bool:
    return node.role == "field" and node.text != node.hint and secrets.fills_field(node.text)


def _copy(
    roots: Sequence[Node],
    hidden: Collection[Node],
    emptied: Collection[Node],
    fields: Collection[Node],
    privacy: Privacy,
    secrets: Secrets,
) -> list[Node]:
    repeating = _ancestors_that_repeat(hidden)
    copies: dict[Node, Node] = {}
    for root in roots:
        for node in [root] if root in emptied else root.walk():
            parent = copies[node.parent] if node.parent else None
            copy = copies[node] = replace(node, parent=parent, children=[])
            if parent:
                parent.children.append(copy)
            if node in hidden or node in repeating or node in emptied:
                copy.text = MASK if node.text else ""
                copy.hint = scrub_text(node.hint, privacy, secrets)
                copy.desc = MASK if node.desc else ""
            if node in fields and node in hidden and node.role == "field":
                _keep_names(copy, node, privacy, secrets)
    return [copies[root] for root in roots]


def _keep_names(copy: Node, field: Node, privacy: Privacy, secrets: Secrets) -> None:
    """Give a masked field's copy its hint and description back, since it is still a target."""
    if shows_hint(field):
        copy.text, copy.hint = "", scrub_text(field.text, privacy, secrets)
    if not field.text or shows_hint(field) or field.text not in field.desc:
        copy.desc = scrub_text(field.desc, privacy, secrets)


def _ancestors_that_repeat(hidden: Collection[Node]) -> set[Node]:
    """The ancestors that repeat a hidden text. Compose and Flutter join a row's texts into its description."""
    return {
        ancestor
        for node in hidden
        if len(node.text) > 2 and not shows_hint(node)
        for ancestor in node.ancestors()
        if node.text in ancestor.desc or node.text in ancestor.text
    }


def _toast_boxes(screen: Screen) -> list[Rect]:
    width, height = screen.size
    frames = [window.frame for window in screen.windows if window.kind == "toast"]
    return frames or [Rect(0, height * 3 // 4, width, height)]


def painted(pixels: Pixels, masked: Sequence[Rect], bars: Sequence[Rect]) -> Pixels:
    def draw() -> "Image.Image":
        from PIL import ImageStat

        image = pixels.image.copy()
        image.info.clear()
        whole = Rect(0, 0, *image.size)
        for bar in bars:
            if not (box := bar.clip(whole)).empty:
                image.paste(tuple(ImageStat.Stat(image.crop(box)).median), box)
        for mask in masked:
            if not (box := mask.clip(whole)).empty:
                image.paste(MASK_COLOUR, box)
        return image

    return Pixels(pixels.size, draw)
