"""Verify: read fresh state until a step's outcome shows."""

from dataclasses import replace

from replay.base.errors import Unverified
from replay.base.settling import Settling
from replay.base.text import normalise
from replay.evidence.effects.effect import Effect, Transition, Verdict
from replay.evidence.effects.failure import OutcomeDiffers
from replay.evidence.effects.findings import FAULTS, Finding, Kind
from replay.evidence.effects.inputs import typed_text
from replay.evidence.effects.readings import changed
from replay.evidence.effects.verify import findings_of, needs_pixels, verdict_of
from replay.evidence.page import page_of
from replay.evidence.selectors.target import Target
from replay.playback.context import StepContext
from replay.playback.events import Difference
from replay.playback.loop.scroll_search import ScrollSearch
from replay.playback.state import Again, StepState
from replay.scenario.steps import OPPOSITE, ActionStep, Press, Type
from replay.screen import Screen

# Android's usual transition.
_REACTION_SECONDS = 0.3


def with_pixels_for_effect(context: StepContext, step: ActionStep, screen: Screen) -> Screen:
    """The screen, with a screenshot if the step's effect is judged by comparing pixels from before and after."""
    if needs_pixels(step.effect) and screen.pixels is None and context.screens.can_capture(screen):
        return screen.with_pixels(context.screens.read(pixels=True).pixels)
    return screen


def await_effect(context: StepContext, state: StepState, step: ActionStep, before: Screen) -> None:
    """Wait for the stated effect or, if the step states none, for any real change."""
    if step.expect is None and not step.effect.outcome:
        _await_change(context, state, before)
        return
    if not (step.effect or step.effect.outcome):
        _outlast_reaction(context, state)
    if not await_stated_effect(context, state, step, before, needs_proof=bool(step.effect.outcome)):
        leave_unchecked(context, state)


def _outlast_reaction(context: StepContext, state: StepState) -> None:
    """Read until the app has had time to answer an action that should show nothing.

    Otherwise an error would come after the check, and the next touch could overtake this one.
    """
    screens = context.screens
    while (left := screens.acted_at + _REACTION_SECONDS - context.clock.now()) > 0:
        state.saw(screens.read(pixels=False))
        screens.pause(min(left, _REACTION_SECONDS / 3))
        screens.latest = None


def await_stated_effect(
    context: StepContext, state: StepState, step: ActionStep, before: Screen, *, needs_proof: bool = False
) -> bool:
    """Wait for the step's `expect` and outcome. Returns False if they ask for nothing to come about.

    Even an empty outcome allows no new text, so the step may still fail.
    """
    effect = step.effect
    if effect.pixels and before.pixels is None:
        state.note("the effect in the pixels was not checked, since no screenshot may be taken")
        effect, state.outcome = replace(effect, pixels=False), "unchecked"
    if not effect and effect.outcome is None:
        return False
    check = _OutcomeCheck(context, state, step, effect, before, needs_proof=needs_proof or bool(effect))
    if check.is_drawn and context.screens.latest is None:
        context.screens.read(pixels=True)
    verdict = check.verdict()
    if not check.needs_proof:
        return False
    if verdict.unchecked:
        state.outcome = "unchecked"
    state.effect = "; ".join(filter(None, (state.effect, verdict.explanation)))
    state.doubt = None
    if verdict.drift:
        state.drift.append("effect")
    if verdict.used_pixels:
        state.used("pixels")
    return True


class _OutcomeCheck:
    """Holds a series of readings against one effect."""

    def __init__(
        self,
        context: StepContext,
        state: StepState,
        step: ActionStep,
        effect: Effect,
        before: Screen,
        needs_proof: bool,
    ) -> None:
        self.is_drawn, self.needs_proof = needs_pixels(effect), needs_proof
        self._context, self._state, self._step, self._effect = context, state, step, effect
        self._live = Transition(before, before, state.match.point if state.match else None, typed=context.typed)
        self._findings: list[Finding] = []
        self._drifted = False
        self._final: OutcomeDiffers | None = None
        self._readings = Settling[Screen]()

    def verdict(self) -> Verdict:
        context, state = self._context, self._state
        try:
            verdict = context.poller.until(state, self._shows) or self._scrolled_verdict()
        except OutcomeDiffers as refusal:
            state.difference = Difference(self._step, self._live, refusal)
            raise
        if self._effect.outcome is not None and context.screens.latest is self._live.after:
            context.screens.standing = self._step, self._live
        return verdict

    def _shows(self, screen: Screen) -> Verdict | Again | None:
        """The verdict on this reading; None if all that is in view holds, and the rest has to be scrolled to."""
        screens = self._context.screens
        was_drifted, self._drifted = self._drifted, False
        self._readings.add(screen)
        if self._final:
            raise self._final
        if self.is_drawn and screen.pixels is None and screens.can_capture(screen):
            return Again("the effect is in the pixels", Unverified("no screenshot could be taken"), pixels=True)
        self._live = replace(self._live, after=screen, between=screens.since_action(screen).between)
        self._findings = findings_of(self._effect, self._live)
        if self._beyond_the_edge():
            # Something may yet come into view, so the page must rest before it is scrolled.
            if self._readings.is_settled(lambda old, new: old.fingerprint == new.fingerprint):
                return None
            return Again("a key line is beyond the edge", Unverified("the page did not come to rest"), pixels=False)
        verdict = self._judged()
        self._drifted = verdict.drift
        if verdict.drift and not was_drifted:
            # In mid-transition an exact effect can look drifted.
            unsteady = Unverified("the effect did not last", seen=verdict.explanation)
            return Again("the effect shows, with drift", unsteady, pixels=screen.pixels is not None)
        return verdict

    def _judged(self) -> Verdict:
        action = self._step.key.replace("_", " ")
        try:
            return verdict_of(
                self._findings, self._live, needs_proof=self.needs_proof, used_pixels=self.is_drawn, action=action
            )
        except OutcomeDiffers as refusal:
            if refusal.is_final:
                self._final = refusal
                self._state.deadline.expire()
            raise

    def _beyond_the_edge(self) -> list[Finding]:
        """The key lines that scrolling may bring into view; or the first line, if nothing in view is new."""
        kinds = {one.kind for one in self._findings}
        if not (kinds.isdisjoint(FAULTS) and self._context.scrolls) or self._live.after.keyboard:
            return []
        unseen = [one for one in self._findings if one.line and one.beyond and one.beyond.view]
        keys = [one for one in unseen if one.section == "key"]
        return keys or unseen[: self.needs_proof and Kind.CAME not in kinds]

    def _scrolled_verdict(self) -> Verdict:
        """The verdict after scrolling to the lines beyond the edge.

        The page is scrolled back afterwards, so that the next step finds it as this one left it.
        """
        screens, first = self._context.screens, self._live.after
        acted_at = screens.acted_at
        with screens.aside():
            for direction in dict.fromkeys(one.beyond.direction for one in self._beyond_the_edge() if one.beyond):
                wanted = [one for one in self._beyond_the_edge() if one.beyond and one.beyond.direction == direction]
                if wanted:
                    self._scroll_to(wanted, first)
        has_gone_on = screens.acted_at == acted_at and screens.current().fingerprint != first.fingerprint
        if has_gone_on and not self._state.deadline.passed:
            # The page went on by itself before any swipe, so all of it is judged again.
            return self._context.poller.until(self._state, self._shows) or self._scrolled_verdict()
        return self._judged()

    def _scroll_to(self, wanted: list[Finding], first: Screen) -> None:
        context, state, beyond = self._context, self._state, wanted[0].beyond
        assert beyond and beyond.view and wanted[0].line
        search = ScrollSearch(context, state, wanted[0].line.as_target(), direction=beyond.direction)
        found: dict[int, Finding] = {}
        # A cell may lie below the screen and beside it too. It is then unchecked, and not missing.
        across = ("left", "right") if beyond.direction in ("up", "down") else ()

        def shows(screen: Screen) -> Again | None:
            search.observe(screen)
            now = {
                id(one.line): one for one in findings_of(self._effect, replace(self._live, after=screen), drawn=False)
            }
            for one in wanted:
                later, earlier = now.get(id(one.line)), found.get(id(one))
                if later and later.beyond and later.beyond.direction in across and earlier is None:
                    found[id(one)] = replace(later, beyond=None)
                elif later and later.kind in (Kind.CAME, Kind.HELD, Kind.UNKNOWN, Kind.CHANGED):
                    found[id(one)] = earlier if earlier and earlier.kind not in (Kind.CHANGED, Kind.UNSEEN) else later
            if any(id(one) not in found or found[id(one)].kind is Kind.CHANGED for one in wanted):
                return search.look_further(screen, Unverified("a key line was not reached by scrolling"))
            return None

        context.poller.until(state, shows)
        for one in wanted if search.swipes else ():
            later = found.get(id(one), replace(one, kind=Kind.MISSING, beyond=None))
            if later.kind is Kind.CAME and not changed(self._live.before, first):
                later = replace(later, kind=Kind.UNKNOWN, reason="it may have been beyond the edge before the step")
            self._findings[self._findings.index(one)] = later
        page = page_of(first)
        left = [one.key for one in page.items if beyond.view in page.views_of(one.node)]
        back = ScrollSearch(context, state, Target(), direction=OPPOSITE[beyond.direction], is_noted=False)

        def is_back(screen: Screen) -> Again | None:
            back.observe(screen)
            if back.swipes < search.swipes and not all(key in page_of(screen).keys for key in left):
                return back.look_further(screen, Unverified("the page could not be scrolled back"))
            return None

        if not any(one.kind in FAULTS for one in self._findings) or context.settings.renew:
            context.poller.until(state, is_back)


def note_typing(context: StepContext, step: Type) -> None:
    """Remember the typed text under the one that the recording typed, since later pages may repeat it."""
    recorded = typed_text(step.recording.after, step.recording.point) if step.recording else None
    if (text := normalise(step.text)) and context.scrub(text) == text:
        context.typed[recorded or text] = text


def leave_unchecked(context: StepContext, state: StepState) -> None:
    state.after = context.screens.current()
    context.health.examine(state.after)
    state.outcome = "unchecked"


def note_any_change(state: StepState, seen: str) -> None:
    """Mark the step unchecked: it says nothing of what it must bring, so only a change was looked for."""
    state.effect, state.doubt = f"{seen}; not checked: the step has no outcome", None
    if state.outcome == "passed":
        state.outcome, state.lacks_outcome = "unchecked", True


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
    note_any_change(state, context.poller.until(state, differs, interruptible=False))
