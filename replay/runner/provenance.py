"""What a result says about the conditions of its run."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

from replay.base.traits import DeviceInfo
from replay.playback.cases import Case
from replay.scenario.privacy.fields import sounds_secret
from replay.scenario.privacy.masking import scrub_text
from replay.scenario.privacy.secrets import MASK, RunSecrets
from replay.scenario.settings import Privacy


def commit_of(folder: Path) -> str:
    """The hash of the commit that is checked out; empty outside a git checkout."""
    try:
        asked = subprocess.run(["git", "rev-parse", "--verify", "HEAD"], cwd=folder, capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return asked.stdout.decode().strip()


def shown_variables(variables: Mapping[str, str], secrets: RunSecrets, privacy: Privacy) -> dict[str, str]:
    """The variables with their secrets masked. `${env:NAME}` stays as it is written."""
    return {
        name: MASK if sounds_secret(name) else scrub_text(str(value), privacy, secrets)
        for name, value in variables.items()
    }


def conditions_of(case: Case, traits: DeviceInfo) -> dict[str, str]:
    """What may differ between two jobs that run the same test, in words that a report can tell them apart by."""
    return {
        "model": traits.model,
        "sdk": f"API {traits.sdk}",
        "screen": "{}x{}, {} dpi".format(*traits.size, traits.density),
        "locale": traits.locale,
        "theme": "dark" if traits.dark else "light",
        "font": f"font scale {traits.font_scale:g}",
        "app": case.settings.app or "",
        "strict": "strict" if case.settings.strict else "",
    }
