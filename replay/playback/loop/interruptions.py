"""Close what gets in a step's way: permission prompts, autofill prompts and declared pop-ups."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from replay.base.errors import Conflict, NotFound
from replay.base.text import quoted
from replay.device.actions import Tap
from replay.evidence.search.locate import find_all, locate, selector_for, show
from replay.evidence.selectors.target import Target
from replay.playback.dictionary import installed_strings
from replay.playback.loop import prompts
from replay.playback.loop.permissions import PermissionPlan
from replay.playback.loop.screen_cache import ScreenCache, allow_for_effect
from replay.playback.state import Again, StepState
from replay.scenario.steps import ActionStep, Popup
from replay.screen import Node, Rect, Screen

# More system prompts than this in one scenario is a loop, not a flow.
_MOST_SYSTEM_PROMPTS = 20


@dataclass(frozen=True)
class _Prompt:
    kind: Hashable
    """Prompts of one kind share a limit."""
    limit: int
    name: str
    button: Target
    report: str
    on_sent: Callable[[], None] = field(default=lambda: None)


class Interruptions:
    """Closes prompts, one reading for each call: see the button, see it hold still, touch it once, see it go."""

    def __init__(self, screens: ScreenCache, permissions: PermissionPlan) -> None:
        self.popups: tuple[Popup, ...] = ()
        self._screens = screens
        self._permissions = permissions
        self._closed: Counter[Hashable] = Counter()
        self._sighted: tuple[str, Rect] | None = None
        self._touched: str | None = None

    def clear(self, state: StepState, screen: Screen) -> Again | None:
        """Again while a prompt is being closed; None if nothing is in the way."""
        if prompts.shows_notification(screen):
            state.note("a notification was on the screen; it is waited out if it covers the target")
        prompt = self._permission(state, screen) or self._autofill(state, screen) or self._popup(state, screen)
        if self._touched is not None:
            if prompt and prompt.name == self._touched:
                raise Conflict(f"{prompt.name} is still shown after it was answered")
            self._touched = None
            if not state.acted:
                state.doubt = None
        if prompt is None:
            self._sighted = None
            return None
        if self._closed[prompt.kind] >= prompt.limit:
            raise Conflict(f"{prompt.name} is in the way, and has already been closed {prompt.limit} times")
        return self._close(state, screen, prompt)

    def _close(self, state: StepState, screen: Screen, prompt: _Prompt) -> Again:
        in_the_way = Conflict(f"{prompt.name} is in the way")
        match = locate(prompt.button, screen)
        cross_check = self._screens.policy == "check" and not screen.secure
        previous, self._sighted = self._sighted, (prompt.name, match.box)
        if previous != self._sighted or (cross_check and screen.pixels is None):
            if previous is None:  # The time that it takes to answer is not the step's to lose.
                allow_for_effect(state)
            return Again(in_the_way.reason, in_the_way, pixels=cross_check)
        self._sighted = None
        self._screens.send(state, Tap(match.point))
        allow_for_effect(state)
        self._touched = prompt.name
        self._closed[prompt.kind] += 1
        prompt.on_sent()
        state.notes.append(prompt.report)
        return Again(prompt.report, in_the_way)

    def _permission(self, state: StepState, screen: Screen) -> _Prompt | None:
        buttons = prompts.permission_buttons(screen)
        if not buttons or _is_the_subject(state, screen, buttons[0].root):
            return None
        name = f"the permission prompt {quoted(prompts.permission_message(screen))}"
        subject = prompts.permission_subject(screen)
        if subject is None and self._permissions.tells_subjects_apart:
            subject = prompts.subject_by_strings(screen, installed_strings(self._screens.device, buttons[0].package))
        answer = self._permissions.answer_for(screen, subject)
        button = prompts.button_for(answer, buttons)
        if button is None:
            raise NotFound(f"{name} has no button that means `{answer}`")
        return _Prompt(
            "system",
            _MOST_SYSTEM_PROMPTS,
            name,
            Target(id=button.id),
            f"answered `{answer}` to {name}",
            lambda: self._permissions.answered(subject, answer),
        )

    def _autofill(self, state: StepState, screen: Screen) -> _Prompt | None:
        button = prompts.decline_button(screen)
        if button is None or _is_the_subject(state, screen, button.root):
            return None
        name = "an autofill prompt"
        return _Prompt("system", _MOST_SYSTEM_PROMPTS, name, selector_for(button, screen), f"declined {name}")

    def _popup(self, state: StepState, screen: Screen) -> _Prompt | None:
        for popup in self.popups:
            shown = find_all(popup.when, screen)
            if shown and not _aims_at(state, screen, {*shown, *find_all(popup.tap, screen)}):
                name = f"the pop-up {show(popup.when)}"
                return _Prompt(name, popup.times, name, popup.tap, f"closed {name}")
        return None


def _is_the_subject(state: StepState, screen: Screen, window: Node) -> bool:
    return _aims_at(state, screen, set(window.walk()))


def _aims_at(state: StepState, screen: Screen, nodes: set[Node]) -> bool:
    """Whether the step names one of these nodes. A prompt that the step itself names is no interruption."""
    step = state.step
    appears = step.expect.appears if isinstance(step, ActionStep) and step.expect else ()
    written = (replace(target, recording=None) for target in (appears if state.acted else step.targets.values()))
    by_tree = (target for target in written if not (target.image or target.ocr or target.drawn or target.point))
    return any(nodes.intersection(find_all(target, screen)) for target in by_tree)
