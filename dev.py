"""Set up a virtual environment in .venv, and run the demo, the tests or the linters in it.

python dev.py demo | test | lint [arguments]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
# Each task: the extras that it needs, and its commands. Arguments go to the first command.
TASKS = {
    "demo": ("", [["replay", "demo"]]),
    # Most of a test's time is spent waiting for a simulated phone, so two cores keep six workers busy.
    "test": ("[dev]", [["pytest", "-n", "6", "--dist", "worksteal"]]),
    "lint": ("[dev]", [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]]),
}


def set_up(extras: str) -> None:
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print("Installing android-replay and its dependencies into .venv ...", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    run(["python", "-m", "pip", "install", "--quiet", "--editable", f".{extras}"])
    stamp.write_text(wanted)


def run(command: list[str]) -> None:
    if status := subprocess.call([str(PROGRAMS / command[0]), *command[1:]], cwd=ROOT):
        sys.exit(status)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before anything has checked the version)
        sys.exit("android-replay needs Python 3.11 or newer.")
    if not arguments or arguments[0] not in TASKS:
        sys.exit(__doc__)
    extras, (first, *others) = TASKS[arguments[0]]
    set_up(extras)
    for command in (first + arguments[1:], *others):
        run(command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
