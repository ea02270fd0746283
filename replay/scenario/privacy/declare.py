"""Adding a selector to the privacy settings in pyproject.toml, and taking one out."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, get_args

import tomlkit

from replay.evidence.selectors.target import Target
from replay.scenario.language.records import codec_for
from replay.scenario.settings import Privacy, Settings, load_settings
from replay.scenario.settings_edit import editing_settings, spelled

PrivacyList = Literal["mask", "secret_fields"]
LISTS: tuple[PrivacyList, ...] = get_args(PrivacyList)


def declare(settings: Settings, key: PrivacyList, target: Target) -> Privacy:
    """Add the selector to a list of the settings, and return the privacy settings as they now are."""
    if target not in getattr(_stored(settings), key):
        with _editing(settings, key) as selectors:
            keys = codec_for(Target).encode(target)
            selectors.append(keys if isinstance(keys, dict) else {"text": keys})
    return _stored(settings)


def retract(settings: Settings, key: PrivacyList, target: Target) -> Privacy:
    while target in (declared := getattr(_stored(settings), key)):
        with _editing(settings, key) as selectors:
            del selectors[declared.index(target)]
    return _stored(settings)


def swap(settings: Settings, old: Privacy, new: Privacy) -> Privacy:
    """Declare what only the new settings have, and retract what only the old ones have."""
    privacy = settings.privacy
    for key in LISTS:
        for target in (*getattr(old, key), *getattr(new, key)):
            if target not in getattr(old, key):
                privacy = declare(settings, key, target)
            elif target not in getattr(new, key):
                privacy = retract(settings, key, target)
    return privacy


def _stored(settings: Settings) -> Privacy:
    return load_settings(settings.root).privacy


@contextmanager
def _editing(settings: Settings, key: PrivacyList) -> Iterator[Any]:
    with editing_settings(settings.root / "pyproject.toml", "privacy") as privacy:
        name = spelled(key, privacy)
        if not isinstance(privacy.get(name), list):
            lone = [privacy[name]] if name in privacy else []
            privacy[name] = tomlkit.array()
            privacy[name].extend(lone)
        yield privacy[name]
