"""The screens that tell a step's story, masked and ready to store, and a picture of one with its marks."""

import io
from contextlib import suppress
from dataclasses import dataclass

from replay.base.errors import Box, Refusal
from replay.evidence.search.locate import resolve
from replay.evidence.selectors.target import Target
from replay.playback.events import StepFinished
from replay.scenario.privacy.masking import kept_pixels
from replay.scenario.settings import Privacy
from replay.scenario.steps import ActionStep
from replay.screen import Point, Rect, Screen

_TARGET_COLOUR = "#2563eb"
_RIVAL_COLOUR = "#d97706"
_TOUCH_COLOUR = "#db2777"


@dataclass(frozen=True)
class MarkedScreen:
    screen: Screen
    box: Box | None = None
    """The target."""
    point: Point | None = None
    """The touch, if one was made."""
    candidates: tuple[Box, ...] = ()


def step_views(event: StepFinished, privacy: Privacy) -> dict[str, MarkedScreen]:
    """The step's screens, by those of the names "recorded", "actual", "recorded after" and "actual after" it has."""
    result, screens, step = event.result, event.screens, event.screens.step
    refused = tuple(candidate.box for candidate in result.failure.candidates) if result.failure else ()
    rivals = tuple(rival.box for rival in result.rivals)
    target = next((target for target in step.targets.values() if target.recording), None)
    transition = step.recording if isinstance(step, ActionStep) else None
    views = {}
    if target and target.recording:
        views["recorded"] = MarkedScreen(target.recording.screen, recorded_box(target), target.recording.point)
    elif transition:
        views["recorded"] = MarkedScreen(transition.before, point=transition.point)
    if screens.before:
        point = result.point if result.acted else None
        views["actual"] = MarkedScreen(
            screens.before, result.box, point, rivals if screens.after else refused or rivals
        )
    if screens.after:
        if transition:
            views["recorded after"] = MarkedScreen(transition.after)
        views["actual after"] = MarkedScreen(screens.after, candidates=refused)
    return {name: _storable(view, event, privacy) for name, view in views.items()}


def recorded_box(target: Target) -> Rect | None:
    """Where a recorded target is on its own recording."""
    if target.recording:
        with suppress(Refusal):
            return resolve(target, target.recording.screen.with_pixels(None)).box
    return None


def marked_png(view: MarkedScreen) -> bytes:
    """The screen with its target, numbered candidates and touch. With no pixels, its tree is drawn as outlines."""
    from PIL import Image, ImageDraw

    screen = view.screen
    unit = max(2, min(screen.size) // 200)
    image = screen.pixels.image.copy() if screen.pixels else Image.new("RGB", screen.size, "white")
    draw = ImageDraw.Draw(image)
    for node in screen.nodes if screen.pixels is None else ():
        if not node.bounds.empty:
            draw.rectangle(node.bounds, outline="#c0c4cc")
            draw.text(node.bounds.grow(-unit)[:2], (node.text or node.desc)[:60], "#333", font_size=unit * 6)
    for number, box in enumerate(view.candidates, 1):
        if not Rect(*box).empty:
            draw.rectangle(box, outline=_RIVAL_COLOUR, width=unit)
            draw.rectangle((box[0], box[1], box[0] + unit * 10, box[1] + unit * 10), fill=_RIVAL_COLOUR)
            draw.text((box[0] + unit * 5, box[1] + unit * 5), str(number), "white", anchor="mm", font_size=unit * 8)
    if view.box and not Rect(*view.box).empty:
        draw.rectangle(view.box, outline=_TARGET_COLOUR, width=unit)
    if view.point:
        draw.ellipse(Rect(*view.point, *view.point).grow(unit * 5), outline=_TOUCH_COLOUR, width=unit * 2)
    encoded = io.BytesIO()
    image.save(encoded, "PNG", compress_level=3)
    return encoded.getvalue()


def _storable(view: MarkedScreen, event: StepFinished, privacy: Privacy) -> MarkedScreen:
    # Recordings were masked when they were made, but the settings may have become stricter since.
    around = view.box or next(iter(view.candidates), None)
    screen = kept_pixels(event.screens.mask(view.screen), privacy, around)
    return MarkedScreen(screen, view.box, view.point, view.candidates)
