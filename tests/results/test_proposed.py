"""Which change the report offers at a step."""

import json
import re
from dataclasses import replace

from replay.results.page import write_report
from tests.playback.scripted import Control
from tests.record.notes import Notes, start
from tests.runner.conftest import (
    device,  # noqa: F401
    run,  # noqa: F401
    settings,  # noqa: F401
    write,  # noqa: F401
)


def offers(folder):
    """For each try, the options and the new lines of the changes at its steps."""
    data = json.loads(re.search(r'application/json">(.*?)</script>', write_report(folder).read_text("utf-8"))[1])
    numbers = [[str(one) for step in saved["steps"] for one in step.get("proposed", ())] for saved in data["tries"]]
    changes = data["changes"]
    return [[(changes[one]["lines"][0][1], changes[one]["options"]) for one in found] for found in numbers]


def test_each_language_is_offered_its_own_change_and_only_for_itself(run, device, settings):  # noqa: F811
    steps = start(settings, "Open notes").recorder.path.read_text().partition("steps:\n")[2]
    phone, ids = Notes(), {"en": "show", "id": "buka"}
    device.read, device.perform = phone.read, phone.perform
    device.configure = lambda wanted, _: setattr(device, "traits", replace(device.traits, locale=wanted.language))

    def named():
        phone.controls[1].id = phone.controls[1].text = ids[device.traits.locale]

    phone.on_read = lambda: phone.controls[1].id == "open" and named()
    runner = run(f"matrix: [language: en, language: id]\nsteps:\n{steps}")
    assert [result.failure.kind for result in runner.results] == ["NotFound"] * 2
    english, indonesian = offers(runner.folder)
    assert [line for line, _ in english + indonesian] == ["tap: {id: show, text: show}", "tap: {id: buka, text: buka}"]
    assert english[0][1] != indonesian[0][1] and indonesian[0][1].endswith("--override language")


def test_a_tie_is_offered_its_candidates(run, device):  # noqa: F811
    device.show(Control("Pay", "card"), Control("Pay", "cash"))
    (found,) = offers(run("- tap: Pay").folder)
    assert sorted(options for _, options in found) == ["--accept 1", "--accept 2"]
