"""Verify: read fresh state until a step's effect shows."""

from dataclasses import replace

from replay.base.errors import Unverified
from replay.base.settling import Settling
from replay.base.text import normalise
from replay.evidence.effects.changes import changed
from replay.evidence.effects.conditions import typed_at
from replay.evidence.effects.days import picked_day
from replay.evidence.effects.effect import Effect, Transition, Verdict
from replay.evidence.effects.surfaces import recorded_surface
from replay.evidence.effects.verify import ErrorShown, OutOfView, refuse_late_error, verify_step
from replay.evidence.masks import with_patterns
from replay.evidence.show import show
from replay.evidence.visible import visible
from replay.run.context import StepContext
from replay.run.retry import Retry
from replay.run.scrolling import ScrollSearch
from replay.run.state import StepState
from replay.scenario.steps import ActionStep, Press, Type
from replay.screen import Screen


def with_pixels_for_effect(context: StepContext, step: ActionStep, screen: Screen) -> Screen:
    """An effect in the pixels needs the pixels from before the action."""
    if step.expect and step.expect.pixels and screen.pixels is None and context.screens.can_capture(screen):
        return screen.with_pixels(context.screens.read(pixels=True).pixels)
    return screen


def await_effect(context: StepContext, state: StepState, step: ActionStep, before: Screen) -> None:
    """The stated effect; or, for a step that states none, any real change."""
    if step.expect is None:
        _await_change(context, state, before)
    elif not await_stated_effect(context, state, step, before):
        leave_unchecked(context, state)


def await_stated_effect(context: StepContext, state: StepState, step: ActionStep, before: Screen) -> bool:
    """False if the step states nothing that can be looked for. Its recording may still show that it went wrong."""
    effect = step.effect
    if effect.pixels and before.pixels is None:
        state.note("the effect in the pixels was not checked, since no screenshot may be taken")
        effect, state.outcome = replace(effect, pixels=False), "unchecked"
    if not effect and effect.recording is None:
        return False
    check = _EffectCheck(context, state, effect, before)
    if effect.recording:
        context.days.update(picked_day(effect.recording, Transition(before, before, check.point)))
    if check.is_drawn and context.screens.latest is None:
        context.screens.read(pixels=True)
    verdict = context.poller.until(state, check.shows)
    if not effect:
        return False
    if isinstance(verdict, OutOfView):
        verdict = _scroll_to_effect(context, state, verdict, before)
    if verdict.unchecked:
        state.outcome = "unchecked"
    state.effect = "; ".join(filter(None, (state.effect, verdict.explanation)))
    state.doubt = None
    if verdict.drift:
        state.drift.append("effect")
    if verdict.used_pixels:
        state.used("pixels")
    return True


class _EffectCheck:
    """Holds a series of readings against one effect."""

    def __init__(self, context: StepContext, state: StepState, effect: Effect, before: Screen) -> None:
        self.point = state.match.point if state.match else None
        self.is_drawn = effect.pixels or recorded_surface(effect) is not None
        self._context = context
        self._state = state
        self._effect = effect
        self._before = before
        self._drifted = False
        self._error: ErrorShown | None = None
        self._readings = Settling[Screen]()

    def shows(self, screen: Screen) -> Verdict | OutOfView:
        was_drifted, self._drifted = self._drifted, False
        self._readings.add(screen)
        if self.is_drawn and screen.pixels is None and self._context.screens.can_capture(screen):
            raise Retry("the effect is in the pixels", Unverified("no screenshot could be taken"), pixels=True)
        try:
            verdict = self._verify(screen)
        except OutOfView as beyond:
            # Something may yet come into view, so the page must rest before it is scrolled.
            if self._context.scrolls and self._readings.is_settled(lambda old, new: old.fingerprint == new.fingerprint):
                return beyond
            raise
        self._drifted = verdict.drift
        if verdict.drift and not was_drifted:
            # In mid-transition an exact effect can look drifted.
            unsteady = Unverified("the effect did not last", seen=verdict.explanation)
            raise Retry("the effect shows, with drift", unsteady, pixels=screen.pixels is not None)
        return verdict

    def _verify(self, screen: Screen) -> Verdict:
        context = self._context
        between = context.screens.since_action(screen).between
        live = Transition(self._before, screen, self.point, between=between, typed=context.typed, days=context.days)
        if self._error is None:
            try:
                return verify_step(self._effect, live)
            except ErrorShown as error:
                self._error = error
        self._state.deadline.expire()
        raise self._error


def _scroll_to_effect(context: StepContext, state: StepState, beyond: OutOfView, before: Screen) -> Verdict:
    part = beyond.parts[0]
    # With no change in view, nothing shows that the part was not there before.
    is_unproven = not changed(before, context.screens.current())
    search = ScrollSearch(context, state, part)

    def shows(screen: Screen) -> Verdict:
        search.observe(screen)
        if not visible(with_patterns(part), screen):
            search.look_further(screen, beyond)
            raise beyond
        doubt = "; not checked: whether it was there before" * is_unproven
        return Verdict(f"{show(part)} shows after scrolling{doubt}", unchecked=is_unproven)

    return context.poller.until(state, shows)


def check_last_step(context: StepContext, state: StepState) -> None:
    """An app may show a step's effect at once, and the server's refusal a moment later."""
    last, now = context.screens.actor, context.screens.latest
    if not (last and now and isinstance(last.step, ActionStep) and isinstance(state.step, ActionStep)):
        return
    is_verified = last.after and (last.after.fingerprint, last.after.toast) == (now.fingerprint, now.toast)
    if not is_verified and (recording := state.step.effect.recording):
        point = last.match.point if last.match else None
        live = replace(context.screens.since_action(now), point=point, typed=context.typed)
        refuse_late_error(last.step.effect, live, recording.before)


def note_typing(context: StepContext, step: Type) -> None:
    """Later pages may repeat the text. With a variable in it, the recording has typed another."""
    recording = step.into.recording if step.into else None
    recorded = typed_at(recording.after, recording.point) if recording and recording.after and not step.enter else None
    if (text := normalise(step.text)) and context.scrub(text) == text:
        context.typed[recorded or text] = text


def leave_unchecked(context: StepContext, state: StepState) -> None:
    state.after = context.screens.current()
    context.health.examine(state.after)
    state.outcome = "unchecked"


def _await_change(context: StepContext, state: StepState, before: Screen) -> None:
    point = state.match.point if state.match else None

    def differs(screen: Screen) -> str:
        if changed(before, screen, point=point):
            return "the screen changed"
        # That is all that Back does to an open keyboard, and all that many action keys do.
        if isinstance(state.step, Press) and before.keyboard and not screen.keyboard:
            return "the keyboard closed"
        raise Unverified(
            "nothing changed on the screen",
            expected="some change; write `expect: nothing` if this step shows none",
            pixels_may_help=before.pixels is not None,
        )

    # A prompt that the action brings up is a change, and the next step may want to see it.
    state.effect = context.poller.until(state, differs, interruptible=False)
    state.doubt = None
