"""The parts of `expect` that a person wrote. They hold literally, whatever the outcome says."""

from collections.abc import Iterator
from dataclasses import replace

from replay.base.text import quoted
from replay.evidence.absence import unready
from replay.evidence.effects.effect import Effect, Transition
from replay.evidence.effects.findings import Finding, Kind
from replay.evidence.effects.messages import has_shown
from replay.evidence.effects.outcome import Line, Outcome
from replay.evidence.masks import has_mask
from replay.evidence.page import page_of
from replay.evidence.selectors.authorship import part_digest
from replay.evidence.selectors.css import require_answer
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Regex, Target, show, show_text
from replay.evidence.visible import fits_message, visible
from replay.screen import Node, Screen


def written_parts(effect: Effect, derived: frozenset[str] | None = None) -> Effect:
    """The effect with only the parts that a person wrote. `derived` has the digests of the recorder's."""
    if derived is None:
        derived = effect.recording.derived if effect.recording and effect.outcome is not None else frozenset()
    return replace(
        effect,
        appears=tuple(part for part in effect.appears if part_digest("appears", part) not in derived),
        vanishes=tuple(part for part in effect.vanishes if part_digest("vanishes", part) not in derived),
        app=None if part_digest("app", effect.app) in derived else effect.app,
        toast=None if part_digest("toast", effect.toast) in derived else effect.toast,
    )


def as_widened(outcome: Outcome, written: Effect) -> Outcome:
    """The outcome, widened to allow the texts that a person wrote under `appears`, `toast` and `varies`."""
    patterns = (part for part in written.appears if any(map(_is_pattern, (part.text, part.desc))))
    toast = [Target(text=written.toast)] if written.toast else []
    plain = (Line(text=text) for part in written.appears if isinstance(text := part.text or part.desc, str))
    return replace(outcome, any=(*outcome.any, *written.varies, *patterns, *toast), may=(*outcome.may, *plain))


def claims(effect: Effect) -> str:
    """What the effect's parts expect, in words."""
    said = [f"{show(target)} appears" for target in effect.appears]
    said += [f"{show(target)} vanishes" for target in effect.vanishes]
    said += [f"{effect.app} comes to the front"] * bool(effect.app)
    said += [f"a toast says {show_text(effect.toast)}"] if effect.toast else []
    return "; ".join(said + ["the picture changes at the touch"] * effect.pixels)


def judge_written(effect: Effect, live: Transition) -> Iterator[Finding]:
    """A finding for each part, with the part as its reason."""
    for target in effect.appears:
        yield Finding(_appears(target, live), reason=claims(Effect(appears=(target,))))
    for target in effect.vanishes:
        was, now = (_fitting(target, screen) for screen in (live.before, live.after))
        claim = claims(Effect(vanishes=(target,)))
        if not now:
            require_answer(target, live.after)
        if why := not now and unready(live.after):
            yield Finding(Kind.MISSING, reason=f"{claim}, but nothing is absent from a page that is not ready: {why}")
        else:
            yield Finding(Kind.MISSING if now else Kind.CAME if was else Kind.HELD, reason=claim)
    if effect.app:
        earlier, later = (page_of(screen).package == effect.app for screen in (live.before, live.after))
        yield Finding(
            (Kind.HELD if earlier else Kind.CAME) if later else Kind.MISSING, reason=claims(Effect(app=effect.app))
        )
    if effect.toast:
        seen, claim = live.after.toast, claims(Effect(toast=effect.toast))
        holds = bool(seen) and fits_message(Target(text=effect.toast), seen)
        other = f", but it says {quoted(seen)}" if seen and not holds else ""
        yield Finding(Kind.CAME if holds else Kind.MISSING, reason=claim + other)
    if effect.pixels:
        from replay.evidence.effects.picture import is_redrawn_as_recorded

        is_redrawn = is_redrawn_as_recorded(effect.recording, live)
        yield Finding(Kind.CAME if is_redrawn else Kind.MISSING, reason=claims(Effect(pixels=True)))


def _appears(target: Target, live: Transition) -> Kind:
    if has_shown(target, live):
        return Kind.CAME
    if not visible(target, live.after):
        return Kind.MISSING
    return Kind.CAME if len(_fitting(target, live.after)) > len(_fitting(target, live.before)) else Kind.HELD


def _fitting(target: Target, screen: Screen) -> list[Node]:
    hidden = page_of(screen).behind_drawer
    return [node for node in find_all(target, screen) if node not in hidden]


def _is_pattern(text: object) -> bool:
    return isinstance(text, Regex) or (isinstance(text, str) and has_mask(text))
