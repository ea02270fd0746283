"""What the tree says of each control, in the form in which two screens are compared."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from typing import TypeVar

from replay.evidence import thresholds
from replay.evidence.controls import Control, controls, is_in_web_page, label_lines
from replay.evidence.matching.captions import caption_of, heading_of, text_beside, text_under, wheel_of
from replay.evidence.rows import TURNING, is_accessory, is_pager, list_of, row_of, row_texts, scrollers
from replay.evidence.stability import is_generated, is_passing, is_running
from replay.evidence.system import is_system
from replay.evidence.text import fold, punctuation, words
from replay.screen import Node, Screen

Key = TypeVar("Key", bound=Hashable)

_KINDS = {"field": "field", "slider": "slider", "switch": "toggle", "checkbox": "toggle", "radio": "toggle"}


class ControlGroup(list["Features"]):
    """Controls that have something in common, in the order of the tree."""

    @cached_property
    def positions(self) -> "dict[Features, int]":
        return {member: position for position, member in enumerate(self)}

    @cached_property
    def by_row_text(self) -> "dict[str, ControlGroup]":
        return _grouped(self, lambda member: member.row)

    @cached_property
    def headings(self) -> "dict[Features, Features]":
        """For each of these twins, the last text before it that another piece of layout made."""
        found: dict[Features, Features] = {}
        heading = None
        for member in self:
            before = member.before
            while before and before.signature != member.signature and not _may_head(before, member):
                before = before.before
            if heading := before if before and before.signature != member.signature else heading:
                found[member] = heading
        return found

    @cached_property
    def heading_names(self) -> set[str]:
        return {heading.name for heading in self.headings.values()}

    @cached_property
    def label_counts(self) -> Counter[str]:
        return Counter(label for member in self for label in member.labels)

    @cached_property
    def common_words(self) -> set[str]:
        """The words that several of them have: a status, a unit, or what their template says."""
        counts = Counter(word for name in {member.name for member in self} for word in set(words(name)))
        return {word for word, count in counts.items() if count > 1}

    @cached_property
    def all_named(self) -> bool:
        """Whether each has a name of its own, as the links in a table's first column do, and so needs no row."""
        return len({member.name for member in self if member.worded}) == len(self) > thresholds.MIXED_LIST

    @cached_property
    def by_form(self) -> "dict[Hashable, ControlGroup]":
        return _grouped(self, lambda member: [member.form])

    @cached_property
    def top_counts(self) -> Counter[int]:
        return Counter(member.control.box.top for member in self)

    @cached_property
    def holder_ids(self) -> Counter[str]:
        return Counter(member.holder.id for member in self if member.holder)


@dataclass(eq=False)
class Features:
    """One control's ids, labels and surroundings.

    Its peers are the controls that the same piece of layout made. Its twins are those with the same id and labels.
    """

    control: Control
    index: "ControlIndex" = field(repr=False)
    id: str
    ids: frozenset[str]
    """Its own id and those of its parts."""
    sources: dict[str, tuple[str, str]]
    """For each folded label, the selector's key for it and its text as it is written."""
    kind: str
    system: bool
    before: "Features | None" = field(default=None, repr=False)
    after: "Features | None" = field(default=None, repr=False)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.sources)

    @cached_property
    def drawn(self) -> set[str]:
        """The labels that are texts, and no descriptions or hints."""
        return {label for label, (key, _) in self.sources.items() if key == "text"}

    @cached_property
    def name(self) -> str:
        """The label that a person would call it by."""
        return _first_name(self.labels)

    @cached_property
    def worded(self) -> bool:
        """Whether it has a name, and not only a value or an icon font's glyph."""
        return is_name(self.name)

    @cached_property
    def form(self) -> Hashable:
        """Its name without the numbers: the words of "Inbox (3)", or the colon of "7:30 AM"."""
        return (
            words(self.name)
            if self.worded or (not is_running(self.name) and words(self.name))
            else punctuation(self.name)
        )

    @cached_property
    def path(self) -> tuple[str, ...]:
        chain = self.control.node, *islice(self.control.node.ancestors(), thresholds.HOLDERS)
        # A bare view is marked as scrolling at one moment and not at the next.
        names = ((node.role, node.class_name.rpartition(".")[2]) for node in chain)
        return tuple("list" if role == "list" and name != "View" else name for role, name in names)

    @cached_property
    def shape(self) -> tuple[str, ...]:
        return tuple(part.role for part in self.control.parts)

    @cached_property
    def layout_key(self) -> Hashable:
        """Equal for controls that one piece of layout made, such as the same button in each row."""
        return self.id, self.control.interactive, self.path

    @cached_property
    def signature(self) -> Hashable:
        """Equal for twins: its id, kind and labels. With no id and no label, its place in the tree stands in."""
        return self.id, self.kind, self.control.interactive, self.labels or (not self.id and self.path)

    @property
    def peers(self) -> ControlGroup:
        return self.index.by_layout[self.layout_key]

    @property
    def twins(self) -> ControlGroup:
        return self.index.by_signature[self.signature]

    @property
    def side_by_side(self) -> int:
        """How many of its peers stand at the same height, itself among them."""
        return self.peers.top_counts[self.control.box.top]

    @cached_property
    def item(self) -> Node | None:
        """The list item or repeated card that it lies in, or is."""
        return row_of(self.control.node, self.index.screen)

    @cached_property
    def adapter(self) -> Node | None:
        return list_of(self.control.node, self.index.screen)

    @cached_property
    def listed(self) -> bool:
        """Whether it is in one of several like rows, or in a short list that may have more on another run."""
        if self.item is None:
            return False
        return len(self.peers) > 1 or (self.adapter is not None and len(self.adapter.children) < thresholds.MIXED_LIST)

    @cached_property
    def accessory(self) -> bool:
        """Whether it is a row's button or switch. The links that name the rows of a web page's table are not."""
        is_link = self.peers.all_named and is_in_web_page(self.control.node)
        return not is_link and is_accessory(self.control, self.index.screen)

    @cached_property
    def is_slide(self) -> bool:
        """Whether it is a picture with no text that fills a banner, which may turn to another with the same nodes."""
        box, screen = self.control.box, self.index.screen
        around = islice(self.control.node.ancestors(), 2)
        banners = (one.bounds for one in around if one.scrollable or is_pager(one) or one.class_name.endswith(TURNING))
        fills = any(one.area < 2 * box.area and 2 * one.area < screen.bounds.area for one in banners)
        # Flutter gives the words of a card as its description.
        is_picture = not self.labels or (not self.drawn and any(part.role == "image" for part in self.control.parts))
        return fills and is_picture and min(box.width, box.height) > thresholds.PHOTO * screen.dp

    @cached_property
    def row(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(fold, row_texts(self.control.node, self.index.screen))))

    @cached_property
    def row_key(self) -> str:
        """The text in its row that best tells it from its twins in other rows. Empty if none does."""
        sharing = {text: len(self.twins.by_row_text[text]) for text in self.row}
        telling = [text for text in self.row if sharing[text] < max(2, len(self.twins))]
        return _first_name(sorted(telling, key=sharing.__getitem__))

    @cached_property
    def inner_names(self) -> set[str]:
        """What the controls inside it are called, or hold if they are fields."""
        inner = self.index.wrappers.get(self.control, ())
        texts = (part.name or part.control.node.text for part in inner)
        return set(filter(is_name, texts))

    @cached_property
    def wheel(self) -> Node | None:
        return wheel_of(self.control.node)

    @cached_property
    def emoji(self) -> Node | None:
        """The part that shows an emoji, if no words say what the control is. A count may stand beside it."""
        parts = () if any(map(words, self.labels)) or self.kind == "field" else self.control.parts
        return next((one for one in parts if _is_lost_emoji((one.text or one.desc).strip(" \n0123456789"))), None)

    @property
    def is_chosen_row(self) -> bool:
        return self.wheel is not None and self.control.box.holds(self.wheel.bounds.centre)

    @cached_property
    def caption(self) -> str:
        """What the text beside it says it is for, if it takes a value. For a bare touch area, the text under it."""
        if self.wheel:
            text = heading_of(self.wheel, self.index.screen)
        elif self.kind in ("field", "slider") or self.control.role == "dropdown":
            text = caption_of(self.control.box, self._label_before())
        elif self.kind == "toggle" and not self.labels:
            text = text_beside(self.control, self.index.screen)
        elif self.kind == "plain" and self.control.interactive and not (self.labels or self.listed):
            text = text_under(self.control, self.index.screen)
        else:
            return ""
        return fold(text) if is_name(text) else ""

    def _label_before(self) -> Control | None:
        """The control before it, passing over small buttons, such as one for help between caption and field."""
        before = self.before
        while before and before.kind == "plain" and before.control.interactive and _is_icon(before.control):
            before = before.before
        return before.control if before else None

    @cached_property
    def holder(self) -> Node | None:
        """The nearest container with an id."""
        return next((node for node in self.control.node.ancestors() if self.index.id_of(node)), None)

    @cached_property
    def scroller(self) -> Node | None:
        return next((node for node in self.control.node.ancestors() if node in scrollers(self.index.screen)), None)


class ControlIndex:
    """The controls of one screen, indexed by what they have in common."""

    def __init__(self, screen: Screen, ignored_ids: Collection[str] = ()) -> None:
        self.screen, self._ignored_ids = screen, ignored_ids
        # A fragment that was added twice leaves copies in one place. They are one control to the finger.
        stacks: dict[Hashable, Features] = {}
        self.of: dict[Control, Features] = {}
        for control in reversed(controls(screen)):
            member = self._features(control)
            self.of[control] = stacks.setdefault((control.box, member.signature), member)
        self.members = list(reversed(stacks.values()))
        self.wrappers = _grouped(self.members, lambda member: filter(None, [member.control.outer]))
        """The controls inside each card."""
        self.by_id = _grouped(self.members, lambda member: member.ids)
        self.by_label = _grouped(self.members, lambda member: member.labels)
        self.by_signature = _grouped(self.members, lambda member: [member.signature])
        self.by_layout = _grouped(self.members, lambda member: [member.layout_key])
        self.informative = [m for m in self.members if not m.system and (m.control.interactive or m.labels)]
        """The app's controls, without dividers and decoration."""
        for one, other in pairwise(self.informative):
            one.after, other.before = other, one

    @cached_property
    def by_caption(self) -> dict[str, ControlGroup]:
        return _grouped(self.informative, lambda member: [member.caption] if member.caption else [])

    @cached_property
    def wheels(self) -> list[Node]:
        return list(dict.fromkeys(member.wheel for member in self.members if member.wheel))

    def id_of(self, node: Node) -> str:
        """The node's id. Empty if that is generated or ignored, and so says nothing on another screen."""
        return "" if node.id in self._ignored_ids or is_generated(node.id) else node.id

    def _features(self, control: Control) -> Features:
        node = control.node
        sources: dict[str, tuple[str, str]] = {}
        for key, label in label_lines(control):
            if not _is_lost_emoji(label):
                sources.setdefault(fold(label), (key, label))
        return Features(
            control,
            self,
            id=self.id_of(node),
            ids=frozenset(filter(None, map(self.id_of, control.parts))),
            sources=sources,
            kind="wheel" if wheel_of(node) else _KINDS.get(control.role, "plain"),
            system=is_system(node, self.screen),
        )


def index_of(screen: Screen) -> ControlIndex:
    return screen.derived(ControlIndex)


def is_name(text: str) -> bool:
    """Whether the text has words and is no mere value, or is a serial number such as "#1042"."""
    return (bool(words(text)) and not is_passing(text)) or (text[:1] in "#№" and text[1:].strip().isdecimal())


def _is_lost_emoji(text: str) -> bool:
    """Whether the text is only the dots or question marks that a dump gives for emoji."""
    return (".." in text or "??" in text) and not text.strip(".? \ufe0f\u200d")


def _may_head(text: Features, entry: Features) -> bool:
    return text.layout_key != entry.layout_key and text.worded and len(text.twins) == 1


def _is_icon(control: Control) -> bool:
    return not any(part.text for part in control.parts)


def _first_name(texts: Iterable[str]) -> str:
    """The first text that is a name. Very short ones come last, since an avatar's initials precede its name."""
    return min(texts, key=lambda text: (not is_name(text), len(text) < 3 and text != text.upper()), default="")


def _grouped(members: Iterable[Features], keys: Callable[[Features], Iterable[Key]]) -> dict[Key, ControlGroup]:
    groups: dict[Key, ControlGroup] = defaultdict(ControlGroup)
    for member in members:
        for key in keys(member):
            groups[key].append(member)
    return dict(groups)
