"""What a result says about the conditions of its run."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from replay.run.cases import Case
from replay.scenario.privacy.fields import sounds_secret
from replay.scenario.privacy.secrets import MASK


def commit_of(folder: Path) -> str:
    """Empty outside a git checkout."""
    try:
        asked = subprocess.run(["git", "rev-parse", "--verify", "HEAD"], cwd=folder, capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return asked.stdout.decode().strip()


def shown_variables(case: Case, scrub: Callable[[str], str]) -> dict[str, str]:
    """As the test began with them. `${env:NAME}` stays as it is written."""
    given = {**case.settings.variables, **case.scenario.variables, **case.variables}
    return {name: MASK if sounds_secret(name) else scrub(str(value)) for name, value in given.items()}
