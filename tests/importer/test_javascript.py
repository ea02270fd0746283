"""Each expression is imported and then run. The expected values are what JavaScript and Maestro's rule give."""

import json
from dataclasses import replace

import pytest

from replay.device import actions
from replay.playback.player import Player
from replay.scenario.settings import load_settings
from tests.playback.scripted import Control, ScriptedDevice, field, label

START = """\
appId: com.example.notes
env: {NAME: Ada, NO: "false", COUNT: "10", EMPTY: ""}
---
- evalScript: "${output.n = 2; output.on = false; output.user = {tags: ['a', 'b']}}"
- setClipboard: https://example.com/a?b
"""


@pytest.fixture
def device():
    return ScriptedDevice(label("Stone Mug"), label("$14.00"), field("note", focused=True))


@pytest.fixture
def play(convert, project, device):
    def play(*commands):
        result = convert(START + "".join(f"- {json.dumps(command)}\n" for command in commands))
        settings = replace(load_settings(project), pixels="never", timeout=5)
        assert result.file["stubs"] == []
        return Player(device, settings).play(result.scenario)

    return play


TRUE = [
    "NAME == 'Ada'",
    "'Ada' === NAME && COUNT > 9",
    "NAME != 'ada' || UNSET",
    "COUNT == 10.5 || COUNT == 10",
    "!EMPTY && !!NO",
    "!output.on && output.n",
    "output.n < output.user.tags.length || output.user.tags[1] == 'b'",
    "typeof UNSET === 'undefined' && NAME !== undefined",
    "maestro.copiedText.indexOf('a?b') != -1 && maestro.copiedText.indexOf('a.b') == -1",
    "maestro.copiedText.startsWith('https') && !maestro.copiedText.endsWith('https')",
    "NAME.length > 2 && NAME.length <= 3",
    "NAME + '-' + output.n == 'Ada-2'",
    "(UNSET || 'x') == 'x' && (NAME || 'x') == 'Ada'",
    "(output.n > 1 ? 'many' : 'one') == 'many'",
    "(maestro.platform == 'ios' ? 'a' : NAME) == 'Ada'",
    "/^a.A/i.test(NAME) && maestro.copiedText.match(/example\\.com/) && !/^d/.test(NAME)",
    "Number(COUNT) === 10 && Number(COUNT) > Number('9') && NAME.length == 3",
    "NAME.toLowerCase() == 'ada' && output.n + output.n == 4 && `${NAME}!` == 'Ada!'",
    "'is ' + (NAME == 'Bob') == 'is false'",
]
FALSE = ["NO", "EMPTY", "UNSET", "output.on", "NAME == 'ada'", "NO == false", "COUNT === 10", "COUNT < 9", "NO || NAME"]
FALSE += ["/^a/.test(NAME)", "NAME.length === 2", "Number(COUNT) != 10"]


def test_what_is_true_passes_and_what_is_false_does_not(play):
    count = [{"evalScript": "${output.n++}"}]
    result = play(
        *({"assertTrue": f"${{{script}}}"} for script in TRUE),
        *({"runFlow": {"when": {"true": f"${{{script}}}"}, "commands": count}} for script in FALSE),
        {"assertTrue": "${output.n == 3}"},
    )
    assert (result.failure.reason, result.failure.seen) == ("the condition does not hold", 'output.n is "2"')


def test_loops_count_as_in_maestro(play):
    add = {"evalScript": "${output.n = output.n + 1}"}
    result = play(
        {"repeat": {"while": {"true": "${output.n < 5}"}, "commands": [{"evalScript": "${output.n++}"}]}},
        {"assertTrue": "${output.n == 5}"},
        {"repeat": {"times": 2, "while": {"true": "${output.n < 100}"}, "commands": [add]}},
        {"repeat": {"times": 9, "while": {"true": "${output.n < 8}"}, "commands": [add]}},
        {"repeat": {"times": "${output.user.tags.length}", "commands": [add]}},
        {"repeat": {"times": "${output.n - 10}", "commands": [add]}},
        {"retry": {"maxRetries": "${COUNT}", "commands": [add, {"assertTrue": "${output.n == 14}"}]}},
    )
    assert result.failure is None


def test_a_loops_selector_is_worked_out_before_each_look(play, monkeypatch):
    monkeypatch.setattr("replay.importer.selectors.OPTIONAL_SECONDS", 0)
    shown = {"notVisible": "${['Lamp', 'Fern', 'Tote', 'stone.*'][output.n]}"}
    loop = {"times": 9, "while": shown, "commands": [{"evalScript": "${output.n++}"}]}
    assert play({"repeat": loop}, {"assertTrue": "${output.n == 3}"}).failure is None


def test_a_flows_env_ends_with_it(play, project):
    (project / ".maestro").mkdir()
    (project / ".maestro" / "greet.yaml").write_text(
        "appId: a.b\nenv: {WHO: '${WHO || NAME}'}\n---\n- evalScript: ${output.seen += WHO + ' '}\n"
    )
    result = play(
        {"evalScript": "${output.seen = ''}"},
        {"runFlow": {"file": "greet.yaml", "env": {"WHO": "${output.user.tags[1]}"}}},
        {"runFlow": {"env": {"NAME": "Bo", "NEW": "1"}, "commands": [{"runFlow": "greet.yaml"}]}},
        {"runFlow": "greet.yaml"},
        {"runFlow": {"when": {"true": "${output.no}"}, "file": "greet.yaml", "env": {"WHO": "${output.no.name}"}}},
        {"assertTrue": "${output.seen == 'b Bo Ada ' && NEW === undefined && WHO === undefined}"},
    )
    assert result.failure is None


@pytest.mark.parametrize("pattern", ["stone.*", "Lamp|Stone Mug", "$14.00", r"\Q$14.00\E", "[a-z&&[^x]]+ Mug"])
def test_a_computed_text_is_a_pattern_too(play, device, pattern):
    result = play(
        {"setClipboard": pattern},
        {"extendedWaitUntil": {"notVisible": "${maestro.copiedText}", "timeout": "${output.n * 10}"}},
    )
    assert result.steps[-1].title.startswith("wait_for") and result.failure.kind == "Unverified"


def test_computed_values_reach_keys_that_take_no_text(play, device):
    def leave():
        device.controls.append(label("Done"))

    device.show(Control("Add", "first", on_tap=leave), Control("Add", "second", on_tap=leave))
    device.around_action = lambda action, carry_out: isinstance(action, actions.Tap) and carry_out()
    result = play(
        {"tapOn": {"text": "Add", "index": "${output.n - 1}"}},
        {"tapOn": {"point": "${relativePoint(0.5, 0.1)}"}},
        {"swipe": {"start": "${COUNT}%, 50%", "end": "90%, 50%"}},
        {"launchApp": {"permissions": {"camera": "${output.on ? 'deny' : 'allow'}", "sms": "${EMPTY}"}}},
        {"tapOn": {"point": "${COUNT},${COUNT}"}},
    )
    second, first, swipe, launch = device.performed
    assert (second.point[1], first.point) == (410, (500, 200))
    assert (swipe.start, swipe.end, launch.grant, launch.revoke) == ((100, 1000), (900, 1000), ("camera",), ("sms",))
    assert '`point` takes a number from 0 to 1, not "NaN"' in result.failure.reason
