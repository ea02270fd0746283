"""A command that we offer does the same thing again when it is pasted into a shell."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from replay.cli.main import main
from replay.results.reader import read_run
from replay.runner.options import RunOptions
from replay.runner.rerun import Rerun

pytestmark = pytest.mark.skipif(os.name == "nt", reason="it pastes into a POSIX shell")

PASSES_UNLESS_TOLD = """\
app: com.example.shop
variables: {button: Continue as guest}
steps:
  - launch: clear
  - assert_visible: ${button}
"""


def paste(command, folder, **environment):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | environment | {"PATH": path}
    return subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True, timeout=120)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.android-replay]\n")
    (folder := tmp_path / "scenarios" / "my tests").mkdir(parents=True)
    (folder / "a.yaml").write_text(PASSES_UNLESS_TOLD)
    return folder


def test_every_option_comes_back_and_no_secret_is_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("CI_LOGIN", "open sesame")
    variables = [("name", "O'Neil $HOME"), ("db_password", "open sesame"), ("answer", "hidden")]
    options = RunOptions(var=variables, strict=True, timeout=2.5, pixels="never", reporter=["junit"], split=True)
    command = Rerun(options, tmp_path, tmp_path / "a.yaml").again("Pixel 8", lambda text: text.replace("hidden", ""))
    assert "sesame" not in command and "hidden" not in command
    echo = command.replace("replay run", "printf '%s\\n'")
    assert paste(echo, tmp_path).returncode != 0, "a secret that the shell does not have is not passed as empty"
    assert paste(echo, tmp_path, ANSWER="hidden").stdout.splitlines() == [
        *(str(tmp_path / "a.yaml"), "--device", "Pixel 8", "--var", "name=O'Neil $HOME", "--strict"),
        *("--pixels", "never", "--timeout", "2.5", "--var", "db_password=open sesame", "--var", "answer=hidden"),
    ]


@pytest.mark.parametrize("started_in", ["the project's folder", "a subfolder"])
def test_a_failure_fails_again_from_any_folder(folder, tmp_path, monkeypatch, capsys, started_in):
    here, there = (folder, tmp_path) if started_in == "a subfolder" else (tmp_path, folder)
    monkeypatch.chdir(here)
    options = ["--var", "button=Not there", "--var", "buton=x", "--timeout", "1", "--pixels", "never", "--json"]
    assert main(["run", "--device", "virtual:phone", *options]) == 1
    printed = capsys.readouterr()
    (result,) = json.loads(printed.out)["results"]
    assert 'nothing uses the variable "buton"; did you mean "button"?' in printed.err
    assert f"run it again: {result['rerun']}\n" in printed.err
    again = paste(result["rerun"], there)
    assert again.returncode == 1 and result["failure"]["reason"] in again.stdout


def test_a_failure_under_pytest_fails_again(folder, tmp_path):
    options = "--replay-var 'button=Not there' --replay-var buton=x --replay-timeout 1 --replay-pixels never"
    first = paste(f"pytest --replay-device virtual:phone {options}", folder)
    assert first.returncode == 1 and 'nothing uses the variable "buton"' in first.stdout
    (result,) = read_run(next(tmp_path.glob("replay-results/2*"))).results
    again = paste(result.rerun, tmp_path)
    assert again.returncode == 1 and result.failure.reason in again.stdout
