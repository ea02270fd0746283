"""A flow that uses each convertible command, from its import to catching a fault."""

import json
import re
import shutil
from pathlib import Path

from replay.cli.main import main
from replay.importer.blocks import CONVERTERS

SHOP = Path(__file__).with_name("shop")
# The first three ask a language model, and the virtual phone has no browser.
NOT_HERE = {"assertWithAI", "assertNoDefectsWithAI", "extractTextWithAI", "openBrowser"}


def test_the_flow_uses_each_command():
    text = "".join(path.read_text() for path in SHOP.rglob("*.yaml"))
    assert set(re.findall(r"^ *- (\w+)", text, re.MULTILINE)) == CONVERTERS.keys() - NOT_HERE


def test_it_passes_gains_evidence_and_then_catches_a_dead_button(bring, project, plug_in, capsys):
    def run(*options):
        capsys.readouterr()
        main(["run", "--json", *options])
        return json.loads(capsys.readouterr().out)["results"][0]

    shutil.copytree(SHOP, project / ".maestro")
    assert bring({}).totals["stubs"] == 0
    plug_in()
    assert run("--device", "virtual:phone", "--update", "--update-baselines")["failure"] is None
    text = (path := project / "scenarios" / "checkout.yaml").read_text()
    assert re.search(r"tap: \{label: Continue\}\n +expect: .*Payment.*\n +snapshot: ", text)
    path.write_text(text.replace("{label: Continue}\n", "{label: Continue}\n    timeout: 2\n"))
    result = run("--device", "virtual:phone+dead-button", "--pixels", "needed")
    (failed,) = [step for step in result["steps"] if step["failure"]]
    assert (failed["title"], failed["acted"], failed["failure"]["kind"]) == (
        "tap {label: Continue}",
        True,
        "Unverified",
    )
