"""What the recorder keeps of a step's outcome."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from replay.base.collector import collector_paused
from replay.base.text import normalise
from replay.evidence.authorship import part_digests
from replay.evidence.effects import proposals
from replay.evidence.effects.comparison import is_navigation, names, only_lists_differ, scroll_between
from replay.evidence.effects.effect import Act, Effect, Transition
from replay.evidence.effects.noise import content, foreground, has_keyboard, is_home, label_of
from replay.evidence.masks import has_mask
from replay.evidence.rows import row_of
from replay.evidence.select import find_all
from replay.evidence.target import Regex, Target, Text
from replay.evidence.thresholds import effects as thresholds
from replay.evidence.touch import control_at
from replay.screen import Screen

Holds = Callable[[Effect], bool]


@collector_paused()
def describe_effect(before: Screen, after: Screen, *, step: Act | None = None) -> Effect:
    """Up to three short selectors that tell this outcome from others, backed by the two screens."""
    recording = Transition(before, after, step.point if step else None)
    effect = choose(recording, step.kind if step else "tap")
    return replace(effect, recording=replace(recording, derived=part_digests(effect)))


def candidate_digests(recording: Transition) -> frozenset[str]:
    """Every part that the recorder could have written for these screens. A person wrote any other."""
    before, after, point = recording.before, recording.after, recording.point
    local = (proposals.turned, proposals.in_touched_row, proposals.echoes, proposals.new_values)
    appears = [target for propose in local for target in propose(before, after, point)]
    appears += [*proposals.headings(before, after), *proposals.newcomers(before, after)]
    appears += proposals.focused(before, after)
    # A text with a time or a serial number in it was once named by its id alone.
    appears += [Target(id=target.id) for target in appears if target.id and has_mask(str(target.text or target.desc))]
    vanishes = tuple(_vanished(recording))
    toast = _toast(after.toast) if after.toast else None
    return part_digests(Effect(appears=tuple(appears), vanishes=vanishes, app=foreground(after), toast=toast))


def choose(recording: Transition, kind: str, holds: Holds = lambda _: True) -> Effect:
    """The most telling of what changed, among the parts that `holds` accepts."""
    before, after, point = recording.before, recording.after, recording.point
    app = foreground(after) if foreground(after) != foreground(before) else ""
    if is_home(app):
        # No two home screens are alike.
        return Effect(app=app)
    if kind == "swipe" and _has_flung(before, after):
        return Effect()

    def appearing(targets: Iterable[Target]) -> Iterator[Target]:
        return (target for target in targets if holds(Effect(appears=(target,))))

    toast = _toast(after.toast) if after.toast and holds(Effect(toast=_toast(after.toast))) else None
    appears = _appears(recording, appearing)
    if not appears and kind != "type":
        appears = tuple(islice(appearing(proposals.new_values(before, after, point)), 1))
    if appears or toast:
        rows = (target for target in _removed_row(recording) if holds(Effect(vanishes=(target,))))
        vanishes = tuple(islice(rows, 1))
        room = thresholds.MOST_SELECTORS - bool(toast) - len(vanishes)
        return Effect(appears=appears[:room], vanishes=vanishes, toast=toast)
    fallbacks = chain(
        (Effect(vanishes=(target,)) for target in _vanished(recording)),
        (Effect(appears=(target,)) for target in proposals.reordered(before, after)),
        (Effect(appears=(target,)) for target in proposals.focused(before, after)),
        [Effect(app=app)] if app else [],
        _redrawn(recording) if kind != "type" else [],
    )
    return next(filter(holds, fallbacks), Effect())


def _appears(recording: Transition, appearing: Callable[[Iterable[Target]], Iterator[Target]]) -> tuple[Target, ...]:
    """What happened to the touched control says most; then which screen it is; then what else is new."""
    before, after, point = recording.before, recording.after, recording.point
    local: list[Target] = []
    if not is_navigation(before, after):
        local += islice(appearing(proposals.turned(before, after, point)), 1)
        if not (local and local[0].checked is not None):
            local += islice(appearing(proposals.in_touched_row(before, after, point)), 1)
        if local:
            return _distinct(local, after, thresholds.MOST_SELECTORS)
    echo = list(islice(appearing(proposals.echoes(before, after, point)), 1))
    heading = islice(appearing(proposals.headings(before, after)), 1)
    others = _distinct(
        chain(heading, appearing(proposals.newcomers(before, after))), after, thresholds.NEW_THINGS_NAMED
    )
    return _distinct([*others[:1], *echo, *others[1:]], after, thresholds.MOST_SELECTORS)


def _distinct(targets: Iterable[Target], screen: Screen, most: int) -> tuple[Target, ...]:
    """The first few that name different things."""
    kept: list[Target] = []
    for target in targets:
        nodes = set(find_all(target, screen))
        if all(nodes.isdisjoint(find_all(other, screen)) for other in kept):
            kept.append(target)
        if len(kept) == most:
            break
    return tuple(kept)


def _removed_row(recording: Transition) -> Iterator[Target]:
    """The touched row, if it alone left its list: "Deleted" does not say which row was."""
    before, after = recording.before, recording.after
    control = control_at(before, recording.point) if recording.point else None
    row = row_of(control.node, before) if control else None
    if row is None or row.parent is None or has_keyboard(after) != has_keyboard(before):
        return
    others = (node for other in row.parent.children if other is not row for node in other.walk())
    labels = {label_of(node).casefold() for node in others if label_of(node)}
    if labels and labels <= names(after).labels:
        yield from _touched_and_gone(recording)


def _touched_and_gone(recording: Transition) -> Iterator[Target]:
    touched = (Target(text=label) for label in proposals.touched_labels(recording.before, recording.point))
    return (target for target in touched if proposals.is_new(target, recording.after, recording.before))


def _vanished(recording: Transition) -> Iterator[Target]:
    """What went, the touched row first. Rows that only made room for the keyboard did not go."""
    before, after = recording.before, recording.after
    if has_keyboard(after) and not has_keyboard(before):
        return
    yield from _touched_and_gone(recording)
    yield from proposals.newcomers(after, before)
    yield from proposals.new_values(after, before, recording.point)


def _has_flung(before: Screen, after: Screen) -> bool:
    """A list went so far that no row stayed. Where it stops is a matter of the device."""
    paged = any("Pager" in node.class_name and node.scrollable for node in content(before))
    unrelated = only_lists_differ(before, after) and scroll_between(before, after) is None
    return unrelated and not paged and is_navigation(before, after)


def _redrawn(recording: Transition) -> Iterator[Effect]:
    if (
        recording.before.secure
        or recording.after.secure
        or has_keyboard(recording.before) != has_keyboard(recording.after)
    ):
        return
    if recording.before.pixels and recording.after.pixels:
        from replay.evidence.effects.picture import redrawn

        if redrawn(recording.before, recording.after, recording.point):
            yield Effect(pixels=True)


def _toast(text: str) -> Text:
    """Numbers in a toast are times and serials as often as not, so any number will do."""
    pieces = re.split(r"\d+(?:[.,:/-]\d+)*", normalise(text))
    if len(pieces) == 1:
        return pieces[0]
    return Regex(r"[\d.,:/-]+".join(re.escape(piece).replace("\\ ", " ") for piece in pieces))
