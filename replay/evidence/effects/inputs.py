"""What a recording typed and picked, and which texts of a page repeat that."""

from collections.abc import Sequence
from functools import cached_property

from replay.evidence import thresholds
from replay.evidence.effects.change import change_between, touched_names
from replay.evidence.effects.claims import as_written
from replay.evidence.effects.effect import Transition
from replay.evidence.masks import SERIAL
from replay.evidence.page import Item, page_of
from replay.evidence.text import fold, has_words, numbers
from replay.evidence.touch import control_at
from replay.screen import Point, Screen
from replay.translations.cldr import is_time, money_spans


class Inputs:
    """The inputs up to and including one recorded step. A text that repeats one of them is called its echo."""

    def __init__(self, step: Transition, kind: str, typed: Sequence[str], picked: Sequence[str]) -> None:
        self._step, self._kind, self._typed, self._picked = step, kind, typed, picked
        self._change = change_between(step.before, step.after)
        self._page = self._change.after

    @cached_property
    def touched(self) -> tuple[str, str]:
        """The names of the touched control and of its row. Either may be empty."""
        return touched_names(self._step.before, self._step.point)

    @cached_property
    def texts(self) -> list[str]:
        """The inputs, longest first: what fields held, what was typed, the touched names, and serial numbers."""
        before = self._change.before
        held = [
            one.text for one in (*before.items, *self._change.altered) if one.is_value and as_written(one) == one.text
        ]
        touched = [name for name in self.touched if before.keys[fold(name)] and not money_spans(name)]
        named = [name for name in touched if sum(one.key == fold(name) and not one.icon for one in before.items) == 1]
        telling = [text for text in (*held, *self._typed, *named) if len(text) >= thresholds.SHORTEST_ECHO]
        # The number of the order that a page showed is the number of the order that the next page must show.
        telling += [code for one in before.items for code in SERIAL.findall(one.text) if not money_spans(one.text)]
        return sorted({*telling, *(text for text in held if text.isdecimal())}, key=lambda text: (-len(text), text))

    def is_echo(self, one: Item) -> bool:
        """Whether the text repeats one of the inputs."""
        inputs = [text for text in self.texts if len(text) >= thresholds.SHORTEST_ECHO]
        if one.feed:
            # What a feed has in common with an input is there by chance, unless it is all that the text says.
            # What was typed on an earlier page, such as a login, may be in any list.
            inputs = [text for text in inputs if fold(text) in self._change.before.keys or self._kind == "type"]
            is_chosen = not self._change.same_page and one.key == one.row_name
            return any(
                has_words(one.text, text) if text in self.touched and is_chosen else fold(text) == one.key
                for text in inputs
            )
        return any(has_words(one.text, text) for text in inputs)

    @cached_property
    def first_echoes(self) -> set[Item]:
        """For each input, the topmost new text that repeats it."""
        echoes = [one for one in self._change.news if not one.icon and self.is_echo(one)]
        echoes = [one for one in echoes if not (one.feed and any(other.is_value for other in self._page.items))]
        return {
            min(fitting, key=lambda one: one.box.top)
            for text in self.texts
            if (fitting := [one for one in echoes if has_words(one.text, text)])
        }

    def is_chosen(self, phrase: str) -> bool:
        """Whether the flow typed or picked this day or time, so that it is no matter of the clock."""
        own = {int(number) for number in numbers(phrase)}
        return any(chosen and chosen <= own for chosen in self._chosen)

    @cached_property
    def _chosen(self) -> list[set[int]]:
        """The numbers of each day or time that the flow typed or picked."""
        control = control_at(self._step.before, self._step.point) if self._step.point else None
        is_sole = (
            control is not None
            and bool(control.node.id)
            and sum(node.id == control.node.id for node in self._change.before.nodes) == 1
        )
        labels = [*self._typed, *self._picked, *(control.labels if control and not is_sole else ())]
        phrases = [label for label in labels if is_time(label)]
        return [{int(number) for number in numbers(phrase) if len(number) <= 2} for phrase in phrases]


def typed_text(after: Screen, point: Point | None) -> str | None:
    """What the field that a recorded step typed into came to hold. The keyboard may have moved it."""
    values = [one for one in page_of(after).items if one.is_value and one.node.role == "field"]
    touched = (one for one in values if point and one.node.bounds.holds(point))
    field = next((one for one in values if one.node.focused), None) or next(touched, None)
    return field.text if field else None
