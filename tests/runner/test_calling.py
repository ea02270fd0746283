"""A scenario's function takes steps of its own, under both front ends."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import replay
from replay.cli.main import main

HELPERS = """\
from replay import NotFound


def fill_cart(android, product):
    try:
        android.tap("Not there", timeout=0)
    except NotFound:
        android.open_link(f"shop://product/{product}")
    android.set_clipboard(android.generate("number", length=3))
    android.dark_mode("on")
    return {"code": android.read_clipboard(), "dark": android.traits.dark}
"""
SCENARIO = """\
app: com.example.shop
steps:
  - {call: helpers.py, function: fill_cart, arguments: {product: teapot}, into: made}
  - assert_true: {numbers: {made.code: {at_least: 100, below: 1000}}, variables: {made.dark: true}}
  - assert_visible: Teapot
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text("[tool.android-replay]\npixels = 'never'\n")
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios" / "helpers.py").write_text(HELPERS)
    (tmp_path / "scenarios" / "cart.yaml").write_text(SCENARIO)
    monkeypatch.chdir(tmp_path)


def test_its_steps_are_reported_inside_the_call(project, plug_in, capsys):
    plug_in()
    assert main(["run", "--device", "virtual:phone", "--json"]) == 0
    steps = json.loads(capsys.readouterr().out)["results"][0]["steps"]
    assert [step["number"] for step in steps] == ["1.1", "1.2", "1.3", "1.4", "1.5", "1.6", "1", "2", "3"]


def test_under_pytest(project):
    command = [sys.executable, "-m", "pytest", "scenarios", "--replay-device=virtual:phone"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "1 passed" in done.stdout, done.stdout


def test_under_connect(project, plug_in):
    with replay.connect(plug_in().address) as android:
        android.play(Path("scenarios/cart.yaml").absolute())
        assert android.traits.dark
