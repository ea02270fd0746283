"""The label that a recorded step checks. The recorder guesses which parts are values, and masks those."""

import re
from dataclasses import dataclass

from replay.evidence import thresholds
from replay.evidence.compare import compare
from replay.evidence.masks import ANY, NUMBER, SERIAL, has_mask, unmasked_part, without_times
from replay.evidence.matching.features import Features
from replay.evidence.page import page_of
from replay.evidence.risk import is_command
from replay.evidence.rows import TURNING
from replay.evidence.selectors.authorship import key_digests
from replay.evidence.selectors.select import label_fits
from replay.evidence.selectors.target import Regex, Target, Text
from replay.evidence.stability import amounts, is_duration, is_running
from replay.evidence.text import fold, is_legible, numbers, words
from replay.translations.cldr import is_time

# The words in these patterns only help the recorder to propose. What it leaves out shows in the selector.
_VALUE_ID = re.compile("city|location|url|value|selected|current|hint|nick_?name|user_?name", re.IGNORECASE)
_SEARCH_ID = re.compile("search|query", re.IGNORECASE)
_SUGGESTION = re.compile("(search ).+", re.IGNORECASE)
_STATUS = re.compile(r"(?:not |un)?(?:selected|checked|read)|new\b.*|on|off|.*\d.*|[已未]?选[中择定]", re.IGNORECASE)
_ADDRESS = re.compile(r"\w+://\S+|www\.\S+|\S+@\S+\.\w+")
_SPACING = re.compile(r"(?<!\d) | (?!\d)|(?<=[^\W\d])-(?=[^\W\d])|[\ue000-\uf8ff]")
_BADGE = re.compile(r" ?\((?:\d+\+?|\{number\})\)$")
_COUNTDOWN = re.compile(r"\d+(?= ?(?:s|secs?|seconds?)\b| ?秒)", re.IGNORECASE)
_FIGURE = re.compile(r"[$¢-¥₠-₿]?\d+(?:[.,]\d+)*")
_PAUSE = re.compile(r"[,;] |[、·•|]| [-–—] |(?<![ -~]),|,(?![ -~])")


@dataclass(frozen=True)
class LabelCheck:
    """What the label of a live control must be."""

    forms: tuple[Text, ...]
    """Any of these will do. Empty if the label is a value."""

    @property
    def is_literal(self) -> bool:
        return all(isinstance(form, str) and not has_mask(form) for form in self.forms)

    @property
    def has_words(self) -> bool:
        return any(isinstance(form, Regex) or words(unmasked_part(form)) for form in self.forms)

    def fits(self, label: str) -> bool:
        return any(label_fits(one, label) if isinstance(one, Regex) else _is_same(one, label) for one in self.forms)


def _is_same(form: str, label: str) -> bool:
    """Whether the label is this form, but for spaces, an icon font's glyph, or a count in brackets."""
    if bool(_BADGE.search(form)) != bool(_BADGE.search(label)) and not re.search(r"\(\d+\)$", form):
        form, label = _BADGE.sub("", form), _BADGE.sub("", label)
    return compare(form, label).verdict == "same" or _SPACING.sub("", fold(form)) == _SPACING.sub("", fold(label)) != ""


def check_for(target: Target, recorded: Features, old: Features) -> LabelCheck:
    """What the selector asks of the label. `old` is the recorded control in the live screen's words.

    A selector with no label checks none, unless it is from before the recorder wrote labels.
    """
    written = labels_in(target)
    translated = labels_in(label_key(old)) if old.name != recorded.name else ()
    if patterns := [text for text in written if isinstance(text, Regex) or has_mask(text)]:
        return LabelCheck((*patterns, *translated))
    if any(fold(str(text)) == recorded.name for text in written):
        return LabelCheck((old.name,))
    label, derived = label_key(recorded), target.recording.derived if target.recording else frozenset()
    if label is None or (not written and derived.issuperset(key_digests(label).values())):
        return LabelCheck(())
    return LabelCheck(translated or labels_in(label))


def labels_in(target: Target | None) -> tuple[Text, ...]:
    return tuple(filter(None, (target.text, target.desc, target.hint, target.label))) if target else ()


def label_key(member: Features) -> Target | None:
    """The selector's key for the control's name, with masks for its values. None if all of it is a value."""
    if not member.labels or _shows_a_value(member):
        return None
    key, label = member.sources[member.name]
    if not is_legible(label) or "••" in label:
        return None  # An icon font's glyph, or a text that the privacy settings hide.
    masked = _masked(label, member)
    if masked != label and not words(unmasked_part(masked)):
        return None
    return Target(**{key: start_of(masked)})  # type: ignore[arg-type]


def is_icon(member: Features) -> bool:
    """Whether its name describes a picture, and is not drawn."""
    parts = member.control.parts
    return not member.drawn and any(one.icon and one.node in parts for one in page_of(member.index.screen).all_items)


def parts_of(description: str) -> list[str]:
    return [part.strip() for part in _PAUSE.split(description)]


def without_status(description: str) -> str:
    """The name in a screen reader's description, without a status before it or a count after it."""
    return next((part for part in reversed(parts_of(description)) if words(part) and not numbers(part)), description)


def _shows_a_value(member: Features) -> bool:
    control, screen = member.control, member.index.screen
    if control.role == "dropdown" or control.node.class_name.endswith("ToggleButton") or member.is_chosen_row:
        return True
    if (member.listed and member.adapter) or not member.id or control.node.role == "button" or member.kind == "toggle":
        return False
    label = member.sources[member.name][1]
    holders = (part.parent for part in control.parts if part.text and part.parent)
    if _ADDRESS.fullmatch(label) or any(holder.class_name.endswith(TURNING) for holder in holders):
        return True
    is_shown = member.kind == "plain" and member.drawn == set(member.labels) == {member.name}
    noun = (_is_bar(member) and _SEARCH_ID.search(member.id)) or (is_shown and _VALUE_ID.search(member.id))
    # "Use my location" under the id `location` is no place, and neither is one of the app's own strings.
    if not noun or noun[0].lower() in member.name:
        return False
    return not (screen.dictionary and screen.dictionary.app().known([label], screen.dictionary.locale()))


def _is_bar(member: Features) -> bool:
    return member.kind == "field" or member.control.box.width > thresholds.SEARCH_BAR * member.index.screen.size[0]


def _masked(label: str, member: Features) -> str:
    if _is_numbered(member):
        # A picker names its photos by the minute at which they were made. Their pictures tell them apart.
        shorter, longer = sorted((member.control.box.width, member.control.box.height))
        is_photo = is_running(label) and not member.drawn and longer < thresholds.STRETCHED * shorter
        return without_times(label) if is_photo and words(unmasked_part(without_times(label))) else label
    if numbers(label):
        label = _COUNTDOWN.sub(NUMBER, label if is_command(label) else _with_numbers_masked(label, member))
    if (suggestion := _SUGGESTION.fullmatch(label)) and _is_bar(member) and _SEARCH_ID.search(member.id):
        return suggestion[1] + ANY
    first, *rest = _PAUSE.split(label)
    if rest and _STATUS.fullmatch(first.replace(NUMBER, "0").strip()) and is_icon(member):
        return label.replace(first, ANY, 1)
    # What other rows say after their titles too is a status.
    if rest and member.listed and set(words(fold(unmasked_part(" ".join(rest))))) <= member.peers.common_words:
        titles = [_PAUSE.split(peer.name)[0] for peer in member.peers]
        if titles.count(fold(first)) == 1 < len(titles) and words(first):
            return f"{first}{_PAUSE.findall(label)[0]}{ANY}"
    return label


def _with_numbers_masked(label: str, member: Features) -> str:
    """The label with masks for the numbers that are only shown. One that the touch chooses stays."""
    control = member.control
    is_button = any(part.role == "button" for part in control.parts)
    is_row = member.listed and member.adapter is not None and not member.accessory
    has_icon = any(part.role == "image" for part in control.parts)
    is_counter = member.accessory or control.role == "tab" or (is_icon(member) if words(label) else has_icon)
    if (not control.interactive and not is_row and not member.worded) or (is_time(label) and not is_row):
        return ANY
    label = _BADGE.sub(lambda badge: re.sub(r"\d+\+?", NUMBER, badge[0]), label)
    # React and web pages give a button no class of its own.
    is_choice = is_running(label) or control.node.role != "text"
    is_slot = control.interactive and not is_row and is_choice and not is_duration(label)
    if not (is_button or is_slot) and words(unmasked_part(without_times(label))):
        label = without_times(label)
    if not control.interactive or (is_row and words(label)):
        label = _FIGURE.sub(lambda figure: ANY if _is_sum(figure, label) else figure[0], label)
    is_fixed = is_row or amounts(label) or SERIAL.search(label)
    return _FIGURE.sub(NUMBER, label) if is_counter and not is_fixed else label


def _is_sum(figure: re.Match[str], label: str) -> bool:
    return bool(amounts(label)) and amounts(label[: figure.start()] + label[figure.end() :]) != amounts(label)


def _is_numbered(member: Features) -> bool:
    """Whether its peers differ from it by their numbers alone, as keys, days and orders do.

    The number is then its name, and is not masked.
    """
    alike = [peer for peer in member.peers.by_form[member.form] if peer.name != member.name]
    if member.accessory:
        alike = [peer for peer in alike if peer.item is member.item]
    return bool(numbers(member.name)) and (bool(member.wheel) or len(alike) >= (1 if member.listed or member.id else 2))


def start_of(label: str) -> str:
    """The label or, if it is too long for a selector, its first words followed by `{any}`."""
    if len(label) <= thresholds.LONGEST_SELECTOR:
        return label
    start = label[: thresholds.LONGEST_SELECTOR // 2]
    return re.sub(r"(?<= )\S*$|\{\w*$", "", start) + ANY
