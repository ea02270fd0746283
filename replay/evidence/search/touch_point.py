"""Where on a live control to repeat a recorded touch. It matters on a slider, on a link and on merged buttons."""

from replay.base.errors import NotFound
from replay.base.text import normalise, quoted
from replay.evidence import thresholds
from replay.evidence.controls import Control, caption, shown_boxes
from replay.evidence.stability import is_running
from replay.evidence.text import direction_of, fold
from replay.evidence.touch import clear_point
from replay.screen import Node, Point, Rect, Screen


def carried_point(
    point: Point, old: Control, new: Control, recorded: Screen, live: Screen, mirrored: bool
) -> tuple[Point, bool]:
    """The point, and whether it is surely on the same part. Raises NotFound if that part is not there."""
    if new.role == "slider" or _is_track(old.node):
        return _on_track(point, old, new, recorded, live, mirrored), True
    same_size = (old.box.width, old.box.height) == (new.box.width, new.box.height)
    if _may_hold_links(old) and _may_hold_links(new) and (found := _on_same_words(point, old, new, recorded, live)):
        return found
    if not same_size and (part := _part_for(old, new, live)):
        return clear_point(new, part.centre, live), True
    across, down = (point[0] + 0.5 - old.box.left) / old.box.width, (point[1] + 0.5 - old.box.top) / old.box.height
    if not same_size:
        across, down = (min(max(share, thresholds.EDGE_SHARE), 1 - thresholds.EDGE_SHARE) for share in (across, down))
    return clear_point(new, new.box.at(1 - across if mirrored else across, down), live), True


def _part_for(old: Control, new: Control, live: Screen) -> Rect | None:
    """Where the recorded label is, if the control has become far larger or has more labels: the rest may not act."""
    is_larger = len(new.labels) > len(old.labels) or new.box.height > 2 * old.box.height
    named = (part for part in new.parts[1:] if fold(old.label) in (fold(caption(part)), fold(normalise(part.desc))))
    part = next(named, None) if is_larger and old.label else None
    return shown_boxes(live)[part] if part else None


def _is_track(node: Node) -> bool:
    """Whether the node is the track of a web page's slider, whose own node is only the thumb."""
    return any(part.role == "slider" and 2 * part.bounds.width < node.bounds.width for part in node.children)


def _on_track(point: Point, old: Control, new: Control, recorded: Screen, live: Screen, mirrored: bool) -> Point:
    """The point on the live slider that sets the recorded value.

    A slider's track stops short of its box's ends, unlike stars or a web page's own track.
    """
    is_inset = old.node.role == "slider" and not old.node.class_name.endswith("RatingBar")
    was, now = (
        box if not is_inset or box.width < 4 * inset else box._replace(left=box.left + inset, right=box.right - inset)
        for box, inset in (
            (one.box, round(thresholds.TRACK_INSET * screen.dp)) for one, screen in ((old, recorded), (new, live))
        )
    )
    across, down = (point[0] + 0.5 - was.left) / was.width, (point[1] + 0.5 - was.top) / was.height
    return now.at(1 - across if mirrored else across, down)


def _may_hold_links(control: Control) -> bool:
    """Whether it is one node with several words, of which some may be links.

    A tree has no nodes for spans, nor for what Flutter has merged.
    """
    is_text = control.node.role in ("text", "view", "checkbox") and not control.node.children
    return is_text and not is_running(control.label) and (" " in control.label or not control.label.isascii())


def _on_same_words(
    point: Point, old: Control, new: Control, recorded: Screen, live: Screen
) -> tuple[Point, bool] | None:
    """The point on the same link or part of the live text, and whether that is sure.

    None if the touch was not on the text, or nothing shows that one part of it differs from another.
    """
    unmoved = old.box == new.box and old.node.text + old.node.desc == new.node.text + new.node.desc
    if recorded.pixels is None or live.pixels is None or recorded.secure or live.secure or unmoved:
        return None
    from replay.evidence.vision.spans import TextLayout, span_at

    was = TextLayout(recorded.pixels, old.box, direction_of(old.label) != "L")
    place = was.place_of(point)
    if place is None:
        return None
    link, is_merged = span_at(was.links, place), len(was.groups) > 1 and "\n" in old.node.text + old.node.desc
    same_text = new.label == old.label
    if link is None and not was.links and not is_merged:
        return None
    now = TextLayout(live.pixels, new.box, direction_of(new.label) != "L")
    if link is not None and len(now.links) == len(was.links):
        # A translation may put two links in another order.
        return now.point_at(sum(now.links[link]) // 2), same_text or len(was.links) == 1
    if is_merged and len(was.groups) == len(now.groups):
        return now.point_at(sum(now.groups[span_at(was.groups, place) or 0]) // 2), True
    if same_text and now.length:
        return now.point_at(place * now.length // was.length), True
    if link is None and not is_merged:
        plain = (at for at in range(now.length) if span_at(now.links, at) is None)
        return (now.point_at(at), True) if (at := next(plain, None)) is not None else None
    raise NotFound(f"the part of {quoted(old.label, 40)} that was touched cannot be told in {quoted(new.label, 40)}")
