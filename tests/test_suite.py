"""The shop's own suite in scenarios/, as a QA lead would run it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[1]


@pytest.mark.benchmark
def test_the_suite_passes_on_a_phone_and_a_tablet_side_by_side(tmp_path):
    for folder in ("scenarios", "snapshots"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)
    (tmp_path / "pyproject.toml").write_text("[tool.android-replay]\ntimeout = 30\n")
    devices = ["--replay-device=virtual:phone", "--replay-device=virtual:tablet"]
    command = [sys.executable, "-m", "pytest", "scenarios", "-n2", *devices, "--alluredir=out"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    assert len(list(tmp_path.glob("out/*-result.json"))) == 28
