"""Steps that say that something is not there, or how often it is. They wait for a ready page."""

from collections.abc import Callable

from replay.base.errors import Candidate, Unverified
from replay.base.text import quoted
from replay.evidence import absence
from replay.evidence.page import Item, page_of
from replay.evidence.selectors.target import Target, show
from replay.evidence.visible import fits_message, literal, visible
from replay.playback.context import StepContext
from replay.playback.handlers.registry import handles
from replay.playback.state import Again, StepState
from replay.scenario import steps
from replay.screen import Screen

# A page with next to nothing on it is taken to be loading until it has lasted for the step's timeout, and this long.
_SPLASH_SECONDS = 3.0
# Time for the two readings that follow that wait.
_CONFIRM_SECONDS = 1.0
# Android shows a long toast for 3.5 s.
_TOAST_SECONDS = 4.0


@handles(steps.AssertNotVisible)
def assert_not_visible(context: StepContext, state: StepState, step: steps.AssertNotVisible | steps.WaitFor) -> None:
    target = literal(step.target)

    def absent(screen: Screen) -> Again | None:
        if shown := absence.sightings(target, screen):
            candidates = [Candidate("still visible", match.box) for match in shown]
            raise Unverified(f"{show(target)} is visible", candidates=candidates, pixels_may_help=True)
        if screen.toast and fits_message(target, screen.toast) and _shows_toast(context, screen):
            raise Unverified(f"{show(target)} is visible", seen=f"a toast that says {quoted(screen.toast)}")
        require_ready(context, state, screen)
        return _read_gaps(context, state, target, screen)

    _hold_twice(context, state, absent)
    state.effect = "it is not visible" if state.outcome == "passed" else "it is not in the tree"


@handles(steps.AssertCount)
def assert_count(context: StepContext, state: StepState, step: steps.AssertCount) -> None:
    target = literal(step.target)

    def counts(screen: Screen) -> Again | None:
        shown = visible(target, screen) if step.equals else absence.sightings(target, screen)
        if len(shown) != step.equals:
            candidates = [Candidate("a match", match.box) for match in shown[:10]]
            raise Unverified(
                "the count differs", expected=str(step.equals), seen=str(len(shown)), candidates=candidates
            )
        if step.equals:
            return None
        require_ready(context, state, screen)
        return _read_gaps(context, state, target, screen)

    _hold_twice(context, state, counts)
    state.effect = f"{step.equals} are visible"


def require_ready(context: StepContext, state: StepState, screen: Screen, *, outwaits: bool = True) -> None:
    """Raises Unverified if the page may still be loading. With `outwaits`, a bare page must last for the timeout."""

    def is_expected(item: Item) -> bool:
        standing = context.screens.standing
        recorded = standing[0].effect.recording if standing else None
        is_recorded = recorded is not None and item.key in page_of(recorded.after).keys
        return is_recorded or item.text in context.screens.asserted

    why = absence.unready(screen)
    left = max(_SPLASH_SECONDS, state.deadline.seconds) - _since_action(context)
    if not why and outwaits and left > 0 and absence.is_bare(screen, is_expected):
        why = "the page is nearly empty, as one that is loading is"
        state.note("a nearly empty page was waited out; assert its text first, and there is no wait")
        if state.deadline.seconds >= _SPLASH_SECONDS:
            state.deadline.extend_to(left + _CONFIRM_SECONDS)
    if why:
        reason = "nothing is absent from a page that is not ready"
        raise Unverified(reason, seen=why, pixels_may_help=bool(absence.voids(screen)))


def _read_gaps(context: StepContext, state: StepState, target: Target, screen: Screen) -> Again | None:
    """Again if a part that the tree does not describe needs a screenshot to be read.

    If that part cannot be read, the step is unchecked.
    """
    state.outcome = "passed"
    if not absence.unread_areas(target, screen):
        return None
    if not (context.screens.can_capture(screen) and absence.can_be_read(target)):
        state.outcome = "unchecked"
        state.note("the tree does not describe a part of the screen, and its drawn text could not be read")
    elif screen.pixels is None:
        return Again("the tree has a gap", Unverified("no screenshot could be taken"), pixels=True)
    return None


def _shows_toast(context: StepContext, screen: Screen) -> bool:
    return any(window.kind == "toast" for window in screen.windows) or _since_action(context) < _TOAST_SECONDS


def _since_action(context: StepContext) -> float:
    return context.clock.now() - context.screens.acted_at


def _hold_twice(context: StepContext, state: StepState, check: Callable[[Screen], Again | None]) -> None:
    """Wait until the check holds for two readings in a row, since in mid-transition anything can be missing."""
    held = False

    def twice(screen: Screen) -> Again | None:
        nonlocal held
        held_before, held = held, False
        if again := check(screen):
            return again
        held = True
        if not held_before:
            # Placeholders may show in the pixels alone.
            pixels = context.screens.policy == "check" or screen.pixels is not None or bool(absence.voids(screen))
            return Again("it holds", Unverified("it did not hold for two readings in a row"), pixels=pixels)
        return None

    context.poller.until(state, twice)
    state.used("tree", *(["pixels"] if state.before and state.before.pixels else []))
