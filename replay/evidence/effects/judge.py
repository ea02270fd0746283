"""Hold a live page against an outcome. Every text that can fail the step is a line of it, or is new on the page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from replay.evidence import thresholds
from replay.evidence.compare import NO_ENTRY
from replay.evidence.effects.claims import Claim
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.findings import Finding, Kind
from replay.evidence.effects.messages import passed_messages
from replay.evidence.effects.outcome import Line, Outcome
from replay.evidence.effects.pairing import Pairing, nodes_in
from replay.evidence.masks import without_times
from replay.evidence.page import STATES, Item, is_home, page_of, unplaced_item
from replay.evidence.text import fold, words
from replay.screen import Screen
from replay.translations.cldr import money_spans

_CLOCK = re.compile(r"\d+(?::\d\d)+(?:[.,]\d+)?")


def judge(outcome: Outcome, recorded: Transition, live: Transition) -> list[Finding]:
    """A finding for each line, and for each text that the step brought or took although no line says so."""
    return Judge(outcome, recorded, live).findings


class Judge(Pairing):
    """Turns the pairs of expected and live texts into findings."""

    @cached_property
    def findings(self) -> list[Finding]:
        """Those for the outcome's lines, then those for what came or went although no line says so."""
        if self.outcome.opens:
            return [self._opened(self.outcome.opens)]
        found = [self._judged(claim, one) for one, claim in self._expected.items() if claim]
        found += [*self._gone(), *self._order(), *self._lists(), *self._toast(), *self._unasked(), *self._left()]
        return [finding for finding in found if finding]

    # Each line

    def _judged(self, claim: Claim, one: Item) -> Finding | None:
        """The finding for one line, whose expected text is `one`. None if the line need not show."""
        section, line = claim.section, claim.line
        echoed = self._with_inputs(line.text)
        finding = Finding(Kind.MISSING, section, line, recorded=claim.item, echoed=echoed * (echoed != line.text))
        if twin := self.pairs.same.get(one):
            return None if section == "may" else self._in_state(replace(finding, seen=twin))
        if self._is_optional(claim, one):
            return None
        if self._has_passed(line):
            return replace(finding, kind=Kind.CAME, reason="for a moment")
        other = self.pairs.replaced.get(one)
        if section == "listed":
            return self._judged_in_list(finding)
        if other and self._is_in_row(line, other):
            comparison = self.compare(line.text, other.text)
            if comparison.verdict == "same":
                return self._in_state(replace(finding, seen=other))
            if comparison.verdict == "unknown":
                return replace(finding, kind=Kind.UNKNOWN, seen=other, reason=comparison.reason)
        beyond = self._edges[0].beyond(one) if claim.item else self._edges[0].below()
        # Other words stand in a line's place only if that place is on both screens.
        if other and not (beyond and (claim.item is None or self._is_excused(other))) and self._is_in_row(line, other):
            return replace(finding, kind=Kind.CHANGED, seen=other)
        if beyond and section != "briefly":
            return replace(finding, kind=Kind.UNSEEN, beyond=beyond)
        is_unknown = self.translations and not self.translations(line.text) and self.now.news
        return replace(finding, kind=Kind.UNKNOWN, reason=NO_ENTRY) if is_unknown else finding

    def _is_optional(self, claim: Claim, one: Item) -> bool:
        """Whether the line may be missing from this run's page without a finding."""
        if claim.section == "carried":
            alike = (other for other in self.now.before.all_items if bool(other.feed) <= bool(one.feed))
            shown = (self.compare(claim.line.text, other.text).verdict for other in alike)
            return all(verdict == "different" for verdict in shown)
        # Of a sentence around a link, another language may leave only a full stop behind the link.
        forms = self.translations(claim.line.text) if self.translations and words(claim.line.text) else ()
        is_wordless = bool(forms) and not any(map(words, forms))
        return claim.section == "may" or is_wordless or one.node in self._uncompared[0]

    def _in_state(self, finding: Finding) -> Finding:
        """The finding for a line whose text shows, by whether the text has the states that the line asks for."""
        line, seen = finding.line, finding.seen
        assert line and seen
        has_come = seen in self.now.news and not self.now.is_tick(seen)
        for state in STATES:
            if (wanted := getattr(line, state)) is None:
                continue
            if getattr(seen, state) != wanted:
                # Toolkits differ on whether the tree tells these at all.
                is_told = any(getattr(one, state) for one in (*self.page.items, *self.now.before.items))
                if getattr(seen, state) is None or (state == "selected" and not is_told):
                    return replace(finding, kind=Kind.UNKNOWN, reason=f"the tree does not tell if it is {state}")
                return replace(finding, kind=Kind.CHANGED, reason=f"{'not ' * wanted}{state}", state=state)
            has_come |= self.now.was(seen, state) != wanted
        return replace(finding, kind=Kind.CAME if has_come else Kind.HELD)

    def _judged_in_list(self, finding: Finding) -> Finding | None:
        """A fault if the row of a `listed` line shows with another sum of money. Otherwise None."""
        line = finding.line
        assert line and line.row
        rows = {one.row for one in self.page.items if one.row and self.compare(line.row, one.text).verdict == "same"}
        sums = [one for one in self.page.items if one.row in rows and money_spans(one.text)]
        if any(self.compare(line.text, one.text).verdict != "different" for one in sums):
            return None
        other = next((one for one in sums if one not in self.pairs.origins), None)
        return replace(finding, kind=Kind.CHANGED, seen=other) if other else None

    def _has_passed(self, line: Line) -> bool:
        """Whether the line showed in a toast or a snackbar that has gone again."""
        texts = [*filter(None, [self.live.after.toast]), *(one.text for one, _ in self._passed)]
        return any(self.compare(line.text, text).verdict == "same" for text in texts)

    @cached_property
    def _passed(self) -> list[tuple[Item, Screen]]:
        return list(passed_messages(self.live))

    def _gone(self) -> Iterator[Finding]:
        """A finding for each line under `gone`."""

        def fitting(line: Line, items: Sequence[Item], *, before: bool = False) -> list[Item]:
            named = (one for one in items if self.compare(line.text, one.text).verdict == "same")
            return [one for one in named if self._is_in_row(line, one, before=before)]

        for line in self.outcome.gone:
            was, now = fitting(line, self.now.before.items, before=True), fitting(line, self.page.items)
            left = [one for one in now if not self._is_recorded(one) and not self._edges[1].beyond(one)]
            if left and len(now) >= len(was):
                yield Finding(Kind.STAYS, "gone", line, left[0])
            elif len(now) < len(was):
                yield Finding(Kind.CAME, "gone", line)
            elif self.translations and not self.translations(line.text) and self.now.gone:
                yield Finding(Kind.UNKNOWN, "gone", line, reason=NO_ENTRY)
            else:
                yield Finding(Kind.HELD, "gone", line)

    def _is_recorded(self, item: Item) -> bool:
        return item in self.pairs.origins or item.node in self._uncompared[1]

    def _order(self) -> Iterator[Finding]:
        """A fault if the lines under `order` stand in another order, or a proof if the step put them in this one."""

        def in_order(items: Sequence[Item]) -> list[tuple[Line, Item]]:
            places = {one.key: one for one in reversed(items) if not one.icon}
            found = ((line, places.get(fold(self._as_shown(line.text)))) for line in self.outcome.order)
            return [(line, one) for line, one in found if one]

        def misplaced(shown: list[tuple[Line, Item]]) -> tuple[Line, Item] | None:
            ordered = sorted((one for _, one in shown), key=lambda one: (one.box.top, one.box.left))
            return next(
                ((line, other) for (line, one), other in zip(shown, ordered, strict=True) if one is not other), None
            )

        shown = in_order(self.page.items)
        if wrong := misplaced(shown):
            yield Finding(Kind.CHANGED, "order", *wrong)
        elif len(shown) > 1 and misplaced(in_order(self.now.before.items)):
            yield Finding(Kind.CAME, "order", shown[0][0])

    def _lists(self) -> Iterator[Finding]:
        """A finding on whether the regions under `lists` have rows, and others than before the step."""
        recorded = nodes_in(self.outcome.lists, self.was.after)
        rows = [one for one in self._expected if one.node in recorded]
        if any(one.node in self._listed for one in self.page.items):
            is_changed = self.now.has_changed(self._listed)
            reason = "the list has other rows" if is_changed else "the list has the same rows as before the step"
            yield Finding(Kind.CAME if is_changed else Kind.MISSING, recorded=next(iter(rows), None), reason=reason)
        elif rows and (beyond := self._edges[0].beyond(rows[0])):
            yield Finding(Kind.UNSEEN, recorded=rows[0], beyond=beyond)
        elif self.outcome.lists and not any(one in self.pairs.same for one in rows):
            yield Finding(Kind.MISSING, recorded=next(iter(rows), None), reason="the list has no rows")

    def _opened(self, package: str) -> Finding:
        """The finding on whether the app under `opens` came to the front."""
        was, now = self.now.before.package, self.page.package
        if now == package or (is_home(package) and is_home(now)):
            return Finding(Kind.HELD if was == now else Kind.CAME, reason=f"{now} is in front")
        if now not in ("", was) and is_home(now) == is_home(package):
            # Devices differ in their browser, camera and dialler.
            return Finding(Kind.DRIFT, reason=f"this device opens {now}, and not {package}")
        return Finding(Kind.MISSING, reason=f"{package} did not come to the front")

    # What came or went with no line for it

    def _toast(self) -> Iterator[Finding]:
        """A finding for each toast or snackbar that is not known to be one of the outcome's lines."""
        passed = [one for one, reading in self._passed if page_of(reading).is_message_bar(one)]
        if self.live.after.toast:
            passed.append(unplaced_item(self.live.after.toast))
        lines = (*self.outcome.briefly, *self.outcome.key, *self.outcome.shows)
        for one in (one for one in passed if not (one.control or self.allows(one.text))):
            verdicts = [(self.compare(line.text, one.text).verdict, line) for line in lines]
            if unknown := [line for verdict, line in verdicts[: len(self.outcome.briefly)] if verdict == "unknown"]:
                yield Finding(Kind.UNKNOWN, "briefly", unknown[0], one, reason=NO_ENTRY)
            elif all(verdict != "same" for verdict, _ in verdicts):
                yield Finding(Kind.NEW, seen=one, reason="a passing message", lasting=True)

    def _unasked(self) -> Iterator[Finding]:
        """A finding for each text that the step brought, and each switch that it turned, with no line for it."""
        answered = {other for one, other in self.pairs.replaced.items() if self._expected[one]}
        for one in self.page.items:
            twin = self.pairs.origins.get(one)
            if twin and one.checked is not None and self.now.same_page and one.node not in self._uncompared[1]:
                claim = self._expected[twin]
                is_turned = self.now.was(one, "checked") == twin.checked == (not one.checked)
                if is_turned and not (claim and claim.line.checked is not None):
                    yield Finding(Kind.NEW, seen=one, reason=f"{'not ' * (not one.checked)}checked", state="checked")
            if one in answered or (twin and self._expected[twin]) or self._is_excused(one):
                continue
            if self._is_from_another_page(one):
                yield Finding(Kind.DRIFT, seen=one, reason="which the recording has on another page")
            else:
                yield Finding(Kind.NEW, seen=one, recorded=self._originals.get(self.pairs.replacing.get(one) or one))
        # A text that stands in a line's place is still new, if that line raised no fault for it.
        for one, other in self.pairs.replaced.items():
            if (claim := self._expected[one]) and not self._is_excused(other):
                is_optional = claim.section == "listed" or self._is_optional(claim, one)
                if is_optional or not self._is_in_row(claim.line, other) or self._has_passed(claim.line):
                    yield Finding(Kind.NEW, seen=other)

    def _is_excused(self, one: Item) -> bool:
        """Whether a live text needs no line."""
        now, twin, old = self.now, self.pairs.origins.get(one), self.pairs.replacing.get(one)
        if one not in now.news or not any(map(str.isalnum, one.text)):
            return True
        # One more of a text that was there before is news only where the outcome counts that text.
        was_there = any(old.key == one.key and old.is_value == one.is_value for old in now.before.all_items)
        if was_there and not (now.same_page and one.key in self._counted):
            return True
        # A clock needs no line. Nor does a second button of one name: a step that touches it is refused as a tie.
        if (not one.control and _CLOCK.fullmatch(one.text)) or (one.control and not one.row and self._has_twin(one)):
            return True
        if one.icon and not (one.control and one in now.altered and old and not one.feed):
            return True
        if one.node in self._uncompared[1] or (one.feed and (one.node in self._listed or now.is_scrolled_in(one))):
            return True
        # A cell only repeats the texts inside it, and has no line. At the screen's edge it is all that shows of them.
        is_unlisted = twin is not None and (one.icon or twin.icon or twin.feed is not None)
        if twin and (is_unlisted or twin.key in self.was.before.keys or self._originals[twin] not in self.was.news):
            return True
        # What the recorded step left alone may be in another language, or at another time.
        if old and not self._expected[old] and self.compare(without_times(old.text), one.text).verdict != "different":
            return True
        return now.is_tick(one) or self.allows(one.text) or (not twin and self._edges[1].beyond(one) is not None)

    def _has_twin(self, one: Item) -> bool:
        """Whether the text is unpaired, and a control with the same text is paired."""
        return one not in self.pairs.origins and any(
            other.key == one.key and other.control for other in self.pairs.origins
        )

    @cached_property
    def _counted(self) -> set[str]:
        """The keys of the texts that have a line, so that one more of them is a new text."""
        return {one.key for one, claim in self._expected.items() if claim and claim.section != "may"}

    def _is_from_another_page(self, one: Item) -> bool:
        """Whether the live screen is much wider, and another page of the recording has this text.

        A tablet shows side by side what a phone shows in turn.
        """
        recorded, live = (screen.size[0] / screen.dp for screen in (self.recorded.after, self.live.after))
        if live < thresholds.OTHER_LAYOUT * recorded:
            return False
        pages = (page_of(screen) for screen in self.recorded.other_pages())
        return any(self.compare(other.text, one.text).verdict == "same" for page in pages for other in page.items)

    def _left(self) -> Iterator[Finding]:
        """A finding for each text that the live step took from its page, although it stayed in the recording."""
        now = self.now
        if not self.was.same_page or now.before.has_keyboard != now.after.has_keyboard:
            return
        displaced = (
            old for new, old in now.altered.items() if new in self.pairs.origins and old.key not in now.after.keys
        )
        gone = {one.key: one for one in (*now.gone, *displaced) if not one.icon}
        for one, original in self._originals.items():
            stayed = not (self._expected[one] or original in self.was.news or one.node in self._uncompared[0])
            if stayed and one.key in gone and one not in self.pairs.same and not self._edges[0].beyond(one):
                is_free = now.before.is_where_messages_pass(gone[one.key]) or self.allows(gone[one.key].text)
                if not (is_free or (one.feed and one.node in nodes_in(self.outcome.lists, self.was.after))):
                    yield Finding(Kind.LEFT, recorded=original, seen=gone[one.key])
