"""Each expression is imported and then run. The expected values are what JavaScript and Maestro's rule give."""

import json
from dataclasses import replace

import pytest

from replay.run.player import Player
from replay.scenario.settings import load_settings
from tests.run.scripted import ScriptedDevice

START = """\
appId: com.example.notes
env: {NAME: Ada, NO: "false", COUNT: "10", EMPTY: ""}
---
- evalScript: "${output.n = 2; output.on = false; output.user = {tags: ['a', 'b']}}"
- setClipboard: https://example.com/a?b
"""


@pytest.fixture
def play(convert, project):
    def play(*commands):
        result = convert(START + "".join(f"- {json.dumps(command)}\n" for command in commands))
        settings = replace(load_settings(project), pixels="never", timeout=0.05)
        return result.file, Player(ScriptedDevice(), settings).play(result.scenario)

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
    "'is ' + (NAME == 'Bob') == 'is false'",
]
FALSE = ["NO", "EMPTY", "UNSET", "output.on", "NAME == 'ada'", "NO == false", "COUNT === 10", "COUNT < 9", "NO || NAME"]
FALSE += ["/^a/.test(NAME)", "NAME.length === 2", "Number(COUNT) != 10"]


def test_what_is_true_passes(play):
    file, result = play(*({"assertTrue": f"${{{script}}}"} for script in TRUE))
    assert (file["stubs"], result.failure) == ([], None)


@pytest.mark.parametrize("script", FALSE)
def test_what_is_false_fails(play, script):
    file, result = play({"assertTrue": f"${{{script}}}"})
    assert (file["stubs"], result.failure.reason) == ([], "the condition does not hold")


def test_loops_count_as_in_maestro(play):
    add = {"evalScript": "${output.n = output.n + 1}"}
    _, result = play(
        {"repeat": {"while": {"true": "${output.n < 5}"}, "commands": [{"evalScript": "${output.n++}"}]}},
        {"assertTrue": "${output.n == 5}"},
        {"repeat": {"times": 2, "while": {"true": "${output.n < 100}"}, "commands": [add]}},
        {"repeat": {"times": 9, "while": {"true": "${output.n < 8}"}, "commands": [add]}},
        {"repeat": {"times": "${output.user.tags.length}", "commands": [add]}},
        {"assertTrue": "${output.n == 10}"},
    )
    assert result.failure is None


def test_only_one_branch_is_taken(play):
    script = "if (output.n == 2) { output.n = 3 } else if (NAME) output.n = 4; else { output.n = 5 }"
    take = {"evalScript": f"${{{script}}}"}
    file, result = play(take, {"assertTrue": "${output.n == 3}"}, take, {"assertTrue": "${output.n == 4}"})
    assert (file["stubs"], result.failure) == ([], None)


def test_a_script_that_only_holds_data_needs_no_stub(play, project):
    (project / ".maestro").mkdir()
    (project / ".maestro" / "sites.js").write_text(
        "// Sites\noutput.sites = {\n  all: [{url: `${HOST}/a`}, {url: 'b'},],\n  turn: 0\n}\noutput.seen = '';\n"
    )
    visit = "${output.seen = output.seen + ' ' + output.sites.all[output.sites.turn].url; output.sites.turn++}"
    loop = {"while": {"true": "${output.sites.turn < output.sites.all.length}"}, "commands": [{"evalScript": visit}]}
    file, result = play(
        {"runScript": {"file": "sites.js", "env": {"HOST": "${NAME}.example"}}},
        {"repeat": loop},
        {"assertTrue": "${output.seen == ' Ada.example/a b'}"},
        {"inputText": "${output.sites.all[output.sites.turn].url}"},
    )
    assert file["stubs"] == [] and 'has no value, since output.sites.turn is "2"' in result.failure.reason


@pytest.mark.parametrize(
    "command",
    [
        {"assertTrue": "${output.n + output.n == 4}"},
        {"assertTrue": {"condition": "${NAME.toLowerCase() == 'ada'}", "optional": True}},
        {"evalScript": "${output.r = http.get(NAME)}"},
        {"evalScript": "${if (}"},
        {"evalScript": "${output.r = NAME.includes(output.n)}"},
        {"evalScript": "${console.log(http.post(NAME))}"},
        {"inputText": "${" + "(" * 40 + "NAME" + " + 'a' || 'b')" * 40 + "}"},
        {"inputText": "${output.user.tags[output.n - 1]}"},
        {"evalScript": "${output.user.tags[output.n] = 1}"},
        {"runFlow": {"when": {"visible": {"traits": "square"}}, "commands": ["back"]}},
        {"runScript": "gone.js"},
        {"assertWithAI": {"assertion": "It looks right", "optional": True}},
        {"tapOn": {"point": "100,200"}},
        {"tapOn": {"text": "Save", "fromTheFuture": 1}},
        {"shakeDevice": {"times": 2}},
    ],
)
def test_anything_else_is_a_stub_that_fails(play, command):
    file, result = play(command)
    (stub,) = file["stubs"]
    assert file["converted"] == file["commands"] - 1
    assert f"{stub['function']} is a stub that is not written yet" in result.failure.reason
