"""Steps about pixels: a colour, a screenshot to keep, a screenshot against its baseline, and an audit of one."""

import io
from collections.abc import Sequence

from replay.audit.findings import KINDS
from replay.audit.known import read_known
from replay.base import limits
from replay.base.errors import BadFile, Candidate, Place, Unverified, UsageError
from replay.base.files import read_bytes, write_whole
from replay.base.text import counted
from replay.evidence.absence import unready
from replay.evidence.search.locate import find_all
from replay.playback.context import StepContext
from replay.playback.handlers.assertions import look_at
from replay.playback.handlers.registry import handles
from replay.playback.loop.actionability import ActionabilityCheck, Resolved
from replay.playback.loop.rest import settled
from replay.playback.state import Again, StepState
from replay.scenario import steps
from replay.scenario.paths import baseline_path
from replay.screen import Rect, Screen
from replay.screen.pixels import Pixels


@handles(steps.Screenshot)
def screenshot(context: StepContext, state: StepState, step: steps.Screenshot) -> None:
    pixels = context.mask(settled(context, state, pixels=True)).pixels
    if pixels is None or context.settings.privacy.keep != "screens":
        state.outcome = "skipped"
        state.note("no picture was kept: the window is secure, or the settings allow none")
        return
    state.pictures[step.title] = _png(pixels)
    state.used("pixels")


@handles(steps.AssertColor)
def assert_color(context: StepContext, state: StepState, step: steps.AssertColor) -> None:
    from replay.evidence.vision.assertions import check_colour

    def coloured(resolved: Resolved) -> Again | None:
        if resolved.screen.pixels is None:
            return _ask_for_pixels(context, resolved.screen)
        check_colour(resolved.screen.pixels, resolved.match.box, step.equals, step.tolerance)
        return None

    look_at(context, state, step.target, coloured)
    state.used("pixels")
    state.effect = f"its colour is {step.equals}"


@handles(steps.AssertScreenshot)
def assert_screenshot(context: StepContext, state: StepState, step: steps.AssertScreenshot) -> None:
    from replay.evidence.vision.assertions import compare_screenshot

    owner = step.place.path if step.place else context.path
    if owner is None:
        raise UsageError("a baseline belongs to a scenario or test file, and this step has none")
    first = settled(context, state, pixels=True)
    path = baseline_path(context.settings, owner, step.baseline, context.screens.device.traits, first.rotation)
    actionability = ActionabilityCheck(context, state, step.target) if step.target else None
    baseline = Pixels.decode(read_bytes(path, limits.IMAGE_BYTES)) if path.exists() else None
    state.used("pixels")

    def matches(screen: Screen) -> Again | None:
        resolved = actionability.seen(screen) if actionability else None
        if isinstance(resolved, Again):
            return resolved
        state.match = resolved.match if resolved else None
        box = state.match.box if state.match else screen.bounds
        if screen.pixels is None:
            return _ask_for_pixels(context, screen)
        # A baseline is stored, so it is masked; the live screen must be masked alike.
        live = context.mask(screen).pixels
        if live is None:
            raise BadFile("a baseline needs stored pixels, and `privacy.keep` is `none`", step.place)
        actual = Pixels.of(live.image.crop(box))
        masks = [_relative(area, box) for area in _masked_areas(step, screen)]
        difference = compare_screenshot(baseline, actual, masks=masks) if baseline else None
        spots = difference.spots(_focused_field(screen, box), screen.dp) if difference else []
        is_alike = difference is not None and (
            not spots if step.tolerance is None else difference.share <= step.tolerance
        )
        if difference and difference.same_size and is_alike:
            state.pictures.clear()
            state.effect = "it matches its baseline"
            return None
        if context.update_baselines:
            write_whole(path, _png(actual))
            state.note(f"wrote the baseline {path}")
            state.outcome = "unchecked"
            return None
        state.pictures["actual"] = _png(actual)
        if baseline is None or difference is None:
            state.deadline.expire()
            advice = "write it with --update-baselines (for pytest, --replay-update-baselines)"
            raise Unverified(f"there is no baseline at {Place(path)}; {advice}")
        state.pictures |= {"baseline": baseline.encoded or _png(baseline), "difference": difference.picture()}
        if not difference.same_size:
            raise Unverified("the picture's size differs", expected=str(baseline.size), seen=str(actual.size))
        reason, seen = f"the picture differs from its baseline, {path.name}", f"{difference.share:.2%} of the pixels"
        if step.tolerance is None:
            raise Unverified(reason, expected="no difference", seen=f"{seen} differ, first at {list(spots[0])}")
        raise Unverified(reason, expected=f"at most {step.tolerance:.2%} of the pixels to differ", seen=seen)

    context.poller.until(state, matches)


@handles(steps.AssertAccessible)
def assert_accessible(context: StepContext, state: StepState, step: steps.AssertAccessible) -> None:
    from replay.audit.checks import examine, not_checked
    from replay.audit.view import View

    kinds: Sequence[str] = step.kinds or [name for name, kind in KINDS.items() if kind.group == "accessibility"]
    known = read_known(context.settings.known_findings)
    settled(context, state, pixels=True)

    def is_sound(screen: Screen) -> Screen | Again:
        if screen.pixels is None and context.screens.can_capture(screen):
            return _ask_for_pixels(context, screen)
        if why := unready(screen):
            raise Unverified("a page that is not ready cannot be audited", seen=why)
        found = (
            one.finding(context.scrub)
            for one in examine(View(screen, None, context.traits.locale, context.mask), kinds)
        )
        if new := [one for one in found if one.cause not in known]:
            advice = " ".join(dict.fromkeys(KINDS[one.kind].advice for one in new))
            marks = [Candidate(str(one), one.box) for one in new]
            reason = f"the screen has {counted(len(new), 'finding')}"
            raise Unverified(reason, expected=f"none. {advice}", candidates=marks)
        return screen

    screen = context.poller.until(state, is_sound)
    state.used("tree", *["pixels"] * (screen.pixels is not None))
    state.effect = f"it has no new finding of {', '.join(kinds)}"
    if lacking := not_checked(screen, kinds):
        state.outcome, state.effect = "unchecked", "; ".join(lacking)


def _ask_for_pixels(context: StepContext, screen: Screen) -> Again:
    why = "the window is secure" if screen.secure else "`pixels` is `never`"
    refusal = Unverified(f"this assertion needs a screenshot, but {why}")
    if context.screens.can_capture(screen):
        return Again("taking a screenshot", Unverified("no screenshot could be taken"), pixels=True)
    raise refusal


def _masked_areas(step: steps.AssertScreenshot, screen: Screen) -> list[Rect]:
    """The scenario's masks, and the bars, whose clock and icons are not the app's."""
    bars = [window.frame for window in screen.windows if window.kind in ("status bar", "navigation bar", "toast")]
    return bars + [node.bounds for mask in step.masks for node in find_all(mask, screen)]


def _focused_field(screen: Screen, box: Rect) -> Rect | None:
    return next((_relative(node.bounds, box) for node in screen.nodes if node.focused and node.role == "field"), None)


def _relative(area: Rect, box: Rect) -> Rect:
    return Rect(area.left - box.left, area.top - box.top, area.right - box.left, area.bottom - box.top)


def _png(pixels: Pixels) -> bytes:
    buffer = io.BytesIO()
    pixels.image.save(buffer, "PNG")
    return buffer.getvalue()
