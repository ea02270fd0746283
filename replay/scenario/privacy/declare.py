"""Adding a selector to the privacy settings in pyproject.toml."""

from typing import Literal

import tomlkit

from replay.evidence.target import Target
from replay.scenario.language.records import codec_for
from replay.scenario.settings import Settings
from replay.scenario.settings_edit import editing_settings, spelled

PrivacyList = Literal["mask", "secret_fields"]


def declare(settings: Settings, key: PrivacyList, target: Target) -> None:
    if target in getattr(settings.privacy, key):
        return
    with editing_settings(settings.root / "pyproject.toml", "privacy") as privacy:
        name = spelled(key, privacy)
        if not isinstance(privacy.get(name), list):
            lone = [privacy[name]] if name in privacy else []
            privacy[name] = tomlkit.array()
            privacy[name].extend(lone)
        keys = codec_for(Target).encode(target)
        privacy[name].append(keys if isinstance(keys, dict) else {"text": keys})
