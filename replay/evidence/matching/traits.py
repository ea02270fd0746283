"""What the tree says of each control, in the form in which two screens are compared."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise

from replay.evidence.controls import Control, controls
from replay.evidence.matching.wording import fold, words
from replay.evidence.rows import row_of, row_texts
from replay.evidence.stability import is_generated, is_volatile
from replay.evidence.system import is_system
from replay.evidence.thresholds import locating as thresholds
from replay.screen import Node, Screen

_KINDS = {"field": "field", "slider": "slider", "switch": "toggle", "checkbox": "toggle", "radio": "toggle"}


@dataclass(eq=False)
class Traits:
    control: Control
    cast: "Cast" = field(repr=False)
    id: str
    ids: frozenset[str]
    """Its own id and those of its parts."""
    labels: tuple[str, ...]
    kind: str
    system: bool
    item: Node | None
    """The list item or repeated card that it lies in, or is."""
    before: "Traits | None" = field(default=None, repr=False)
    after: "Traits | None" = field(default=None, repr=False)

    @cached_property
    def name(self) -> str:
        """The label that a person would call it by: the first that is not a passing value."""
        steady = (label for label in self.labels if words(label) and not is_volatile(label))
        return next(steady, self.labels[0] if self.labels else "")

    @cached_property
    def worded(self) -> bool:
        return bool(words(self.name)) and not is_volatile(self.name)

    @cached_property
    def mould(self) -> tuple[object, ...]:
        """Equal for controls that one piece of layout made, such as the same button in each row."""
        node = self.control.node
        parent = node.parent
        return self.id, node.class_name, self.control.interactive, parent and (parent.class_name, parent.id)

    @cached_property
    def twins(self) -> "list[Traits]":
        """The controls that say the same of themselves, this one among them."""
        return self.cast.by_wording[self.id, self.kind, self.control.interactive, self.labels]

    @cached_property
    def rank(self) -> int:
        return self.cast.ranks[self]

    @cached_property
    def row(self) -> tuple[str, ...]:
        return tuple(map(fold, row_texts(self.control.node, self.cast.screen)))

    @cached_property
    def holders(self) -> tuple[str, ...]:
        """The ids of the containers around it, the nearest first."""
        return tuple(islice((node.id for node in self.control.node.ancestors() if node.id), thresholds.HOLDERS))

    @cached_property
    def path(self) -> tuple[str, ...]:
        chain = self.control.node, *islice(self.control.node.ancestors(), thresholds.HOLDERS)
        return tuple(node.role if node.role == "list" else node.class_name.rpartition(".")[2] for node in chain)

    @cached_property
    def shape(self) -> tuple[str, ...]:
        return tuple(part.role for part in self.control.parts)

    @cached_property
    def scroller(self) -> Node | None:
        return next((node for node in self.control.node.ancestors() if node.scrollable), None)


class Cast:
    """The controls of one screen, with how often each id and label occurs among them."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.members = [self._traits(control) for control in controls(screen)]
        self.of = {member.control: member for member in self.members}
        self.by_id: dict[str, list[Traits]] = defaultdict(list)
        self.by_label: dict[str, list[Traits]] = defaultdict(list)
        self.by_wording: dict[object, list[Traits]] = defaultdict(list)
        self._row_counts: dict[int, Counter[str]] = {}
        self.ranks: dict[Traits, int] = {}
        for member in self.members:
            for name in member.ids:
                self.by_id[name].append(member)
            for label in member.labels:
                self.by_label[label].append(member)
            twins = self.by_wording[member.id, member.kind, member.control.interactive, member.labels]
            self.ranks[member] = len(twins)
            twins.append(member)
        self.moulds = Counter(member.mould for member in self.members)
        telling = [member for member in self.members if member.control.interactive or member.labels]
        for one, other in pairwise(telling):
            if one.system == other.system:
                one.after, other.before = other, one

    def row_key(self, member: Traits) -> str:
        """The text that tells the control's row from those of its twins: a name if there is one, else a value."""
        group = id(member.twins)
        if group not in self._row_counts:
            self._row_counts[group] = Counter(text for twin in member.twins for text in set(twin.row))
        telling = [text for text in member.row if self._row_counts[group][text] == 1]
        return next((text for text in telling if words(text) and not is_volatile(text)), telling[0] if telling else "")

    def _traits(self, control: Control) -> Traits:
        node = control.node
        return Traits(
            control,
            self,
            id="" if is_generated(node.id) else node.id,
            ids=frozenset(part.id for part in control.parts if part.id and not is_generated(part.id)),
            labels=tuple(dict.fromkeys(map(fold, control.labels))),
            kind=_KINDS.get(control.role, "plain"),
            system=is_system(node, self.screen),
            item=row_of(node, self.screen),
        )


def cast_of(screen: Screen) -> Cast:
    return screen.derived(Cast)
