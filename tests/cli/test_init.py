import tomllib

import pytest

from replay.cli.main import main


@pytest.mark.parametrize(
    "settings",
    ["# mine\n[tool.ruff]\nfix = true", "tool = {ruff = {fix = true}}  # mine\n", "tool.ruff.fix = true # mine\n"],
)
def test_files_that_exist_are_only_added_to_and_only_once(tmp_path, capsys, settings):
    (tmp_path / "pyproject.toml").write_text(settings)
    (tmp_path / ".gitignore").write_bytes(b"build\r\n*.pyc")
    assert main(["init", str(tmp_path)]) == 0
    saved = (tmp_path / "pyproject.toml").read_text()
    ours = {"scenarios": "scenarios", "snapshots": "snapshots"}
    assert tomllib.loads(saved) == {"tool": {"ruff": {"fix": True}, "android-replay": ours}} and "# mine" in saved
    assert (tmp_path / ".gitignore").read_bytes() == b"build\r\n*.pyc\r\n\r\n/replay-results/\r\n"
    files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    capsys.readouterr()
    assert main(["init", str(tmp_path)]) == 0
    assert {path: path.read_bytes() for path in files} == files
    assert capsys.readouterr().out.count("kept") == len(files)
