import json
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import pytest

from replay.cli.main import main
from replay.scenario.load import load_scenario

HEADER = "appId: com.example.notes\n---\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text("[tool.android-replay]\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def bring(project, capsys):
    """Write these files into .maestro, and import them. A list of commands gets a header."""

    def bring(files, *options, source=".maestro"):
        for name, text in files.items():
            path, text = Path(".maestro", name), dedent(text).lstrip("\n")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(HEADER + text if text.startswith("- ") else text, encoding="utf-8")
        capsys.readouterr()
        status = main(["import", "maestro", source, "--json", *options])
        printed = capsys.readouterr()
        summary = json.loads(printed.out)
        by_name = {file["source"].removeprefix(".maestro/"): file for file in summary["files"]}
        return SimpleNamespace(status=status, errors=printed.err, files=by_name, totals=summary["totals"])

    return bring


@pytest.fixture
def convert(bring):
    """One flow as a scenario, which must pass `replay check`."""

    def convert(text, *options):
        result = bring({"flow.yaml": text}, *options)
        assert (result.status, result.errors) == (0, "")
        assert main(["check"]) == 0
        result.file, result.scenario = result.files["flow.yaml"], load_scenario("scenarios/flow.yaml")
        result.text = Path("scenarios/flow.yaml").read_text(encoding="utf-8")
        return result

    return convert
