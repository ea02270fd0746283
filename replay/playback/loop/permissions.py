"""Which answer a permission prompt gets, whenever and in whatever order Android asks."""

from collections.abc import Iterable

from replay.base.errors import Ambiguous, NotApproved
from replay.base.text import quoted
from replay.playback.loop.prompts import Answer, permission_message
from replay.scenario.settings import Settings
from replay.scenario.steps import Permission, PermissionKind
from replay.screen import Screen


class PermissionPlan:
    def __init__(self, settings: Settings) -> None:
        self._default = settings.permissions
        self._coming: list[Permission] = []
        self._passed: list[Permission] = []
        self._answered: list[tuple[PermissionKind | None, Answer]] = []

    def announce(self, steps: Iterable[Permission]) -> None:
        """Note steps that are still to come, in this order, and before any that were announced earlier."""
        self._coming[:0] = steps

    @property
    def tells_subjects_apart(self) -> bool:
        return any(step.about for step in (*self._coming, *self._passed))

    def answer_for(self, screen: Screen, subject: PermissionKind | None) -> Answer:
        steps = [*self._coming, *reversed(self._passed)]
        if named := next((step for step in steps if subject and step.about == subject), None):
            return named.answer
        if general := next((step for step in steps if step.about is None), None):
            return general.answer
        asking = f"Android asks {quoted(permission_message(screen), 120)}"
        if subject is None and steps:
            if len({step.answer for step in steps}) == 1:
                return steps[0].answer
            raise Ambiguous(f"{asking}; its wording does not tell which of the `permission` steps it belongs to")
        if self._default == "fail":
            raise NotApproved(f"{asking}, and no `permission` step says how to answer")
        return self._default

    def answered(self, subject: PermissionKind | None, answer: Answer) -> None:
        self._answered.append((subject, answer))

    def claim(self, step: Permission) -> bool:
        """Whether a prompt has had this step's answer. Each prompt counts for one step."""
        for subject, answer in self._answered:
            if answer == step.answer and (subject is None or step.about in (None, subject)):
                self._answered.remove((subject, answer))
                return True
        return False

    def leave(self, step: Permission) -> None:
        """Note that the step is over. Its answer still serves a prompt that comes late."""
        self._coming = [coming for coming in self._coming if coming.place != step.place]
        self._passed.append(step)
