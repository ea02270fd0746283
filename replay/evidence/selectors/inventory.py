"""The app's controls on a screen, each with its selector and what would stop a touch on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from replay.base.errors import Conflict
from replay.evidence.controls import Control, controls
from replay.evidence.reconcile.check import reconcile
from replay.evidence.search.match import Match
from replay.evidence.selectors.naming import selector_for
from replay.evidence.selectors.target import Target, show
from replay.evidence.system import is_system
from replay.screen import Screen


@dataclass(frozen=True)
class InventoryEntry:
    """One control of a screen. Its selector and its conflict are worked out when first asked for."""

    control: Control
    screen: Screen

    @cached_property
    def selector(self) -> Target:
        return selector_for(self.control.node, self.screen)

    @cached_property
    def conflict(self) -> Conflict | None:
        """What would stop a touch on it, or None. Its `reason` is the bare problem: "is under the soft keyboard"."""
        control, unnamed = self.control, Target(role=self.control.role)
        match = Match(point=control.box.centre, box=control.box, node=control.node, taker=control.node)
        try:
            reconcile(unnamed, match, self.screen)
        except Conflict as conflict:
            conflict.reason = conflict.reason.removeprefix(show(unnamed)).strip()
            return conflict
        return None


def inventory(screen: Screen) -> Iterator[InventoryEntry]:
    """The app's controls that can be touched or have a label, in document order."""
    for control in controls(screen):
        if not is_system(control.node, screen) and (control.interactive or control.labels):
            yield InventoryEntry(control, screen)
