"""Applying masks to recordings that exist. Each snapshot is replaced in one step, so an interruption loses nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from replay.base import limits
from replay.scenario.privacy.fields import shows_hint
from replay.scenario.privacy.masking import mask_screen, masked_areas, scrub_text
from replay.scenario.privacy.personal import PersonalText, personal_texts
from replay.scenario.privacy.secrets import MASK, Secrets
from replay.scenario.settings import Privacy
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.textfile import TextFile
from replay.screen import Node, Rect, Screen
from replay.screen.hierarchy import write_hierarchy

# Stored pictures are reduced and lossy, so the edge of an old mask is blurred and its colour not quite even.
_BLURRED_EDGE = 8
_UNEVENNESS = 24


@dataclass(frozen=True)
class Redaction:
    privacy: Privacy
    secrets: Secrets

    def apply(self, store: SnapshotStore) -> list[str]:
        """Mask the store's snapshots, and return those that changed. They keep their names, so no scenario changes."""
        return SnapshotStore(store.folder, self.privacy.keep).rewrite(self.masked, self.scrub)

    def pending(self, store: SnapshotStore) -> list[str]:
        """The snapshots that `apply` would change."""
        return [
            reference
            for reference in store.references()
            if store.exceeds(reference, self.privacy.keep)
            or any(self.masked(screen) is not screen for screen in screens_of(store, reference))
            or ((path := store.outcome_path(reference)).exists() and self.lines_left(path))
        ]

    def masked(self, screen: Screen) -> Screen:
        """The masked screen, or the same object if nothing is left to hide: each encoding costs a picture quality."""
        new = mask_screen(screen, replace(self.privacy, keep="screens"), self.secrets)
        if any(_shows_something(screen, box) for box in masked_areas(screen, self.privacy, self.secrets)):
            return new
        return screen if _words(new) == _words(screen) else new.with_pixels(screen.pixels)

    def personal_left(self, store: SnapshotStore) -> list[PersonalText]:
        privacy = replace(self.privacy, keep="none")
        screens = (screen for reference in store.references() for screen in screens_of(store, reference))
        masked = (mask_screen(screen, privacy, self.secrets) for screen in screens)
        return list(dict.fromkeys(found for screen in masked for found in personal_texts(screen)))

    def hides(self, text: str) -> bool:
        return self.scrub(text) != text

    def scrub(self, text: str) -> str:
        return scrub_text(text, self.privacy, self.secrets)

    def lines_left(self, scenario: Path) -> list[int]:
        """The lines of a scenario that hold masked text. Its steps need that text, so only a person can change them."""
        lines = TextFile.read(scenario, limits.SCENARIO_BYTES).text.splitlines()
        return [
            number
            for number, line in enumerate(lines, 1)
            if not line.lstrip().startswith("snapshot:") and self.hides(line)
        ]


def masked_counterparts(masked: Screen, screen: Screen) -> list[str]:
    """The texts of a new reading of a screen that stand where a stored one is masked."""

    def by_kind(of: Screen) -> dict[object, list[Node]]:
        kinds: dict[object, list[Node]] = {}
        for node in of.nodes:
            kinds.setdefault((node.resource_id, node.class_name), []).append(node)
        return kinds

    clear = {text for node in masked.nodes for text in (node.text, node.desc)}
    new, texts = by_kind(screen), []
    for kind, nodes in by_kind(masked).items():
        for name in ("text", "desc"):
            if any(MASK in getattr(node, name) for node in nodes):
                texts += [getattr(node, name) for node in new.get(kind, []) if not shows_hint(node)]
    # Of the rows of a list, those that the stored screen shows in clear are not private.
    return [text for text in texts if text not in clear]


def screens_of(store: SnapshotStore, reference: str) -> Iterator[Screen]:
    snapshot = store.load(reference)
    yield from filter(None, (snapshot.before, snapshot.after))


def _words(screen: Screen) -> tuple[object, ...]:
    return write_hierarchy(screen.roots, screen.rotation), screen.toast, tuple(screen.windows)


def _shows_something(screen: Screen, area: Rect) -> bool:
    box = area.clip(screen.bounds)
    if screen.pixels is None or box.empty:
        return False
    left, top, right, bottom = box.grow(-min(_BLURRED_EDGE, (min(box.width, box.height) - 1) // 3))
    inner = screen.pixels.rgb[top:bottom, left:right]
    return bool((inner.max(axis=(0, 1)) - inner.min(axis=(0, 1)) > _UNEVENNESS).any())
