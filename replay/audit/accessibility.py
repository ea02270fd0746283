"""Labels, touch targets and contrast, by the limits of Android's Accessibility Test Framework (ATF) and WCAG 2.2.

What ATF would only warn of, since the tree cannot settle it, is left out.
"""

import unicodedata
from collections.abc import Iterator
from math import dist

import numpy as np

from replay.audit.ink import NOISE, Ink, is_flat
from replay.audit.view import Fault, View, sides_on
from replay.evidence.controls import Control, is_in_web_page
from replay.evidence.page import Item
from replay.evidence.vision import foreground
from replay.screen import Node, Rect

# TouchTargetSizeCheck. A finger can overshoot the screen's edge, so a target there may be thinner.
TARGET_DP, TARGET_AT_EDGE_DP = 48, 32
# WCAG 2.5.8, for web pages, where ATF cannot tell what takes a touch.
WEB_TARGET_DP = 24
_LONGEST_LABEL = 60
# WCAG 1.4.3.
RATIO, LARGE_TEXT_RATIO = 4.5, 3.0
# From which size a text is large, when plain and when bold. ATF reads WCAG's points as dp; a browser has 4 dp for 3.
LARGE_DP, WEB_LARGE_DP = (18, 14), (24, 18.66)
# Thin, light letters in a JPEG measure up to 12% below their true ratio. Dark ones never measure much below it.
_SURELY_BELOW_IF_LIGHT, _SURELY_BELOW = 0.88, 0.98
# A stroke's width in a font's size measures up to 0.085 when regular, and from 0.11 when bold.
_BOLD_STROKE = 0.105
# Material's scrim is the lightest in common use: black at 32%, which turns white into 173.
_BRIGHTEST_UNDER_SCRIM, _SCRIM_REACH_DP = 190, 96
_AXES = {"left", "right"}, {"top", "bottom"}


def no_label(view: View) -> Iterator[Fault]:
    """A fault for each control that a screen reader stops at with nothing to say."""
    for control in view.controls:
        node = control.node
        if any(_speaks(part) for part in node.walk()) or view.is_covered(node) or _may_be_labelled(control, view):
            continue
        # Its label may be scrolled out of the tree. A bare view over others is a backdrop, or takes their touches.
        is_partial = node.role not in ("button", "image") and view.scroll_edges(node)
        is_layer = any(node.bounds.holds(one.box.centre) for one in view.items if not one.icon)
        if not (is_partial or is_layer or node.role in ("list", "web") or _is_undrawn(control, view)):
            yield Fault(node, f"a screen reader has no name for this {control.role}")


def small_target(view: View) -> Iterator[Fault]:
    """A fault for each control that is too small to touch. Needs the density."""
    screen = view.screen
    for control in view.controls if screen.density else ():
        node, box = control.node, control.box
        width, height = round(box.width / screen.dp), round(box.height / screen.dp)
        if is_in_web_page(node):
            least = WEB_TARGET_DP, WEB_TARGET_DP
            is_excused = node.role != "button" or not _is_crowded(control, view)
        else:
            edges = sides_on(box, screen.bounds)
            across, down = (TARGET_AT_EDGE_DP if edges & axis else TARGET_DP for axis in _AXES)
            least, is_excused = (across, down), _outer_may_act(control) or _is_paragraph(node)
        cut = view.scroll_edges(node) | _window_edges(node, view)
        short = (
            size < limit and not cut & axis for size, limit, axis in zip((width, height), least, _AXES, strict=True)
        )
        if any(short) and not is_excused and not view.is_covered(node) and not _is_undrawn(control, view):
            yield Fault(node, f"it is {width} × {height} dp, and needs {least[0]} × {least[1]}")


def low_contrast(view: View) -> Iterator[Fault]:
    """A fault for each text that is too faint on its ground. Needs pixels.

    A disabled control is exempt, and text on a picture is not judged.
    """
    for item in view.texts if view.screen.pixels else ():
        edges = view.scroll_edges(item.node)
        is_sliver = edges & _AXES[1] or (edges and item.box.width < 2 * item.box.height)
        if is_sliver or not item.enabled:
            continue
        ink = view.ink(item)
        if _has_vanished(item, view):
            yield Fault(item.node, "it has the colour of its background, and can be read in the recording")
        elif ink and ink.is_plain and ink.could_be(item.text):
            (ratio, colour), least = ink.contrast, LARGE_TEXT_RATIO if _may_be_large(item, ink, view) else RATIO
            margin = _SURELY_BELOW_IF_LIGHT if sum(colour) > sum(ink.ground) else _SURELY_BELOW
            if ratio < margin * least and not _is_dimmed(item, view):
                colours = " on ".join("#{:02x}{:02x}{:02x}".format(*one) for one in (colour, ink.ground))
                yield Fault(item.node, f"about {colours} is {ratio:.1f}:1, and needs {least:g}:1")


def _speaks(node: Node) -> bool:
    """Whether the node has words to speak. An icon font's glyph is a character for private use, and is not spoken."""
    return any(not one.isspace() and unicodedata.category(one) != "Co" for one in node.text + node.desc + node.hint)


def _is_undrawn(control: Control, view: View) -> bool:
    """Whether it is hidden, or the faint shape of something still loading. A field may be empty, so is exempt."""
    pixels = view.screen.pixels
    if pixels is None or control.role == "field":
        return False
    return foreground.is_blank(pixels, control.box.grow(2)) or (not control.labels and is_flat(pixels, control.box))


def _may_be_labelled(control: Control, view: View) -> bool:
    """Whether a text beside an input, or above it, may be its label. A dump does not tell `labelFor`."""
    if control.outer and control.outer.labels and control.role not in ("button", "image"):
        return True
    if control.role not in ("field", "checkbox", "radio", "switch", "slider", "dropdown"):
        return False
    near = control.box.grow(round(TARGET_DP * view.screen.dp))._replace(left=0, right=view.screen.size[0])
    return not is_in_web_page(control.node) and any(near.overlaps(one.box) for one in view.items)


def _outer_may_act(control: Control) -> bool:
    """Whether a clickable holder may do the same, as a row may turn its switch.

    An adapter view does not count, since its own flag says nothing of that.
    """
    holders = (node for node in control.node.ancestors() if node.clickable or node.long_clickable)
    return any(not node.class_name.endswith(("ListView", "GridView")) for node in holders)


def _is_paragraph(node: Node) -> bool:
    """Whether it is a long text that takes touches for the links in its sentences, which WCAG exempts."""
    return node.role == "text" and len(node.text) > _LONGEST_LABEL


def _window_edges(node: Node, view: View) -> set[str]:
    """Where the keyboard, a bar or the end of its window may have cut its bounds."""
    screen = view.screen
    covers = [screen.keyboard, *(window.frame for window in screen.windows if window.kind == "navigation bar")]
    ends = [node.root.bounds.bottom, *(cover.top for cover in covers if cover)]
    return {"bottom"} if node.bounds.bottom in ends else set()


def _is_crowded(control: Control, view: View) -> bool:
    """Whether a circle of the least size around it meets another target or circle. If not, WCAG lets it pass."""
    x, y = centre = control.box.centre
    least = WEB_TARGET_DP * view.screen.dp
    return any(
        dist(centre, (min(max(x, box.left), box.right), min(max(y, box.top), box.bottom))) < least / 2
        or (min(box.width, box.height) < least and dist(centre, box.centre) < least)
        for box in (one.box for one in view.controls if not one.box.contains(control.box))
    )


def _has_vanished(item: Item, view: View) -> bool:
    """Whether the text is blank, although the recording shows it and most of the page is drawn.

    Blankness alone is no fault, since apps hide texts in many ways.
    """
    pixels = view.screen.pixels
    if pixels is None or view.ink(item) or not is_flat(pixels, item.box) or not view.recorded:
        return False
    twin = view.twin_text(item)
    return bool(twin and view.recorded.ink(twin)) and 2 * sum(bool(view.ink(one)) for one in view.texts) > len(
        view.texts
    )


def _may_be_large(item: Item, ink: Ink, view: View) -> bool:
    """Whether the text may be large by WCAG. Its size is estimated from the ink's height and its letters."""
    text = item.text
    rises, hangs = any(one.isupper() or one in "bdfhkl0123456789" for one in text), any(one in "gjpqy" for one in text)
    size = ink.height / ((0.73 if rises else 0.54) + 0.21 * hangs if text.isascii() else 0.9)
    plain, bold = WEB_LARGE_DP if is_in_web_page(item.node) else LARGE_DP
    least = bold if ink.stroke > _BOLD_STROKE * size else plain
    return not view.screen.density or size / view.screen.dp > 0.95 * least


def _is_dimmed(item: Item, view: View) -> bool:
    """Whether the text is under a scrim: nothing is bright on the rows nearby that have the same ground.

    The pixels must tell, since a sheet's scrim is often no node.
    """
    box, pixels, reach = item.box, view.screen.pixels, round(_SCRIM_REACH_DP * view.screen.dp)
    if pixels is None:
        return False
    band = foreground.on_image(pixels, Rect(0, box.top - reach, pixels.size[0], box.bottom + reach))
    brightness = foreground.strongest_channel(foreground.crop(pixels, band))
    grounds = np.median(brightness[:, ::8], axis=1)
    if brightness[np.abs(grounds - grounds[box.top - band.top]) <= NOISE].max() > _BRIGHTEST_UNDER_SCRIM:
        return False
    # A dark theme looks the same, but a scrim would be in the recording too.
    twin = view.twin_text(item)
    return not (twin and view.recorded) or _is_dimmed(twin, view.recorded)
