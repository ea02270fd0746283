import shutil
from pathlib import Path

import pytest

from replay.cli.main import main

ROOT = Path(__file__).parents[3]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "pyproject.toml").write_text("[tool.android-replay]\n")
    shutil.copytree(ROOT / "snapshots" / "checkout", tmp_path / "snapshots" / "checkout")
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(ROOT / "scenarios" / "checkout.yaml", tmp_path / "scenarios"))


def test_each_offered_assertion_closes_its_gap(checkout, capsys):
    lines = checkout.read_text().splitlines()
    cart = lines.index("  - tap: {id: open_cart}")
    lines[cart + 1] = "    expect: nothing"
    for gaps_left in (True, False):
        checkout.write_text("\n".join(lines))
        assert main(["check", "--sensitivity"]) == 0
        said = capsys.readouterr().out.splitlines()
        own = [at for at, line in enumerate(said) if f":{cart + 1}:" in line]
        assert any("nothing happens" in said[at] for at in own) == gaps_left
        lines[cart + 3 : cart + 3] = ["  " + said[at + 1].partition("add after it:")[2].strip() for at in own]
