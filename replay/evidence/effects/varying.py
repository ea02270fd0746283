"""The parts of a page that `varies` takes out of the comparison."""

from collections.abc import Iterable
from dataclasses import dataclass

from replay.evidence.effects.noise import showing
from replay.evidence.effects.statements import Statement
from replay.evidence.masks import LABELS, with_patterns
from replay.evidence.target import Regex, Target
from replay.screen import Node, Screen


@dataclass(frozen=True)
class Varying:
    recorded: frozenset[int] = frozenset()
    """Nodes by their order, which a translation keeps."""
    live: frozenset[int] = frozenset()

    @classmethod
    def of(cls, targets: Iterable[Target], recorded: Screen, live: Screen) -> "Varying":
        """A text with a mask must still show, in some form. Anything else may also come or go."""
        old: set[Node] = set()
        new: set[Node] = set()
        for target in map(with_patterns, targets):
            mine, theirs = showing(target, recorded), showing(target, live)
            if theirs or not any(isinstance(getattr(target, label), Regex) for label in LABELS):
                old.update(mine)
            new.update(theirs)
        return cls(*(frozenset(part.order for node in nodes for part in node.walk()) for nodes in (old, new)))

    def excuses(self, recorded: Statement) -> bool:
        return recorded.node.order in self.recorded

    def allows(self, live: Statement) -> bool:
        return live.node.order in self.live
