"""Record an Android flow once, and replay it on other devices."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from replay.api.android import Android
    from replay.api.connect import connect
    from replay.base.errors import Ambiguous, Conflict, NotFound, Refusal, Unverified
    from replay.evidence.effects.describe import describe_effect
    from replay.evidence.effects.verify import verify
    from replay.evidence.search.locate import locate
    from replay.evidence.selectors.describe import describe
    from replay.evidence.selectors.target import Regex, Target
    from replay.reporters import Reporter
    from replay.screen import Screen

__all__ = [
    "Ambiguous",
    "Android",
    "Conflict",
    "NotFound",
    "Refusal",
    "Regex",
    "Reporter",
    "Screen",
    "Target",
    "Unverified",
    "connect",
    "describe",
    "describe_effect",
    "locate",
    "verify",
]

# Exports are lazy so that `replay --help` and an idle pytest plugin load no image or device library.
_HOMES = {
    "Ambiguous": "replay.base.errors",
    "Android": "replay.api.android",
    "Conflict": "replay.base.errors",
    "NotFound": "replay.base.errors",
    "Refusal": "replay.base.errors",
    "Regex": "replay.evidence.selectors.target",
    "Reporter": "replay.reporters",
    "Screen": "replay.screen",
    "Target": "replay.evidence.selectors.target",
    "Unverified": "replay.base.errors",
    "connect": "replay.api.connect",
    "describe": "replay.evidence.selectors.describe",
    "describe_effect": "replay.evidence.effects.describe",
    "locate": "replay.evidence.search.locate",
    "verify": "replay.evidence.effects.verify",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'replay' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(__all__)
