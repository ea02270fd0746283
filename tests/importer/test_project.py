import ast
from pathlib import Path

import pytest

from replay.cli.main import main
from replay.scenario.load import load_scenario


def test_tests_and_sub_flows_go_where_a_run_expects_them(bring):
    result = bring(
        {
            "config.yaml": "flows: ['flows/**', '!flows/old/*']\nexecutionOrder: {flowsOrder: [a]}\n",
            "flows/_buy.yaml": "- launchApp\n- runFlow: ../parts/login.yml\n- addMedia: [../cat.png]\n",
            "flows/old/gone.yaml": "- launchApp\n",
            "parts/login.yml": "- tapOn: Sign in\n",
            "data.yaml": "users: [a]\n",
            "site.yaml": "url: https://example.com\n---\n- launchApp\n",
            "cat.png": "",
        }
    )
    assert {name: file["scenario"] for name, file in result.files.items()} == {
        "config.yaml": None,
        "data.yaml": None,
        "site.yaml": None,
        "flows/_buy.yaml": "scenarios/buy.yaml",
        "flows/old/gone.yaml": "scenarios/flows/old/gone.yaml",
        "parts/login.yml": "scenarios/flows/parts/login.yaml",
    }
    assert all(result.files[name]["notes"] for name in ("config.yaml", "data.yaml", "site.yaml", "flows/old/gone.yaml"))
    assert load_scenario("scenarios/buy.yaml").steps[2].files == (Path("../.maestro/cat.png"),)
    assert (result.status, main(["check"])) == (0, 0)


def test_one_flow_brings_its_sub_flows_and_their_own_env_wins(bring):
    files = {
        "a/buy.yaml": "- runFlow: {file: ../login.yaml, env: {USER: ada, PIN: '1'}}\n",
        "login.yaml": "appId: a.b\nenv: {USER: guest}\n---\n- inputText: ${USER}${PIN}\n",
        "other.yaml": "- back\n",
    }
    result = bring(files, source=".maestro/a/buy.yaml")
    assert {name: file["test"] for name, file in result.files.items()} == {"a/buy.yaml": True, "login.yaml": False}
    assert load_scenario("scenarios/a/buy.yaml").steps[0].arguments == {"USER": "guest", "PIN": "1"}


def test_a_cycle_is_named_and_nothing_of_it_is_written(bring, project):
    result = bring({"a.yaml": "- runFlow: b.yaml\n", "b.yaml": "- retry: {file: a.yaml}\n"})
    assert result.status == 2 and "cycle: a.yaml -> b.yaml -> a.yaml" in result.errors
    assert not (project / "scenarios").exists()


def test_a_chain_past_the_limit_is_refused(bring):
    files = {f"f{number:03}.yaml": f"- runFlow: f{number + 1:03}.yaml\n" for number in range(25)}
    result = bring(files | {"f025.yaml": "- back\n"})
    assert "deeper than the limit of 20" in result.errors and result.files["f000.yaml"]["status"] == "failed"
    assert result.files["f020.yaml"]["status"] == "converted"


@pytest.mark.parametrize("command", ["runFlow: {}", "runScript: {}", "addMedia: [{}]"])
@pytest.mark.parametrize("how", ["relative", "absolute", "link"])
def test_a_path_that_leaves_the_workspace_is_refused(bring, project, command, how):
    outside = project / "outside.yaml"
    outside.write_text("appId: a.b\n---\n- inputText: private words\n")
    (project / ".maestro").mkdir()
    (project / ".maestro" / "link").symlink_to(outside)
    path = {"relative": "../outside.yaml", "absolute": outside, "link": "link"}[how]
    result = bring({"a.yaml": f"- {command.format(path)}\n"})
    assert result.status == 2 and "is outside the workspace" in result.errors
    assert not (project / "scenarios").exists()
    assert bring({}, "--workspace", ".").status == 0


def test_nothing_is_overwritten(bring, project):
    files = {"a.yaml": "- runFlow: b.yaml\n- runScript: seed.js\n", "b.yaml": "- back\n", "seed.js": "seed()"}
    assert bring(files).status == 0
    assert {file["status"] for file in bring({}).files.values()} == {"unchanged"}
    for name in ("a.yaml", "flows/b.yaml", "python/seed_stubs.py"):
        path = project / "scenarios" / name
        imported = path.read_text()
        path.write_text("mine")
        result = bring({})
        assert result.status == 2 and f"{name}: exists, and is not overwritten" in result.errors
        assert path.read_text() == "mine" and result.files["a.yaml"]["status"] == "failed"
        path.write_text(imported)
    assert bring({}, "--into", "scenarios/again").files["a.yaml"]["scenario"] == "scenarios/again/a.yaml"


def test_a_script_is_one_stub_for_all_its_callers_and_its_text_stays_a_comment(bring, project):
    script = 'var a = """\rraise SystemExit\x0c\u2028import os\n\\'
    result = bring({"a.yaml": "- runScript: class.js\n", "b.yaml": "- runScript: class.js\n", "class.js": script})
    text = (project / "scenarios" / "python" / "class_stubs.py").read_text(encoding="utf-8")
    _, function = ast.parse(text).body
    assert result.totals["stubs"] == 1 and len(function.body) == 1 and "# import os" in text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_flow_as_windows_saves_it_gives_the_same_scenario(bring, project, encoding):
    text = "appId: a.b\n---\n# é\n- tapOn: Café\n"
    bring({"a.yaml": text})
    (project / ".maestro" / "a.yaml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert bring({}).files["a.yaml"]["status"] == "unchanged"


def test_a_real_suite(bring, shared, capsys):
    result = bring({}, source=str(shared / "maestro" / "duckduckgo"))
    assert result.status == 0 and result.totals["tests"] + result.totals["sub_flows"] >= 160
    assert result.totals["converted"] >= 0.97 * result.totals["commands"]
    assert main(["check"]) == 0
