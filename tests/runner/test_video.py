import json

import pytest

from replay.cli.main import main
from replay.results.reader import read_run
from tests.browser import (
    browser,  # noqa: F401
    page,  # noqa: F401
)
from tests.playback.scripted import label

FAILS = "- launch\n- assert_visible: Not there\n  timeout: 0\n"


@pytest.fixture
def film(tmp_path, monkeypatch, plug_in):
    """Run scenarios on a virtual phone. Returns the saved run, and each scenario's video."""
    monkeypatch.chdir(tmp_path)
    plug_in()

    def film(scenarios, *options, privacy=""):
        (tmp_path / "pyproject.toml").write_text(f"[tool.android-replay]\npixels = 'never'\nprivacy = {{{privacy}}}\n")
        (tmp_path / "scenarios").mkdir(exist_ok=True)
        for name, steps in scenarios.items():
            (tmp_path / "scenarios" / f"{name}.yaml").write_text(f"app: com.example.shop\nsteps:\n{steps}")
        main(["run", "--device", "virtual:phone", *options])
        (folder,) = tmp_path.glob("replay-results/2*")
        return folder, {saved.result.name: saved.video for saved in read_run(folder).tries}

    return film


def test_a_failed_test_has_a_video_in_the_report_and_in_allure(film, tmp_path, request):
    folder, videos = film({"bad": FAILS, "good": "- launch\n"}, "--video", "failed", "--reporter", "allure=out")
    (clip,) = folder.glob("screens/*.mp4")
    assert videos == {"bad": {"clips": [clip.name], "why_none": ""}, "good": None}
    results = [json.loads(path.read_text()) for path in tmp_path.glob("out/*-result.json")]
    attached = [one for result in results for one in result.get("attachments", ()) if one["type"] == "video/mp4"]
    assert [(tmp_path / "out" / one["source"]).read_bytes() for one in attached] == [clip.read_bytes()]
    assert main(["report", "--merge", str(folder), "--no-open"]) == 0
    (merged,) = set(tmp_path.glob("replay-results/2*")) - {folder}
    assert (merged / "screens" / clip.name).read_bytes() == clip.read_bytes()
    tab = request.getfixturevalue("page")
    tab.goto((merged / "report.html").as_uri())
    tab.click(".problem h3 a")
    tab.get_by_role("tab", name="Video").click()
    loaded = "v => v.videoWidth || new Promise(done => (v.onloadedmetadata = v.onerror = () => done(v.videoWidth)))"
    assert tab.locator("video").evaluate(loaded) > 0


@pytest.mark.parametrize(
    ("step", "privacy", "why"),
    [
        ("set_clipboard: ${env:TOKEN}", "", "The test used a secret"),
        ("stop", "mask = [{id = 'avatar'}]", "The settings hide parts"),
        ("set_clipboard: ${env:TOKEN}", "unmasked_video = true, keep = 'crops'", ""),
    ],
)
def test_what_would_be_masked_is_filmed_only_if_the_settings_allow_it(film, monkeypatch, step, privacy, why):
    monkeypatch.setenv("TOKEN", "hunter2-token")
    folder, videos = film({"one": f"- launch\n- {step}\n"}, "--video", "always", privacy=privacy)
    assert videos["one"]["why_none"].startswith(why)
    assert len(list(folder.glob("screens/*.mp4"))) == (0 if why else 1)


def test_a_device_that_cannot_film_keeps_its_verdict(run, device):
    device.show(label("Tea"))
    (saved,) = read_run(run("- assert_visible: Tea", video="always").folder).tries
    assert saved.result.status == "passed" and "could not start" in saved.video["why_none"]
