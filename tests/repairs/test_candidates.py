from replay.cli.main import main
from replay.scenario.load import load_scenario, parse_target
from replay.scenario.store import SnapshotStore
from tests.run.scripted import Control, label
from tests.runner.conftest import device, run, settings, write  # noqa: F401


def test_a_person_picks_one_of_several_matches(run, device, settings, monkeypatch, capsys):  # noqa: F811
    device.show(Control("Save", "draft"), device.leads_to("SAVE", label("Saved"), id="final"))
    assert run("- tap: {label: save} # which?").results[0].failure.kind == "Ambiguous"
    monkeypatch.chdir(settings.root)
    path = settings.scenarios / "test.yaml"
    written = path.read_text()
    main(["review", "--accept", "all"])
    assert path.read_text() == written, "accepting all would be a guess"
    assert main(["review", "--accept", "2"]) == 0
    assert load_scenario(path).steps[0].target == parse_target("{label: save, id: final}")
    assert "# which?" in path.read_text() and device.tapped == []


def test_a_person_may_accept_that_a_message_varies(run, device, settings, monkeypatch):  # noqa: F811
    def booking(driver):
        device.show(device.leads_to("Book", label("Thank you", "title"), label(f"Your driver is {driver}", "driver")))

    booking("Ana")
    before, path = device.read(pixels=False), settings.scenarios / "test.yaml"
    device.controls[0].on_tap()
    snapshot = SnapshotStore.of(settings, path).save("tap", before, device.read(pixels=False), [(500, 210)])
    booking("Bo")
    failure = run(f"- {{tap: Book, expect: {{appears: Thank you}}, snapshot: {snapshot}}}").results[0].failure
    assert (failure.expected, failure.seen) == ('"Your driver is Ana"', '"Your driver is Bo"')
    monkeypatch.chdir(settings.root)
    main(["review", "--accept", "all"])
    assert "varies" not in path.read_text()
    assert main(["review", "--accept", "1"]) == 0
    assert load_scenario(path).steps[0].expect.varies == (parse_target('{id: driver, text: "Your driver is {any}"}'),)
