import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """The working folder becomes a project that holds a copy of scenarios/checkout.yaml."""
    (tmp_path / "scenarios").mkdir()
    shutil.copy(REPOSITORY / "scenarios" / "checkout.yaml", tmp_path / "scenarios")
    shutil.copytree(REPOSITORY / "snapshots" / "checkout", tmp_path / "snapshots" / "checkout")
    monkeypatch.chdir(tmp_path)
    return Path("scenarios", "checkout.yaml")
