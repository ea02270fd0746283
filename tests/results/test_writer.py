import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from replay.base.errors import BadFile, Place, UsageError
from replay.evidence.search.locate import locate
from replay.evidence.selectors.target import Target
from replay.playback.events import LateSecrets, ScenarioFinished
from replay.results.folders import KEPT_RUNS, find_run, saved_runs, start_run
from replay.results.reader import read_run
from replay.results.records import results_json
from replay.results.screens import load_screen, save_screen
from replay.results.writer import RunWriter
from replay.scenario.privacy.masking import LEFT_OUT_COLOUR
from replay.scenario.settings import Privacy
from replay.screen import Rect, Window
from tests.results.events import conflict, play
from tests.results.samples import screen_of


def actual_screen(folder):
    name = read_run(folder).tries[0].evidence[-1]["views"]["actual"]["screen"]
    return load_screen(folder / "screens" / f"{name}.xml")


def test_results_come_back_on_another_machine(writer, settings, tmp_path):
    result = play(writer, settings, "drift", "failed", earlier_failures=(conflict(),))
    moved = shutil.move(writer.folder, tmp_path / "from-ci")
    path = Path("scenarios/checkout.yaml")
    steps = tuple(replace(step, place=Place(path, step.place.line, 3)) for step in result.steps)
    assert read_run(moved).results == [replace(result, path=path, steps=steps)]
    assert not any(str(tmp_path).encode() in file.read_bytes() for file in moved.rglob("*.*"))


def test_a_failure_can_be_located_again_offline_and_holds_no_secret(writer, settings):
    play(writer, settings, "failed")
    assert locate(Target(text="Back"), actual_screen(writer.folder)).box == (40, 500, 360, 560)
    assert not any(b"hunter2" in file.read_bytes() for file in writer.folder.rglob("*.*"))
    assert ['button "Pay now" #pay', 'button "Pay" #pay'] in read_run(writer.folder).tries[0].evidence[0]["changes"][
        "before"
    ]


def test_a_saved_screen_keeps_what_only_the_device_knew(tmp_path):
    window = Window("Chat head", "other.app", Rect(0, 0, 90, 90), "overlay", (Rect(0, 0, 40, 40),))
    screen = screen_of(windows=(window,), keyboard=Rect(0, 500, 400, 800), package="shop", density=420)
    loaded = load_screen(tmp_path / "screens" / f"{save_screen(tmp_path, screen)}.xml")
    assert (loaded.windows, loaded.keyboard, loaded.package, loaded.density) == (
        (window,),
        screen.keyboard,
        "shop",
        420,
    )
    assert loaded.pixels.image.tobytes() == screen.pixels.image.tobytes()


@pytest.mark.parametrize("keep_screens", [False, True])
def test_a_pass_stores_a_small_picture_and_whole_screens_only_when_asked(settings, keep_screens):
    writer = RunWriter(start_run(settings), replace(settings, keep_screens=keep_screens))
    play(writer, settings, "passed", "unchecked")
    assert len(list(writer.folder.rglob("*.png"))) == (2 if keep_screens else 0)
    assert len(list(writer.folder.rglob("*.webp"))) == (0 if keep_screens else 1)


def test_a_small_picture_goes_if_it_showed_what_became_a_secret(writer, settings):
    late = LateSecrets(lambda text: text.replace("481516", "••••"), lambda screen: screen)
    tell = lambda event: writer(replace(event, late=late) if isinstance(event, ScenarioFinished) else event)  # noqa: E731
    for text in ("Code 481516", "Pay"):
        play(tell, settings, "passed", text=text)
    assert ["glance" in saved.evidence[0] for saved in read_run(writer.folder).tries] == [False, True]
    assert len(list(writer.folder.rglob("*.webp"))) == 1


def test_keep_none_and_keep_crops(settings):
    folders = {}
    for keep in ("none", "crops"):
        private = replace(settings, privacy=Privacy(keep=keep))
        folders[keep] = start_run(private)
        play(RunWriter(folders[keep], private), private, "passed", "failed")
        assert list(folders[keep].rglob("*.webp")) == []
    assert list(folders["none"].rglob("*.png")) == []
    image = actual_screen(folders["crops"]).pixels.image
    assert image.getpixel((200, 530)) == LEFT_OUT_COLOUR != image.getpixel((200, 330))


def test_threads_and_processes_share_one_run(writer, settings):
    script = (
        "import sys; from pathlib import Path; from replay.results.writer import RunWriter;"
        "from tests.results.events import play, settings_in; settings = settings_in(Path(sys.argv[1]));"
        "[play(RunWriter(Path(sys.argv[2]), settings), settings, 'failed', device=f'p{n}') for n in range(4)]"
    )
    other = subprocess.Popen(
        [sys.executable, "-c", script, settings.root, writer.folder], cwd=Path(__file__).parents[2]
    )
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: play(writer, settings, "passed", "failed", device=f"t{number}"), range(4)))
    assert other.wait() == 0
    steps = {result.device: len(result.steps) for result in read_run(writer.folder).results}
    assert steps == {f"p{n}": 1 for n in range(4)} | {f"t{n}": 2 for n in range(4)}


def test_a_killed_run_keeps_its_finished_steps(writer, settings):
    play(writer, settings, "passed", "passed", "passed", finish=False)
    (log,) = writer.folder.glob("tries/*")
    log.write_bytes(log.read_bytes()[:-20])
    (saved,) = read_run(writer.folder).tries
    assert (saved.result.status, len(saved.result.steps), saved.cut_short) == ("interrupted", 2, True)


def test_a_folder_that_cannot_be_written_costs_the_screens_and_not_the_verdict(writer, settings):
    (writer.folder / "screens").write_text("in the way")
    warnings = []
    play(RunWriter(writer.folder, settings, warn=warnings.append), settings, "drift", "failed")
    assert "cannot be written" in warnings[0]
    assert read_run(writer.folder).results[0].status == "failed"


def test_damage_and_newer_formats_are_named(writer, settings):
    play(writer, settings, "passed")
    next(writer.folder.glob("tries/*")).write_text("[1]\n")
    with pytest.raises(BadFile, match=r"jsonl: is damaged"):
        read_run(writer.folder)
    manifest = writer.folder / "run.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "format": 2}))
    with pytest.raises(BadFile, match="format 2 is newer"):
        read_run(writer.folder)


def test_only_our_own_finished_runs_are_deleted(settings):
    unfinished = start_run(settings)
    foreign = [settings.results / "20200101-000000-abcd", settings.results / "mine"]
    foreign[0].mkdir()
    shutil.copytree(unfinished, foreign[1])
    runs = []
    for _ in range(KEPT_RUNS + 3):
        runs.append(start_run(settings))
        (runs[-1] / "report.html").touch()
    assert saved_runs(settings.results) == [unfinished, *runs[-KEPT_RUNS:]]
    assert all(folder.is_dir() for folder in foreign)


def test_finding_a_run(settings):
    with pytest.raises(UsageError, match="no saved run"):
        find_run(settings, None)
    first, latest = start_run(settings), start_run(settings)
    assert find_run(settings, None) == find_run(settings, str(settings.results)) == latest
    assert find_run(settings, first.name) == find_run(settings, str(first / "report.html")) == first
    with pytest.raises(UsageError, match="not a saved run"):
        find_run(settings, "nowhere")


def test_the_json_of_a_run(writer, settings):
    results = [play(writer, settings, "failed", superseded=True), play(writer, settings, "drift")]
    document = json.loads(results_json(results, settings.root, writer.folder))
    assert (document["format"], document["passed"]) == (1, True)
    assert document["run"] == f"replay-results/{writer.folder.name}"
    (result,) = document["results"]
    assert (result["verdict"], result["path"]) == ("drift", "scenarios/checkout.yaml")
    assert json.loads(results_json([], settings.root))["passed"] is False
