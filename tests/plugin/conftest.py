import pytest

OPENS = """\
app: com.example.shop
tags: [smoke]
steps:
  - launch: clear
  - tap: Continue as guest
    expect: {appears: {id: search}}
"""


@pytest.fixture
def pytester(pytester):
    """It would unload whatever a test imported, and numpy cannot be loaded twice."""
    pytester._sys_modules_snapshot.restore = lambda: None
    return pytester


@pytest.fixture
def project(pytester, monkeypatch):
    """A user's fresh repository, laid out by `replay init`, with one scenario. Run it with `runpytest_subprocess`."""
    from replay.cli.main import main

    assert main(["init"]) == 0
    (pytester.path / "scenarios" / "opens.yaml").write_text(OPENS)
    monkeypatch.setenv("COLUMNS", "200")
    return pytester
