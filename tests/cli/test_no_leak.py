"""A secret goes through every kind of step, and reaches no file, no file's name, no terminal and no agent."""

import base64
import gzip
import io
import json
import math
import random
import string
from contextlib import closing, nullcontext
from pathlib import Path
from unittest.mock import Mock

import pytest
from PIL import Image

from replay.agent.author import Author
from replay.agent.server import build_server
from replay.agent.workspace import Allowances, Workspace
from replay.cli.main import main
from replay.device import actions
from replay.device.android.system.controls import SystemControls
from replay.device.android.system.notifications import Notification
from replay.results.folders import KEPT_RUNS
from replay.runner.runner import Runner
from replay.scenario.settings import load_settings
from replay.scenario.steps import STEP_KINDS
from replay.screen.pixels import Pixels
from tests.agent.client import Agent
from tests.playback.scripted import APP, SIZE, Control, ScriptedDevice, field, label
from tests.runner.conftest import ScriptedPool

AWKWARD = " '\"\\<&%$/{.:é密"
# What the app draws where it shows the secret.
INK = (255, 0, 255)
# `$S` is the secret. The app shows it on a button, in a sentence, in a toast and in its log.
STEPS = """
launch: restart | arguments: {token: "$S"} | activity: "$S"
install: app.apk
uninstall:
clear_data:
kill:
set_permissions: {camera: allow}
stop:
open_link: "https://example.com/?token=$S"
tap: "$S"
tap: "$S and more"
tap: {regex: ".*$S.*"}
tap: {id: twin}
double_tap: "$S"
long_press: {text: "$S", row: "$S"}
type: "$S" | into: {id: note}
type: "$S" | into: {id: short}
type: "a$S" | into: {id: note} | append: true | expect: {appears: "No $S"}
clear: {id: filled} | characters: 3
set: "$S" | to: on
set_value: "$S" | to: "$S"
press: enter | expect: {vanishes: "$S"}
hide_keyboard:
swipe: up | target: "$S"
scroll_to: "Below $S"
drag: "$S" | to: "Not $S"
pinch: "$S" | scale: 2
rotate: landscape
permission: allow
airplane_mode: on
network: "off"
dark_mode: on
set_location: 1.5, 2.5
add_media: [app.apk]
set_clipboard: "$S"
notifications: open
wait_for_rest:
wait_for: "$S" | gone: true
screenshot: "$S"
read: {id: greeting} | into: copy
read_clipboard: copy
assign: {copy: "$S"}
increase: given
generate: text | into: copy
call: hooks.py | function: fail | arguments: {token: "$S"}
call: hooks.py | function: compare | arguments: {token: "$S"}
group: [{call: hooks.py, function: mint, arguments: {token: "$S"}, into: made, secret: true}, tap: "No ${made.key}"]
script: 'console.log(given.slice(3)); throw new Error(given + token)' | arguments: {token: "$S"} | timeout: 9
http: "no scheme/$S" | headers: {Authorization: "$S"} | json: {token: "$S"}
shell: [echo, "$S"]
reverse: 8080
assert_visible: "$S!"
assert_not_visible: "$S"
assert_text: {id: greeting} | equals: "$S"
assert_text: {id: greeting} | equals: Hello
assert_state: "$S" | enabled: false
assert_count: {role: button} | equals: 9
assert_toast: "Not $S"
assert_notification: "Not $S"
assert_true: {variables: {given: other}}
assert_true: {numbers: {given: {above: "1"}}}
assert_app: other.app
assert_accessible:
assert_color: "$S" | equals: "$S"
assert_screenshot: "$S"
assert_screenshot: page | target: "$S"
run: flows/inner.yaml | arguments: {token: "$S"}
group: [tap: "No $S"] | when: {visible: "$S"}
repeat: 2 | until: {not_visible: "$S"} | steps: [wait_for: "$S"]
retry: 1 | steps: [tap: "No $S"]
""".strip().splitlines()
WITH_PICTURES = ("screenshot", "assert_screenshot", "assert_text", "clear:")
HOOKS = """
def fail(token):
    raise ValueError(f"refused {token!r}, which ends in {token[-12:]}")

def compare(token):
    assert token == "other", token.encode()

def mint(token):
    return {"key": token[::-1]}
"""


class TalkativeDevice(ScriptedDevice):
    def __init__(self, secret):
        self.secret = secret
        twins = [Control(f"Use {secret}", "twin") for _ in range(2)]
        fields = field("note"), field("short"), Control(secret, "filled", "EditText")
        super().__init__(Control(secret), label(f"{'Welcome, ' * 3}your key is {secret}.", "greeting"), *twins, *fields)
        self.toast = f"Copied {secret}"

    def read(self, *, pixels):
        screen = super().read(pixels=pixels)
        if not pixels:
            return screen
        image = Image.new("RGB", SIZE, "white")
        for node in screen.nodes:
            if self.secret[:8] in node.text:
                image.paste(INK, node.bounds.grow(-30))
        return screen.with_pixels(Pixels.of(image))

    def perform(self, action):
        if isinstance(action, actions.SetText) and action.node.id == "short":
            self._at(action.node.bounds.centre).text = action.text[:-2]
        else:
            super().perform(action)

    def logcat(self):
        return f"E Notes: {json.dumps({'token': self.secret})}"


def make_secret(seed):
    """The secret, and the pieces that would give away either it or what `mint` makes of it."""
    choose = random.Random(seed)
    words = ["".join(choose.choices(string.ascii_letters + string.digits, k=8)) for _ in range((2, 12, 5)[seed % 3])]
    secret = "".join(word + choose.choice(AWKWARD) * bool(seed % 3) for word in words[:-1]) + words[-1]
    words += [word[::-1] for word in words]
    return secret, {word[start : start + 6].lower() for word in words for start in range(3)}


def test_every_kind_of_step_is_tried():
    assert {step.partition(":")[0] for step in STEPS} == set(STEP_KINDS)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """`project(secret, steps)` writes a scenario for each step, named by its position."""

    def write(secret, steps):
        files = {"hooks.py": HOOKS, "app.apk": "PK", "flows/inner.yaml": 'steps: [tap: "No ${token}"]'}
        for number, step in enumerate(steps):
            keys = f'{step} | name: "Step $S"' if number % 2 else step
            text = f'app: {APP}\nvariables: {{given: "$S"}}\nsteps:\n  - {keys}\n'
            files[f"{number}.yaml"] = text.replace(" | ", "\n    ").replace("$S", "${env:TOKEN}")
        (tmp_path / "scenarios/flows").mkdir(parents=True)
        for name, text in files.items():
            (tmp_path / "scenarios" / name).write_text(text)
        pool = ScriptedPool(None)
        pool.open = lambda name, wait=None: TalkativeDevice(secret)
        monkeypatch.setattr(Runner, "pool", pool)
        system = Mock(SystemControls, **{"clipboard.return_value": secret, "is_running.return_value": False})
        system.notifications.return_value = [Notification(APP, (f"Your code is {secret}",))]
        system.film.return_value.stop = lambda keep: [secret.encode()] * keep
        for module in ("playback.handlers.device_state", "playback.session", "runner.video"):
            monkeypatch.setattr(f"replay.{module}.controls_of", lambda device: system)
        monkeypatch.setenv("TOKEN", secret)
        monkeypatch.chdir(tmp_path)

    return write


def shows_ink(picture):
    image = Image.open(io.BytesIO(picture)).convert("RGB")
    colours = image.getcolors(image.width * image.height)
    return any(math.dist(colour, INK) < 60 for _, colour in colours)


def assert_nothing_leaked(pieces, outputs):
    """Neither into these texts, nor into any file of the project."""
    for path in filter(Path.is_file, Path().rglob("*")):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        if path.suffix in (".png", ".webp"):
            assert not shows_ink(content), path
            content = b""
        outputs[str(path)] = f"{path}\n{content.decode(errors='replace')}"
    leaks = {
        f"{name}: {text[max(0, at - 80) : at + 40]}"
        for name, text in outputs.items()
        for at in [min((found for found in map(text.lower().find, pieces) if found >= 0), default=-1)]
        if at >= 0
    }
    assert not leaks, "\n".join(sorted(leaks))


@pytest.mark.parametrize(("seed", "pixels"), [(1, "never"), (3, "check")])
def test_no_piece_of_a_secret_is_written_or_printed(seed, pixels, project, capfd):
    secret, pieces = make_secret(seed)
    steps = STEPS if pixels == "never" else [step for step in STEPS if step.startswith(WITH_PICTURES)]
    project(secret, steps)

    reporters = [f"--reporter={name}=out/{name}" for name in ("json", "junit", "html", "durations", "allure")]
    keep_all = ["--keep-screens", "--video=always", "--update", "-v"]
    assert main(["run", "--timeout=0.01", f"--pixels={pixels}", *keep_all, *reporters]) != 0
    merge = ["report", "--merge", "replay-results", "--no-open", "--reporter=junit=out/merged"]
    for command in (["review", "--list"], ["report", "--no-open"], merge, ["report", "--history"], ["check"]):
        assert main(command) == 0

    assert len(json.loads(Path("out/json").read_text())["results"]) == len(steps)
    printed = "".join(capfd.readouterr())
    assert "••••" in printed
    assert_nothing_leaked(pieces, {"the terminal": printed})


@pytest.mark.parametrize(("seed", "pixels"), [(2, "never"), (3, "check")])
def test_no_piece_of_a_secret_reaches_an_agent(seed, pixels, project, capfd):
    secret, pieces = make_secret(seed)
    steps = STEPS if pixels == "never" else ["assert_text: {id: greeting} | equals: Hello"]
    project(secret, steps)
    Path("pyproject.toml").write_text(f"[tool.android-replay]\ntimeout = 0.01\npixels = '{pixels}'\nvideo = 'always'")
    allowed = Allowances(app=APP, secrets=["TOKEN"], risky=True)
    space = Workspace(lambda: nullcontext(TalkativeDevice(secret)), load_settings(Path.cwd()), allowed)
    pictures = []
    with closing(space), Agent().connected(build_server(Author(space))) as agent:
        for number in range(len(steps)):
            agent.call("run", name=str(number))
            agent.call("explain", picture=True)
            pictures.append(agent.picture)
        agent.do("start", name="new")
        agent.do("look", picture=True)
        pictures.append(agent.picture)
        for field_id in ("note", "short"):
            agent.call("act", action="type", target=f"{{id: {field_id}}}", secret="TOKEN")
        agent.call("act", action="tap", target="{id: twin}")
        for check, target in (("text", "{id: greeting}"), ("visible", agent.reference("#greeting")), ("toast", None)):
            agent.call("assert", check=check, target=target)
        agent.do("save")

    assert "${env:TOKEN}" in Path("scenarios/new.yaml").read_text() and "••••" in "".join(agent.heard)
    assert len(list(Path().glob("replay-results/*/report.html"))) == min(len(steps), KEPT_RUNS)
    if pixels == "check":
        assert not any(shows_ink(base64.b64decode(picture.data)) for picture in pictures)
    assert_nothing_leaked(pieces, {"the agent": "\n".join(agent.heard), "the terminal": "".join(capfd.readouterr())})


CALLS = """
import subprocess, sys

def talk(token):
    print("got", token)
    subprocess.run([sys.executable, "-c", "import sys; print(ascii(sys.argv[1]))", token])
    raise ValueError(token)
"""
NAMED = {
    "row": "name: Sign in ${link}\ndata: [{password: $V, link: $V, user: ann}]\nsteps: [tap: 'No ${password}']",
    "given": "steps: [{open_link: 'notes://?t=${api_token}', expect: nothing}, tap: Nothing]",
    "own": "variables: {db_pw: $V}\nsteps: [{call: talk.py, function: talk, arguments: {token: '${db_pw}'}}]",
    "read": "steps: [{read: {id: filled}, into: token}, assert_visible: 'No ${token}']",
    "argument": "steps: [{call: talk.py, function: talk, arguments: {token: $V}}]",
}


@pytest.mark.parametrize("way", NAMED)
def test_a_value_with_a_secret_s_name_is_a_secret_throughout(way, project, capfd):
    secret, pieces = make_secret(4)
    project(secret, [])
    (scenario := Path("scenarios/named.yaml")).write_text(f"app: {APP}\n{NAMED[way].replace('$V', json.dumps(secret))}")
    Path("scenarios/talk.py").write_text(CALLS)
    reporters = [f"--reporter={name}=out/{name}" for name in ("json", "junit", "durations", "allure")]
    given = [f"--var=api_token={secret}"] * (way == "given")
    assert main(["run", "--timeout=0.01", "--pixels=never", "--video=always", "--shard=1/1", *given, *reporters]) == 1
    scenario.unlink()
    assert_nothing_leaked(pieces, {"the terminal": "".join(capfd.readouterr())})


def test_a_test_that_only_sees_another_s_secret_keeps_no_video(project, capfd):
    secret, pieces = make_secret(6)
    project(secret, ['assert_visible: "$S"', 'assert_visible: "$S"'])
    Path("scenarios/0.yaml").write_text(f"app: {APP}\nsteps: [tap: Nothing]")
    assert main(["run", "--timeout=0.01", "--pixels=never", "--video=always"]) == 1
    assert_nothing_leaked(pieces, {"the terminal": "".join(capfd.readouterr())})


def test_a_common_secret_is_hidden_in_the_step_that_uses_it_and_nowhere_else(project, capfd):
    project("admin", ['open_link: "notes://?t=$S" | expect: nothing\n  - tap: Ask an admin'])
    assert main(["run", "--timeout=0.01", "--pixels=never", "--json"]) == 1
    steps = json.loads(capfd.readouterr().out)["results"][0]["steps"]
    assert [step["title"] for step in steps] == ["open_link notes://?t=••••", "tap {text: Ask an admin}"]


def test_a_value_that_turns_out_to_be_a_secret_is_taken_out_of_the_earlier_steps(project, capfd):
    secret, pieces = make_secret(3)
    project(secret, [])
    steps = "[{read: {id: filled}, into: copy}, screenshot: page, assign: {token: '${copy}'}]"
    Path("scenarios/late.yaml").write_text(f"app: {APP}\nsteps: {steps}")
    assert main(["run", "--timeout=0.01", "--keep-screens", "--reporter=json=out/json", "--reporter=allure"]) == 0
    assert_nothing_leaked(pieces, {"the terminal": "".join(capfd.readouterr())})
