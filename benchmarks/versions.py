"""Run the tests that reach `replay/base/compat.py` against the lowest and the newest versions that we allow."""

import os
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import distributions
from pathlib import Path

from packaging.requirements import Requirement

REPOSITORY = Path(__file__).parents[1]
LIBRARIES = ("pytest", "pytest-xdist", "allure-pytest", "adbutils")


def main() -> int:
    declared = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    allowed = [one for one in map(Requirement, declared) if one.name in LIBRARIES]
    lowest = [f"{one.name}=={bound.version}" for one in allowed for bound in one.specifier if bound.operator == ">="]
    failures = 0
    for wanted in (lowest, list(map(str, allowed))):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", folder, *wanted], check=True)
            print(
                *(f"{one.name} {one.version}" for one in distributions(path=[folder]) if one.name in LIBRARIES),
                sep=", ",
            )
            command = [sys.executable, "-m", "pytest", "-q", *(sys.argv[1:] or ["tests/plugin"])]
            failures += subprocess.run(command, cwd=REPOSITORY, env={**os.environ, "PYTHONPATH": folder}).returncode
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
