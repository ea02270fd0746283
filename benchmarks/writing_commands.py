"""Each command that writes into a project, with the project that it starts from and what its user does."""

import io
import json
import shutil
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.terminal import Terminal
from replay import virtual
from replay.cli.main import main as replay_main

RELEASED = Path(__file__).parents[1] / "tests/formats/1"
SCENARIO = Path("scenarios/checkout.yaml")
RESULTS = "replay-results"
WRITTEN = f"app: {virtual.PACKAGE}\nsteps:\n  - launch: clear\n"
RECORD = f"--app {virtual.PACKAGE} --clear --no-confirm"

User = Callable[[Terminal, virtual.VirtualPhone], None]


def quietly(words: str) -> tuple[int, str]:
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        return replay_main(words.split()), printed.getvalue()


def lay_out_project() -> None:
    shutil.copytree(RELEASED / "snapshots/checkout", "snapshots/checkout")
    _write({str(SCENARIO): (RELEASED / SCENARIO).read_text(), "pyproject.toml": "[tool.android-replay]\n"})()


def _write(files: dict[str, str]) -> Callable[[], None]:
    def prepare() -> None:
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)

    return prepare


def _drop_steps() -> None:
    SCENARIO.write_text(SCENARIO.read_text().partition("  - tap: {id: open_cart}")[0])


def _drift() -> None:
    assert quietly("run --device virtual:phone+redesign --timeout 30")[0] == 1


def _shorten() -> None:
    _drop_steps()
    quietly("check --prune")


def _run_shards() -> None:
    """The last test fails, so a run that lacks it would look green."""
    _shorten()
    SCENARIO.unlink()
    _write({"scenarios/a.yaml": WRITTEN, "scenarios/b.yaml": f"{WRITTEN}  - wait_for: Never\n    timeout: 0\n"})()
    for number in (1, 2):
        quietly(f"run --device virtual:small --shard {number}/2")
        shutil.move(RESULTS, f"downloads/{number}")


def _finger(terminal: Terminal, phone: virtual.VirtualPhone) -> None:
    for name in ("guest", "add:Desk Lamp"):
        terminal.wait_for(r"^\s*ready")
        phone.finger.tap_on(name)
    terminal.wait_for(r"^\s*ready")
    terminal.type("done")


def _agent(terminal: Terminal, _: virtual.VirtualPhone) -> None:
    def ask(method: str, **parameters: object) -> None:
        terminal.type(
            json.dumps({"jsonrpc": "2.0", "id": len(terminal.printed), "method": method, "params": parameters})
        )
        terminal.told_of_error |= json.loads(terminal.wait_for(r'^\{"jsonrpc.*'))["result"].get("isError", False)

    ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "script", "version": "1"})
    terminal.type(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}))
    ask("tools/call", name="start", arguments={"name": "new"})
    for target in ("{id: guest}", "{text: Add, row: Desk Lamp}"):
        ask("tools/call", name="act", arguments={"action": "tap", "target": target})
    ask("tools/call", name="save", arguments={})
    terminal.end_input()


def _masking_in_the_studio(terminal: Terminal, _: virtual.VirtualPhone) -> None:
    address, token = terminal.wait_for(r"http://\S+").split("?token=")
    body = json.dumps({"list": "mask", "selector": "{id: price}"}).encode()
    try:
        request = Request(f"{address}api/hide", body, {"Authorization": f"Bearer {token}"})
        build_opener(ProxyHandler({})).open(request).close()
    except HTTPError:
        terminal.told_of_error = True
    terminal.interrupt()


@dataclass(frozen=True)
class Command:
    words: str
    prepare: Callable[[], None] = _shorten
    needs_phone: bool = False
    user: User = lambda terminal, phone: None
    grows: bool = False
    """It saves after each step, so the start of the new file is as good as all of it."""
    of_results: bool = False
    """It writes results, so its moments are among those too."""
    copies_results: int = 0
    """So many, which the run that it makes must hold if anyone can find that run."""


_FLOW = f"appId: {virtual.PACKAGE}\n---\n- launchApp\n"
COMMANDS = {
    "init": Command("init", _write({"pyproject.toml": "[project]\nname = 'app'\n", ".gitignore": "build/\n"})),
    "prune": Command("check --prune", _drop_steps),
    "redact": Command("redact --text Mug"),
    "review": Command("review --accept all", _drift),
    "import": Command(
        "import maestro maestro",
        _write(
            {
                "maestro/a.yaml": f"{_FLOW}- runFlow: common/z.yaml\n- runScript: common/data.js\n",
                "maestro/b.yaml": f"{_FLOW}- runFlow: common/z.yaml\n",
                "maestro/common/z.yaml": f"{_FLOW}- tapOn: Go\n",
                "maestro/common/data.js": "output.x = http.get('x').body\n",
            }
        ),
    ),
    "merge": Command(
        "report --merge downloads --no-open --reporter junit=junit.xml --reporter durations",
        _run_shards,
        of_results=True,
        copies_results=2,
    ),
    "record": Command(f"record new {RECORD}", needs_phone=True, user=_finger, grows=True),
    "overwrite": Command(f"record checkout --overwrite {RECORD}", needs_phone=True, user=_finger),
    "mcp": Command(f"mcp --app {virtual.PACKAGE}", needs_phone=True, user=_agent, grows=True),
    "studio": Command("studio checkout --no-open", needs_phone=True, user=_masking_in_the_studio),
    "update": Command(
        "run scenarios/new.yaml --update --pixels never --timeout 30",
        _write({"scenarios/new.yaml": f"{WRITTEN}  - tap: {{id: guest}}\n  - tap: {{text: Add, row: Desk Lamp}}\n"}),
        needs_phone=True,
    ),
    "baselines": Command(
        "run scenarios/new.yaml --update-baselines --timeout 30",
        _write({"scenarios/new.yaml": f"{WRITTEN}  - wait_for: {{id: guest}}\n  - assert_screenshot: start\n"}),
        needs_phone=True,
    ),
    "run": Command(
        "run scenarios/new.yaml --keep-screens --pixels never --timeout 30",
        _write({"scenarios/new.yaml": f"{WRITTEN}  - tap: {{id: guest}}\n"}),
        needs_phone=True,
        of_results=True,
    ),
}
