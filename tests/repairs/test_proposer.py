from replay.cli.main import main
from replay.scenario.load import load_scenario, parse_target
from tests.playback.scripted import Control, label
from tests.runner.conftest import (
    device,  # noqa: F401
    run,  # noqa: F401
    settings,  # noqa: F401
    write,  # noqa: F401
)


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
