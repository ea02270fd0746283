"""Who wrote each key of a step: the recorder, whose keys may drift, or a person, whose keys hold literally.

A snapshot keeps a digest of each key that the recorder wrote. A key with no digest there is a person's.
"""

import hashlib
from dataclasses import fields

from replay.evidence.effects.effect import Effect
from replay.evidence.selectors.target import Target, show

KEYS = tuple(field.name for field in fields(Target) if field.compare)


def _digest(*words: object) -> str:
    """A short hash. It holds no text of the screen, so redacting need not change it."""
    return hashlib.sha256(repr(words).encode()).hexdigest()[:8]


def key_digests(target: Target) -> dict[str, str]:
    values = {key: getattr(target, key) for key in KEYS}
    return {key: _digest(show(Target(**{key: value}))) for key, value in values.items() if value is not None}


def part_digest(key: str, part: object) -> str:
    """The digest of one entry of `expect`."""
    return _digest(key, show(part) if isinstance(part, Target) else part)


def part_digests(effect: Effect) -> frozenset[str]:
    parts = [("appears", target) for target in effect.appears] + [("vanishes", target) for target in effect.vanishes]
    others = (("app", effect.app), ("toast", effect.toast))
    named = frozenset(part_digest(key, part) for key, part in (*parts, *others) if part)
    return named if effect else frozenset([part_digest("expect", "nothing")])
