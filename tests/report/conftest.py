import pytest

from replay.report.folders import start_run
from replay.report.saving import RunWriter
from tests.report.events import settings_in


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return settings_in(tmp_path)


@pytest.fixture
def writer(settings):
    return RunWriter(start_run(settings), settings)
