import pytest

from replay.results.folders import start_run
from replay.results.writer import RunWriter
from tests.results.events import settings_in


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return settings_in(tmp_path)


@pytest.fixture
def writer(settings):
    return RunWriter(start_run(settings), settings)
