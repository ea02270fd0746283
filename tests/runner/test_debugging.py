"""What a failure in CI leaves for the person who has no phone at hand."""

import pytest

from replay.cli.main import main
from replay.results.summary import failure_text
from tests.playback.scripted import Control, label


@pytest.mark.parametrize(
    ("selector", "named"), [("Woolen Blanket", "Wool Blanket"), ("{id: blankets}", "blanket"), ("Teapot", None)]
)
def test_a_near_miss_is_named_and_not_touched(run, device, selector, named):
    device.show(Control("Wool Blanket", "blanket"), Control("Desk Lamp"))
    (result,) = run(f"- tap: {selector}").results
    told = failure_text(result)
    assert f'did you mean "{named}"?' in told if named else "did you mean" not in told
    assert (result.failure.kind, device.tapped) == ("NotFound", [])


def test_a_step_with_a_variable_is_tried_again_on_the_saved_screen(run, device, settings, monkeypatch, capsys):
    device.show(label("Shop"), Control("Wool Blanket"))
    failed = run("variables: {product: Mug}\nsteps:\n- tap: ${product}", var=[("product", "Desk Lamp")])
    (tree,) = failed.folder.glob("screens/*.xml")
    monkeypatch.chdir(settings.root)
    inspect = ["inspect", str(tree), "--step", "scenarios/test.yaml:5"]
    assert main(inspect) == 1 and "Desk Lamp" in "".join(capsys.readouterr())
    assert main([*inspect, "--var", "product=Wool Blanket"]) == 0
