import io
import json
import math
import shutil
import threading
from pathlib import Path

import pytest
from PIL import Image

from replay.audit import checks
from replay.cli.main import main
from replay.results.reader import read_run
from replay.runner.options import RunOptions
from replay.runner.runner import Runner
from replay.runner.threads import run_cases
from replay.screen.pixels import Pixels
from tests.browser import (
    browser,  # noqa: F401
    page,  # noqa: F401
)
from tests.playback.scripted import SIZE, Control, field, label
from tests.runner.conftest import ScriptedPool

STEPS = "- assert_visible: Tea\n- assert_visible: Tea"
GATE = '[tool.android-replay]\nknown_findings = "known.yaml"\n'


def elements(runner):
    return [finding.element for result in runner.results for finding in result.audit.findings]


def test_an_audit_reads_nothing_more_and_changes_no_verdict(run, device):
    device.show(label("Tea"), label("Hello %s"))
    plain, readings = run(STEPS), device.readings
    audited = run(STEPS, audit=True)
    assert device.readings == 2 * readings
    assert (plain.results[0].audit, audited.exit_status, elements(audited)) == (None, 0, ['"Hello %s"'])
    assert read_run(audited.folder).results[0].audit == audited.results[0].audit


def test_a_screen_is_examined_once_and_no_step_waits_for_it(run, device, monkeypatch):
    last_step, waited = threading.Event(), []
    device.show(label("Tea"), Control("Next", on_tap=last_step.set))
    monkeypatch.setitem(checks.CHECKS, "placeholder", lambda view: waited.append(last_step.wait(30)) or ())
    run(f"{STEPS}\n- tap: Next", audit=True, repeat=2)
    assert waited == [True]


def test_another_apps_screen_is_left_alone(run, device):
    device.show(label("Tea"), label("Hello %s"))
    device.package = "com.example.browser"
    assert run(STEPS, audit=True).results[0].audit.screens == 0


def test_a_list_of_known_findings_fails_only_new_ones(run, device, settings):
    (settings.root / "pyproject.toml").write_text(GATE)
    device.show(label("Tea"), label("Hello %s"))
    first = run(STEPS)
    assert (first.exit_status, first.results[0].failure.category) == (1, "audit")
    shutil.copy(first.folder / "known-findings.yaml", settings.root / "known.yaml")
    assert run(STEPS).exit_status == run("- assert_accessible: [placeholder]").exit_status == 0
    device.controls.append(label("%d left"))
    message = run(STEPS).results[0].failure.message
    assert 'lacks 1 finding\n  placeholder: "%d left"' in message and "Hello" not in message


@pytest.mark.parametrize(("setting", "status"), [("", 0), (GATE, 1)])
def test_a_check_that_breaks_is_told_and_passes_no_gate(run, device, settings, monkeypatch, capsys, setting, status):
    (settings.root / "pyproject.toml").write_text(setting)
    device.show(label("Tea"))
    monkeypatch.setitem(checks.CHECKS, "overlap", lambda view: 1 / 0)
    assert run(STEPS, audit=True).exit_status == status
    assert "a screen was not audited: ZeroDivisionError" in capsys.readouterr().err


def test_the_assertion_fails_on_the_screen_at_hand_and_owns_up_to_what_it_could_not_check(run, device):
    device.show(label("Tea"), Control("", "share", "ImageButton"))
    [candidate] = run("- assert_accessible").results[0].failure.candidates
    assert candidate.summary.startswith("no-label: button share")
    device.show(label("Tea"), Control("Share"))
    [step] = run("- assert_accessible").results[0].steps
    assert (step.status, step.effect) == ("unchecked", "low-contrast needs a screenshot")


@pytest.mark.parametrize("keep", ["screens", "crops", "none"])
def test_no_finding_or_crop_holds_a_late_secret_or_a_masked_text(device, settings, write, keep):
    code, ink = "Zq7xKp2mWv", (255, 0, 255)
    privacy = f'[tool.android-replay.privacy]\nkeep = "{keep}"\nmask = [{{id = "owner"}}]\n'
    (settings.root / "pyproject.toml").write_text(privacy)
    private = label(f"{code} %s"), label("Jane Roe %s", "owner"), label(code, "code")
    device.show(label("Tea %d"), *private, field("pin", password=True))
    read = device.read

    def with_ink(*, pixels):
        screen, image = read(pixels=pixels), Image.new("RGB", SIZE, "white")
        for node in (node for node in screen.nodes if code in node.text or "Jane" in node.text):
            image.paste(ink, node.bounds.grow(-30))
        return screen.with_pixels(Pixels.of(image))

    device.read = with_ink
    scenario = write("- screenshot: first\n- read: {id: code}\n  into: code\n- type: ${code}\n  into: {id: pin}")
    with Runner(
        RunOptions(audit=True, timeout=0.2, reporter=[f"allure={settings.root}/allure"]), settings.root
    ) as runner:
        runner.pool = ScriptedPool(device)
        run_cases(runner, runner.cases(scenario), ["scripted"])
    runner.finish(told := io.StringIO())
    findings = runner.results[0].audit.findings
    assert findings[0].element == '"Tea %d"' and bool(findings[0].crop) == (keep != "none")
    for path in filter(Path.is_file, (*runner.folder.rglob("*"), *settings.root.glob("allure/*"))):
        if path.suffix in (".png", ".webp"):
            colours = Image.open(path).convert("RGB").getcolors(1 << 24)
            assert all(math.dist(colour, ink) > 60 for _, colour in colours), path
        else:
            assert not any(text in path.read_text() + told.getvalue() for text in (code, "Jane Roe")), path


def test_a_matrix_of_phones_from_the_command_to_the_page(tmp_path, monkeypatch, capsys, page):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    Path("opens.yaml").write_text("app: com.example.shop\nsteps:\n  - launch: clear\n  - screenshot: start\n")
    faults = "+untranslated+raw-key+fixed-colour"
    devices = [word for name in ("phone", "dark", "translated") for word in ("-d", f"virtual:{name}{faults}")]
    assert main(["run", "opens.yaml", "--audit", "--json", "--reporter", "allure", *devices]) == 0
    printed = json.loads(capsys.readouterr().out)
    where = {
        f"{one['kind']}: {one['element']}": [phone["device"][8:].partition("+")[0] for phone in one["phones"]]
        for one in printed["findings"]
    }
    assert where == {
        'untranslated: "Password" in id': ["translated"],
        'raw-key: "good_things_for_every_day"': ["translated"],
        "low-contrast: field login_email": ["phone", "translated"],
        "low-contrast: field scroll/password": ["phone", "translated"],
        "low-contrast: text scroll/tagline": ["dark"],
    }
    tests = [json.loads(path.read_text()) for path in Path("allure-results").glob("*-result.json")]
    steps = [step for test in tests for step in test["steps"] if step["name"].startswith("Finding: ")]
    assert {test["status"] for test in tests} == {"passed"} and len(steps) == 7
    assert all(Path("allure-results", step["attachments"][0]["source"]).exists() for step in steps)

    page.goto((tmp_path / printed["run"] / "report.html").as_uri())
    hint = page.locator(".finding", has_text="login_email")
    assert page.locator(".finding").count() == 5 and "Not found on virtual:dark" in hint.inner_text()
    assert hint.locator("img").evaluate_all("all => all.map((image) => image.naturalWidth > 0)") == [True, True]
    page.click("text=2 language")
    assert page.locator(".finding .badge").all_inner_texts() == ["untranslated", "raw-key"]


def test_inspect_audits_a_live_screen_with_the_apps_strings(plug_in, capsys):
    phone = plug_in("translated+untranslated")
    phone.launch()
    assert main(["inspect", "--audit", "--device", phone.address]) == 0
    printed = capsys.readouterr().out
    assert '"Password" in id at [' in printed and "Not checked: cut-off needs a recording" in printed
