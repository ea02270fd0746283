import pytest

from replay.scenario.load import parse_step

FIELD = "{role: field, focused: true}"
CASES = {
    "launchApp": "{launch: restart, permissions: {all: allow}}",
    "launchApp: {appId: a.b, stopApp: false, permissions: {all: unset, storage: allow}}": (
        "{launch: keep, app: a.b, permissions: {all: deny, media: allow}}"
    ),
    "launchApp: {clearState: true, arguments: {a: 1, b: '1', c: true}}": (
        "{launch: clear, permissions: {all: allow}, arguments: {a: {int: 1}, b: '1', c: {bool: true}}}"
    ),
    "longPressOn: Hi": "{long_press: {label: Hi}, seconds: 3}",
    "setPermissions: {permissions: {android.permission.MANAGE_EXTERNAL_STORAGE: unset}}": (
        "{shell: appops set --uid com.example.notes MANAGE_EXTERNAL_STORAGE default, when: {device: {min_sdk: 30}}}"
    ),
    "evalScript: ${output.user = make('a.js')}": "script: output.user = make('a.js')",
    "inputText: ${output.user.name}": "{type: '${output.user.name}', append: true}",
    "tapOn: ${output.page.save}": "tap: {label: {maestro: '${output.page.save}'}}",
    "tapOn: {css: '#save > b', index: 1}": "tap: {css: '#save > b', index: 1}",
    "killApp": "{kill: , restore: false}",
    "action: back": "press: back",
    "pressKey: volume up": "{press: volume_up, expect: nothing}",
    "pressKey: Remote Media Fast Forward": "{press: media_fast_forward, expect: nothing}",
    "tapOn: {id: a.b:id/c, index: 1, label: Open}": "{tap: {id: c, index: 1}, name: Open}",
    "tapOn: {text: Hi, optional: true}": "{tap: {label: Hi}, optional: true, timeout: 7}",
    "tapOn: {text: Hi, point: '10%, 50%'}": "tap: {label: Hi, point: [0.1, 0.5]}",
    "tapOn: {point: '100,500'}": "tap: {point: [0.1, 0.25]}",
    "tapOn: {childOf: {id: a}, leftOf: B, containsChild: C, checked: false}": (
        "tap: {within: {id: a}, left_of: {label: B}, containing: {label: C}, checked: false}"
    ),
    "assertVisible: {containsDescendants: [A, {id: b}]}": "assert_visible: {containing_all: [{label: A}, {id: b}]}",
    "assertNotVisible: {id: a}": "assert_not_visible: {id: {regex: (?i)a}}",
    "extendedWaitUntil: {notVisible: A, timeout: 10_000}": "{wait_for: {label: A}, gone: true, timeout: 10}",
    "inputText: 007": "{type: '007', append: true}",
    r"inputText: a\${b}": "{type: 'a${$}{b}', append: true}",
    "eraseText: 3": f"{{clear: {FIELD}, characters: 3}}",
    "swipe: {start: '90%,50%', end: '10%,55%'}": "{swipe: left, start: [0.9, 0.5], end: [0.1, 0.55], expect: nothing}",
    "swipe: {start: '50%,0%', end: '0%,50%'}": "{swipe: down, start: [0.5, 0], end: [0, 0.5], expect: nothing}",
    "scroll": "{swipe: up, start: [0.5, 0.5], end: [0.5, 0.1], expect: nothing}",
    "scrollUntilVisible: {element: A, direction: UP}": "{scroll_to: {label: A}, direction: up, timeout: 20}",
    "assertScreenshot: {path: a.png, thresholdPercentage: 99}": "{assert_screenshot: a, tolerance: 0.01}",
    "setOrientation: UPSIDE_DOWN": "rotate: reverse_portrait",
    "runFlow: {when: {platform: Android, visible: A}, commands: [back]}": (
        "{group: [press: back], when: {visible: {label: A}, wait: 7}}"
    ),
    "retry: {maxRetries: 9, commands: [back]}": "{retry: 3, steps: [press: back]}",
}


def test_each_command_becomes_its_step(convert):
    result = convert("".join(f"- {command}\n" for command in CASES), "--screen", "1000x2000")
    assert list(result.scenario.steps) == list(map(parse_step, CASES.values()))
    assert not result.scenario.scroll


def test_comments_hooks_and_what_is_left_out_stay_in_sight(convert):
    result = convert("""
        # about the flow
        appId: com.example.notes
        name: "Notes # 1"
        tags: [smoke, slow test]
        properties: {owner: payments}
        onFlowComplete:
          - stopApp  # tidy up
        onFlowStart: [launchApp]
        ---
        # first
        - tapOn:
            text: "#1"  # the top one
            retryTapIfNoChange: true
        - runFlow:
            when: {platform: iOS}
            file: ios.yaml
        - repeat:
            times: 2
            commands:
              # inside
              - back
        # last
    """)
    scenario, lines = result.scenario, [line.strip() for line in result.text.splitlines()]
    assert (scenario.name, scenario.tags) == ("Notes # 1", ("smoke", "slow-test"))
    assert ([step.key for step in scenario.setup], [step.key for step in scenario.teardown]) == (["launch"], ["stop"])
    for comment, following in {"# the top one": "- tap:", "# inside": "- press: back", "# tidy up": "- stop"}.items():
        assert lines[lines.index(comment) + 1].startswith(following)
    assert {"# about the flow", "# first", "# last", "#       file: ios.yaml"} <= set(lines)
    assert "owner: payments" in result.text and "# 1" not in lines
    assert [note["line"] for note in result.file["notes"]] == [4, 5, 11, 14]


def test_variables_that_no_flow_sets_are_declared(convert):
    result = convert("""
        appId: ${APP || "com.example.notes"}
        env:
          USER: ${USER || 'guest'}
        ---
        - launchApp
        - inputText: ${USER} ${PASSWORD}
        - runFlow: {when: {true: "${FAST}"}, commands: [inputText: "${FAST}"]}
    """)
    expected = {"APP": "com.example.notes", "USER": "guest", "PASSWORD": "${env:PASSWORD}"}
    assert dict(result.scenario.variables) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("appId: a.b\n", "has no commands"),
        ("name: x\n---\n- back\n", "1:1: the header has no `appId`"),
        ("appId: a.b\n---\nback: 1\n", "3:1: a Maestro flow has a header"),
        ("- tapOn: [a\n", "is not valid YAML"),
        ("- " + "[" * 100, "nested deeper than the limit"),
    ],
)
def test_a_malformed_flow_is_named_and_the_others_are_imported(bring, project, text, message):
    result = bring({"bad.yaml": text, "good.yaml": "- launchApp\n"})
    assert result.status == 2 and message in result.errors and "bad.yaml" in result.errors
    assert [path.name for path in (project / "scenarios").iterdir()] == ["good.yaml"]


BAD_COMMANDS = {
    "tapOnn: A": "did you mean `tapOn`?",
    "tapOn": "`tapOn` needs a value",
    "tapOn: {txet: A}": "did you mean `text`?",
    "{tapOn: , id: a}": "indent `id` under `tapOn`",
    "tapOn: {point: '150%,10%'}": "is off the screen",
    "tapOn: {point: '100,200'}": "import with --screen",
    "tapOn: {width: 100}": "no selector goes by `width`",
    "tapOn: {text: Save, fromTheFuture: 1}": "has no counterpart",
    r"assertNotVisible: '\p{javaMirrored}+'": "has no counterpart in a pattern",
    "assertVisible: {label: The list}": "a `label` is only a title",
    "assertWithAI: It looks right": "asks a language model",
    "pressKey: Entr": "did you mean `Enter`?",
    "repeat: {times: many, commands: [back]}": "`times` takes a number",
    "repeat: {times: 2, commands: [back, [back]]}": "a command is a name and its options",
    "runFlow: {}": "either `file` or `commands`",
    "runFlow: gone.yaml": "there is no flow gone.yaml",
    "runFlow: {when: {platform: Palm}, commands: [back]}": "`platform` takes Android",
    "runScript: gone.js": "gone.js was not in the workspace",
}


def test_a_bad_command_costs_a_stub_and_not_its_file(convert):
    result = convert("".join(f"- {command}\n" for command in (*BAD_COMMANDS, "back")))
    assert [stub["line"] for stub in result.file["stubs"]] == list(range(3, 3 + len(BAD_COMMANDS)))
    for stub, reason in zip(result.file["stubs"], BAD_COMMANDS.values(), strict=True):
        assert reason in stub["reason"]
    assert result.scenario.steps[-1] == parse_step("press: back")


@pytest.mark.parametrize(
    ("command", "note"),
    [
        ("launchApp: {arguments: {rate: 1.5}}", "Maestro sends a double"),
        ("launchApp: {permissions: {all: allow}}", "leaves out MANAGE_EXTERNAL_STORAGE"),
        ("launchApp: {permissions: {android.permission.CAMERA: allow}}", "Maestro goes on"),
        ("killApp", "Maestro spares an app that is in front"),
        ("tapOn: {id: Save}", "Maestro ignores case"),
        ("assertTrue: ${A} == 1", "always holds"),
        ("assertTrue: ${A == '$1'}", "holds a `$`"),
    ],
)
def test_a_change_of_meaning_has_a_note(convert, command, note):
    result = convert(f"- {command}\n")
    assert note in result.file["notes"][0]["text"] and note in result.text
