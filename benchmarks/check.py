"""The CPU time of `replay check` on a large suite: first with an empty cache, then again, then after ten edits.

    python benchmarks/check.py [SCENARIOS]

Each scenario is the checkout with snapshots of its own and a comment of its own, so none stands in for another.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
A_FOLDER = 50


def check(project: Path, title: str) -> None:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began, environment = spent(), {**os.environ, "REPLAY_STATE_DIR": str(project / "state")}
    command = [sys.executable, "-m", "replay", "check"]
    said = subprocess.run(command, cwd=project, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    print(f"{title:16}{spent() - began:6.1f} s of CPU  {said.strip()}", flush=True)


def main(project: Path, count: int) -> None:
    (project / "pyproject.toml").write_text("[tool.android-replay]\n")
    text = (ROOT / "scenarios" / "checkout.yaml").read_text(encoding="utf-8")
    paths = [Path(f"area{number // A_FOLDER}", f"flow{number}") for number in range(count)]

    def write(path: Path, comment: str) -> None:
        (project / "scenarios" / path).parent.mkdir(parents=True, exist_ok=True)
        (project / "scenarios" / path).with_suffix(".yaml").write_text(f"{text}# {path} {comment}\n", encoding="utf-8")

    for path in paths:
        write(path, "")
        shutil.copytree(ROOT / "snapshots" / "checkout", project / "snapshots" / path)
    check(project, "empty cache")
    check(project, "again")
    for path in paths[:10]:
        write(path, "edited")
    check(project, "ten edited")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 1500)
