"""Shards on several machines, their one report, and the history of their steps."""

import errno
import json
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

from replay.base.errors import BadFile
from replay.base.files import write_whole
from replay.cli.main import main
from replay.results.folders import drafting_run, start_run
from replay.results.shards import DURATIONS, durations_json, plan_shard
from replay.scenario.settings import load_settings
from tests.playback.scripted import ScriptedDevice, label


@pytest.fixture
def suite(tmp_path, monkeypatch):
    """`suite(3)` writes three scenarios. The phone that it returns shows what each looks for."""
    phone = ScriptedDevice(label("Tea"))
    monkeypatch.setattr("replay.device.pool.back_end_for", lambda name: lambda _: phone)
    monkeypatch.chdir(tmp_path)
    Path("scenarios").mkdir()
    Path("pyproject.toml").write_text('[tool.android-replay]\ndevices = ["a"]\npixels = "never"\ntimeout = 0.05\n')

    def write(count):
        for number in range(count):
            Path(f"scenarios/{number}.yaml").write_text("steps: [assert_visible: Tea]")
        return phone

    return write


def run_shard(shard):
    """As on another machine, whose results are then downloaded."""
    status = main(["run", "--shard", shard])
    shutil.copytree("replay-results", f"downloads/{shard[0]}", dirs_exist_ok=True)
    shutil.rmtree("replay-results")
    return status


def merge(*options):
    status = main(["report", "--merge", "downloads", "--no-open", "--reporter", "json=all.json", *options])
    return status, json.loads(Path("all.json").read_text())


def test_four_shards_of_200_scenarios_merge_into_one_report_with_each_test_once(suite):
    suite(200)
    Path("scenarios/7.yaml").write_text("steps: [assert_visible: Coffee]")
    assert sorted(run_shard(f"{number}/4") for number in range(1, 5)) == [0, 0, 0, 1]
    status, merged = merge("--reporter", "durations")
    assert sorted(result["name"] for result in merged["results"]) == sorted(map(str, range(200)))
    assert (status, merged["passed"]) == (0, False)
    assert list(Path(merged["run"], "screens").glob("*.xml")) and Path(merged["run"], "report.html").exists()
    assert len(json.loads(Path(DURATIONS).read_text())["seconds"]) == 199


def test_a_shard_that_passes_when_run_again_is_flaky(suite):
    phone = suite(2)
    phone.show(label("Coffee"))
    run_shard("1/3")
    phone.show(label("Tea"))
    assert [run_shard(f"{number}/3") for number in (1, 2, 3)] == [0, 0, 0]
    status, merged = merge()
    assert (status, merged["passed"]) == (0, True)
    assert [result["verdict"] for result in merged["results"]] == ["flaky", "passed"]


def run_job(name, *options):
    main(["run", *options])
    shutil.move("replay-results", f"downloads/{name}")


def on_two_kinds(phone, other, shards=("1/2", "2/2")):
    """The first job fails every test, and the later ones pass. `other` sets them apart."""
    phone.show(label("Coffee"))
    for shard in shards:
        run_job(f"old-{shard[0]}", "--shard", shard)
    phone.show(label("Tea"))
    options = other(phone) or []
    for shard in ("1/2", "2/2"):
        run_job(f"new-{shard[0]}", "--shard", shard, *options)


OTHER_JOBS = {
    "name": lambda phone: setattr(phone, "name", "tablet"),
    "release": lambda phone: setattr(phone, "traits", replace(phone.traits, sdk=30)),
    "variable": lambda phone: ["--var", "shop=berlin"],
    "build": lambda phone: ["--app", "com.example.notes"],
}


@pytest.mark.parametrize("other", OTHER_JOBS)
def test_a_job_that_differs_in_any_way_does_not_replace_another(suite, other):
    on_two_kinds(suite(2), OTHER_JOBS[other])
    _, merged = merge("--reporter", "junit=junit.xml")
    assert sorted(result["verdict"] for result in merged["results"]) == ["failed", "failed", "passed", "passed"]
    assert len({(result["name"], result["device"]) for result in merged["results"]}) == 4
    assert Path("junit.xml").read_text().count("<failure") == 2


def test_a_shard_that_one_kind_of_job_lacks_is_missing(suite, capsys):
    on_two_kinds(suite(2), OTHER_JOBS["release"], shards=["1/2"])
    assert merge()[0] == 1 and "shard 2/2" in capsys.readouterr().err


def test_shards_may_each_have_a_device_of_their_own(suite):
    phone = suite(2)
    run_shard("1/2")
    phone.name, phone.traits = "other", replace(phone.traits, model="Other")
    run_shard("2/2")
    assert merge()[1]["passed"]


def test_an_earlier_merge_is_held_whole_and_once(suite):
    phone = suite(1)
    phone.show(label("Coffee"))
    run_job("a")
    merge()
    shutil.move("replay-results", "downloads/merged")
    assert len(merge()[1]["results"]) == 1
    shutil.rmtree("downloads/a"), shutil.rmtree("replay-results")
    phone.name = "other"
    run_job("b")
    assert len(merge()[1]["results"]) == 2


@pytest.mark.parametrize("told", ["different commits", "one plan"])
def test_shards_of_different_sources_are_refused(suite, capsys, monkeypatch, told):
    suite(2)
    for number in (1, 2):
        monkeypatch.setattr("replay.runner.runner.commit_of", lambda _, n=number: str(n) * ("commits" in told))
        run_shard(f"{number}/2")
        Path("scenarios/0.yaml").write_text("steps: [assert_visible: Milk]")
    assert main(["report", "--merge", "downloads", "--no-open"]) == 2 and told in capsys.readouterr().err


@pytest.mark.parametrize(
    ("lost", "told"), [("downloads/2/*/run.json", "shard 2/2"), ("downloads/2/*/tries/*", "1.yaml")]
)
def test_what_a_shard_did_not_deliver_fails_the_merged_run(suite, capsys, lost, told):
    suite(2)
    run_shard("1/2"), run_shard("2/2")
    next(Path().glob(lost)).unlink()
    status, merged = merge()
    assert (status, merged["passed"]) == (1, False) and told in capsys.readouterr().err
    assert merged["summary"] == ("1 shard missing, 1 passed" if "shard" in told else "1 failed, 1 passed")


@pytest.mark.parametrize(
    ("writing", "error"),
    [
        ("shutil.copyfile", OSError(errno.ENOSPC, "full")),
        ("replay.results.writer._append", BadFile("the disk is full")),
    ],
)
def test_a_merge_that_is_cut_short_leaves_no_run_that_could_look_green(suite, monkeypatch, writing, error):
    suite(2), run_shard("1/2")
    monkeypatch.setattr(writing, Mock(side_effect=error))
    assert main(["report", "--merge", "downloads", "--no-open"]) == 2
    assert not list(Path("replay-results").glob("2*"))


KILLED_MERGE = """
import os, shutil
from replay.cli.main import main
shutil.copyfile = lambda *_: os._exit(9)
main(["report", "--merge", "downloads", "--no-open"])
"""


@pytest.mark.parametrize("following", [merge, lambda: main(["run"])], ids=["merge", "run"])
def test_what_a_killed_merge_left_is_cleared_by_the_next_merge_or_run(suite, following):
    suite(1)
    run_shard("1/1")
    assert subprocess.run([sys.executable, "-c", KILLED_MERGE]).returncode == 9
    [left] = Path("replay-results").glob("2*")
    (theirs := Path("replay-results/20200101-000000-abcd/notes")).mkdir(parents=True)
    following()
    assert not left.exists() and theirs.exists()


def test_a_merge_that_is_under_way_is_left_alone(suite):
    settings = load_settings(Path.cwd())
    with drafting_run(settings) as draft:
        write_whole(draft / "result", b"")
        start_run(settings)
    assert sorted(file.name for file in draft.iterdir()) == ["result", "run.json"]


def test_shards_of_different_plans_are_refused(suite, capsys):
    suite(2), run_shard("1/2"), suite(3), run_shard("2/2")
    assert main(["report", "--merge", "downloads", "--no-open"]) == 2
    assert "one plan" in capsys.readouterr().err


@pytest.mark.parametrize("shard", ["0/4", "5/4", "1", "a/b", "1/1000"])
def test_a_shard_that_cannot_be_is_refused(shard, capsys):
    with pytest.raises(SystemExit):
        main(["run", "--shard", shard])
    assert "is not a shard" in capsys.readouterr().err


def test_shards_are_balanced_by_past_durations(tmp_path):
    seconds = {"long": 60, "a": 20, "b": 20, "c": 20}
    (tmp_path / DURATIONS).write_text(durations_json(seconds))
    assert [plan_shard(seconds, number, 2, tmp_path).tests for number in (1, 2)] == [["long"], ["a", "b", "c"]]


def test_the_history_tells_a_flaky_step_from_a_broken_one(suite, capsys):
    phone = suite(1)
    Path("scenarios/broken.yaml").write_text("steps: [assert_visible: Juice]")
    for shown in ("Tea", "Coffee", "Tea"):
        phone.show(label(shown))
        main(["run"])
    main(["report", "--merge", "replay-results", "--no-open"])
    capsys.readouterr()
    assert main(["report", "--history"]) == 0
    flaky, slow = capsys.readouterr().out.split("Slowest")
    assert "failed 1 of 3  scenarios/0.yaml" in flaky and "Juice" not in flaky and "0.yaml" in slow


def test_the_commands_of_the_documented_workflow_work(suite):
    suite(6)
    page = (Path(__file__).parents[2] / "docs" / "ci.md").read_text(encoding="utf-8")
    test, *reports = re.findall(r"replay (?:run|report) .*", page.partition("jobs:")[2].partition("```")[0])
    for number in "1234":
        assert main(shlex.split(test.replace("${{ matrix.shard }}", number))[1:]) == 0
        shutil.move("replay-results", f"downloads/shard-{number}")
    assert [main(shlex.split(line)[1:]) for line in reports] == [0, 0]
    assert Path("junit.xml").read_text().count("<testcase") == 6
    assert Path("report.html").exists() and Path(DURATIONS).exists()
