"""Close what gets in a step's way: permission prompts, autofill prompts and declared pop-ups."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from replay.base.errors import Conflict, NotFound
from replay.base.text import quoted
from replay.device.actions import Tap
from replay.evidence.locate import find_all, locate, selector_for, show
from replay.evidence.target import Target
from replay.run import prompts
from replay.run.again import LookAgain
from replay.run.attempt import Attempt
from replay.run.permissions import PermissionPlan
from replay.run.remote import Remote
from replay.run.titles import targets_of
from replay.scenario.steps import Popup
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
    """Each call moves one reading further: see the button, see it hold still, touch it once, see it go."""

    def __init__(self, remote: Remote, permissions: PermissionPlan) -> None:
        self.popups: tuple[Popup, ...] = ()
        self._remote = remote
        self._permissions = permissions
        self._closed: Counter[Hashable] = Counter()
        self._sighted: tuple[str, Rect] | None = None
        self._touched: str | None = None

    def clear(self, attempt: Attempt, screen: Screen) -> None:
        """Return only if nothing is in the way."""
        if prompts.shows_notification(screen):
            attempt.note("a notification was on the screen; it is waited out if it covers the target")
        prompt = self._permission(attempt, screen) or self._autofill(attempt, screen) or self._popup(attempt, screen)
        if self._touched is not None:
            if prompt and prompt.name == self._touched:
                raise Conflict(f"{prompt.name} is still shown after it was answered")
            self._touched = None
            if not attempt.acted:
                attempt.doubt = None
        if prompt is None:
            self._sighted = None
            return
        if self._closed[prompt.kind] >= prompt.limit:
            raise Conflict(f"{prompt.name} is in the way, and has already been closed {prompt.limit} times")
        self._close(attempt, screen, prompt)

    def _close(self, attempt: Attempt, screen: Screen, prompt: _Prompt) -> None:
        in_the_way = Conflict(f"{prompt.name} is in the way")
        match = locate(prompt.button, screen)
        cross_check = self._remote.policy == "check" and not screen.secure
        previous, self._sighted = self._sighted, (prompt.name, match.box)
        if previous != self._sighted or (cross_check and screen.pixels is None):
            raise LookAgain(in_the_way.reason, in_the_way, pixels=cross_check)
        self._sighted = None
        self._remote.send(attempt, Tap(match.point))
        self._touched = prompt.name
        self._closed[prompt.kind] += 1
        prompt.on_sent()
        attempt.notes.append(prompt.report)
        raise LookAgain(prompt.report, in_the_way)

    def _permission(self, attempt: Attempt, screen: Screen) -> _Prompt | None:
        buttons = prompts.permission_buttons(screen)
        if not buttons or _is_the_subject(attempt, screen, buttons[0].root):
            return None
        name = f"the permission prompt {quoted(prompts.permission_message(screen))}"
        answer = self._permissions.answer_for(screen)
        button = prompts.button_for(answer, buttons)
        if button is None:
            raise NotFound(f"{name} has no button that means `{answer}`")
        subject = prompts.permission_subject(screen)
        return _Prompt(
            "system",
            _MOST_SYSTEM_PROMPTS,
            name,
            Target(id=button.id),
            f"answered `{answer}` to {name}",
            lambda: self._permissions.answered(subject, answer),
        )

    def _autofill(self, attempt: Attempt, screen: Screen) -> _Prompt | None:
        button = prompts.decline_button(screen)
        if button is None or _is_the_subject(attempt, screen, button.root):
            return None
        name = "an autofill prompt"
        return _Prompt("system", _MOST_SYSTEM_PROMPTS, name, selector_for(button, screen), f"declined {name}")

    def _popup(self, attempt: Attempt, screen: Screen) -> _Prompt | None:
        for popup in self.popups:
            shown = find_all(popup.when, screen)
            if shown and not _aims_at(attempt, screen, {*shown, *find_all(popup.tap, screen)}):
                name = f"the pop-up {show(popup.when)}"
                return _Prompt(name, popup.times, name, popup.tap, f"closed {name}")
        return None


def _is_the_subject(attempt: Attempt, screen: Screen, window: Node) -> bool:
    return _aims_at(attempt, screen, set(window.walk()))


def _aims_at(attempt: Attempt, screen: Screen, nodes: set[Node]) -> bool:
    """A prompt that the step itself names is no interruption."""
    written = (replace(target, recording=None) for target in targets_of(attempt.step, after=attempt.acted))
    by_tree = (target for target in written if not (target.image or target.ocr or target.drawn or target.point))
    return any(nodes.intersection(find_all(target, screen)) for target in by_tree)
