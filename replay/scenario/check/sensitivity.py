"""Which recorded steps would still pass if the app did the wrong thing. It needs no device."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile

from replay.base.errors import BadFile, Place, Refusal, UsageError
from replay.base.text import quoted
from replay.evidence.effects.change import change_between
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.readings import changed
from replay.evidence.effects.verify import findings_of, verdict_of
from replay.evidence.masks import SERIAL, unmasked_part, without_times
from replay.evidence.page import Item, page_of
from replay.evidence.rows import row_texts
from replay.evidence.selectors.css import css_in
from replay.evidence.selectors.naming import selector_for
from replay.evidence.selectors.select import find_all, text_fits
from replay.evidence.selectors.target import Target
from replay.evidence.text import numbers, words
from replay.evidence.visible import literal, visible
from replay.scenario import steps
from replay.scenario.model import Scenario
from replay.scenario.prepare import attach_snapshot
from replay.scenario.settings import Settings
from replay.scenario.snapshots.migration import SELF_CHECKING
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.variables import escape, fill
from replay.screen import Node, Rect, Screen
from replay.translations.cldr import money_spans

ERROR = "Something went wrong"
_OTHER_MESSAGE = "Quite another message"


@dataclass(frozen=True)
class Mutant:
    fault: str
    """What went wrong, for people."""
    after: Screen
    telling: Target | None
    """What the recorded screen shows and this one does not, or the other way round if `unwanted`."""
    unwanted: bool = False


def mutants_of(step: Transition) -> Iterator[Mutant]:
    """Wrong screens that the step might have led to. Changed ones have no pixels, as a new text is not drawn."""
    change, after = change_between(step.before, step.after), step.after.with_pixels(None)
    news = [
        one for one in change.news if not (one.icon or change.is_scrolled_in(one)) and any(map(str.isalnum, one.text))
    ]
    named = (one for one in news if not _varies(one))
    yield Mutant("nothing happens", step.before, next((_naming(one, after) for one in named), None))
    messages = [one for one in news if not (one.control or one.feed) and words(unmasked_part(without_times(one.text)))]
    if message := max(messages, key=lambda one: one.box.height, default=None):
        fault = f"the message {quoted(message.text, 40)} changes"
        yield Mutant(fault, _saying(after, message, _OTHER_MESSAGE), _naming(message, after))
    yield Mutant("an error appears", _with_error(after), Target(text=ERROR), unwanted=True)
    for one in news:
        if money_spans(one.text) or (one in change.altered and numbers(one.text) and not _varies(one)):
            other = re.sub(r"\d", lambda digit: str(int(digit[0]) % 9 + 1), one.text, count=1)
            yield Mutant(
                f"the amount in {quoted(one.text, 40)} changes", _saying(after, one, other), _naming(one, after)
            )


def _varies(one: Item) -> bool:
    return without_times(one.text) != one.text or SERIAL.search(one.text) is not None


def _naming(one: Item, screen: Screen) -> Target:
    if _varies(one):
        return selector_for(one.node, screen)
    rows = [text for text in row_texts(one.node, screen) if words(text)] if one.feed else []
    targets = (Target(text=one.text, row=row) for row in rows if len(find_all(Target(text=row), screen)) == 1)
    return next(targets, Target(text=one.text))


def _saying(screen: Screen, one: Item, text: str) -> Screen:
    copy = _copied(screen)
    node = copy.nodes[one.node.order]
    node.text, node.desc = (text, "") if node.text else ("", node.desc.replace(one.text, text))
    return copy


def _with_error(screen: Screen) -> Screen:
    """The screen with an error message over the topmost window of the app, as a snackbar shows one."""
    copy = _copied(screen)
    own = [root for root in copy.roots if root.package == page_of(screen).package] or list(copy.roots)
    for root in sorted(own, key=lambda root: root.bounds.area)[:1]:
        box = Rect(*root.bounds)._replace(top=root.bounds.bottom - root.bounds.height // 8)
        root.children.append(Node(box, "android.widget.TextView", root.package, text=ERROR, parent=root))
    return replace(copy)


def _copied(screen: Screen) -> Screen:
    copies = {node: replace(node) for node in screen.nodes}
    for node, copy in copies.items():
        copy.parent = copies[node.parent] if node.parent else None
        copy.children = [copies[child] for child in node.children]
    return replace(screen, roots=[copies[root] for root in screen.roots])


@dataclass(frozen=True)
class Miss:
    """A wrong outcome that its step would let through."""

    place: Place
    step: steps.ActionStep
    fault: str
    assertion: steps.Step | None
    """To add after the step, if any can tell the two outcomes apart."""


@dataclass
class Sensitivity:
    steps: int = 0
    outcomes: int = 0
    misses: list[Miss] = field(default_factory=list)
    untried: list[tuple[Place, str]] = field(default_factory=list)


def try_scenario(scenario: Scenario, settings: Settings, found: Sensitivity) -> None:
    store, listed = SnapshotStore.of(settings, scenario.path), list(steps.walk(scenario.all_steps))
    variables = {**scenario.variables, **next(iter(scenario.data), {})}
    for index, written in enumerate(listed):
        if not (isinstance(written, steps.ActionStep) and written.snapshot and written.place):
            continue
        snapshot = store.load(written.snapshot)
        if snapshot.transition is None or (isinstance(written, SELF_CHECKING) and not written.expect):
            continue
        assertions = takewhile(lambda step: isinstance(step, steps.Assertion | steps.WaitFor), listed[index + 1 :])
        try:
            step = attach_snapshot(fill(written, variables), store, written, variables)
            checks = [fill(one, variables) for one in assertions if not (one.optional or one.when)]
        except (BadFile, UsageError):
            found.untried.append((written.place, "it needs a variable that only a run has"))
            continue
        if not _passes(step, snapshot.transition, snapshot.transition.after):
            found.untried.append((written.place, "its `expect` does not hold on its own snapshot"))
            continue
        found.steps += 1
        found.misses += _misses(step, checks, snapshot.transition, found)


def _misses(
    step: steps.ActionStep, checks: Sequence[steps.Step], recorded: Transition, found: Sensitivity
) -> Iterator[Miss]:
    assert step.place
    told = set()
    for mutant in mutants_of(recorded):
        found.outcomes += 1
        # A changed text is not drawn, so pixels would give it away for the wrong reason.
        after = mutant.after if step.expect and step.expect.pixels else mutant.after.with_pixels(None)
        if step.expect and step.expect.pixels and after.pixels is None:
            after = after.with_pixels(recorded.after.pixels)
        kind = mutant.fault.partition('"')[0]
        noticed = any(_holds(check, recorded.after) and not _holds(check, after) for check in checks)
        if kind not in told and not noticed and _passes(step, recorded, after):
            told.add(kind)
            yield Miss(step.place, step, mutant.fault, _assertion(mutant))


def _passes(step: steps.ActionStep, recorded: Transition, after: Screen) -> bool:
    if step.expect is None and not step.effect.outcome:
        return changed(recorded.before, after, recorded.point)
    with suppress(Refusal):
        live = replace(recorded, after=after)
        verdict_of(findings_of(step.effect, live), live, needs_proof=bool(step.expect or step.effect.outcome))
        return True
    return False


def _holds(check: steps.Step, screen: Screen) -> bool:
    """Whether the assertion holds on the screen. True for one that the tree alone cannot judge."""
    target = check.targets.get("target")
    if isinstance(check, steps.AssertToast):
        return text_fits(check.text, screen.toast)
    if target is None or target.image or target.ocr or any(css_in(target)):
        return True
    shown = visible(literal(target), screen.with_pixels(None))
    if isinstance(check, steps.AssertNotVisible) or (isinstance(check, steps.WaitFor) and check.gone):
        return not shown
    if isinstance(check, steps.AssertCount):
        return len(shown) == check.equals
    if isinstance(check, steps.AssertText):
        return any(match.node and text_fits(check.equals, match.node.text or match.node.desc) for match in shown)
    return bool(shown)


def _assertion(mutant: Mutant) -> steps.Step | None:
    if mutant.telling is None:
        return None
    return escape((steps.AssertNotVisible if mutant.unwanted else steps.AssertVisible)(target=mutant.telling))
