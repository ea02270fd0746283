"""`replay demo`: record on one virtual phone, replay on the others, and show a refusal."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from replay.base.errors import UsageError
from replay.base.files import shown_path, write_whole
from replay.base.text import printable
from replay.runner.options import RunOptions

if TYPE_CHECKING:
    from replay.device.pool import DevicePool
    from replay.playback.cases import Case
    from replay.playback.events import Event
    from replay.runner.runner import Runner
    from replay.scenario.settings import Settings

_RECORDED_ON = "phone"
_FAULT = "overlay"
# All the phones share this process, so a step may wait for its turn on a small machine.
_SETTINGS = (
    b"# Written by `replay demo`, which may replace what is in this folder.\n[tool.android-replay]\ntimeout = 30\n"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path("replay-demo"), help="where to write (default: replay-demo)"
    )


def main(arguments: argparse.Namespace) -> int:
    from replay import virtual
    from replay.playback.cases import Case
    from replay.results.page import write_report
    from replay.results.summary import command_line
    from replay.runner.runner import Runner
    from replay.scenario.load import load_scenario

    settings = _lay_out(arguments.folder)
    others = [f"virtual:{name}" for name, one in virtual.PROFILES.items() if name != _RECORDED_ON and not one.habits]
    print("The phones in this demo are simulated. They are driven through a real adb server, as hardware would be.")
    with Runner(RunOptions(), arguments.folder) as runner:
        _heading(f"1. Record: a finger buys two things on virtual:{_RECORDED_ON}, and getevent reports its touches")
        path = record_checkout(runner.pool, settings)
        case = Case(load_scenario(path), settings)
        try:
            _heading("2. Replay: other sizes, fonts, themes, layouts and languages, and a build with no ids")
            passed = _replay(runner, case, others)
            _heading(f"3. Refuse: {virtual.FAULTS[_FAULT].description}")
            refused = _show_refusal(runner, case)
        finally:
            report = write_report(runner.folder)
    scenario = shown_path(path)
    _heading("What to look at")
    print(printable(f"  the report    {shown_path(report)}\n  the scenario  {scenario}"))
    print(printable(f"  another run   {command_line(['replay', 'run', scenario, '--device', 'virtual:phone+twin'])}"))
    return 0 if refused and passed else 1


def record_checkout(pool: "DevicePool", settings: "Settings") -> Path:
    from replay import virtual
    from replay.record.live.recording import LiveRecording
    from replay.record.terminal import Transcript

    path = settings.scenarios / "checkout.yaml"
    device = pool.open(f"virtual:{_RECORDED_ON}", steady=False)
    phone = pool.virtual_phone(device)
    with LiveRecording.start(device, settings, path, virtual.PACKAGE, overwrite=True, listener=Transcript()) as live:
        for gesture in virtual.CHECKOUT:
            live.wait_until_ready()
            gesture(phone)
            phone.wait_idle()
        live.wait_until_ready()
    device.close()
    return path


def _lay_out(folder: Path) -> "Settings":
    from replay.scenario.settings import load_settings

    marker = folder / "pyproject.toml"
    ours = marker.is_file() and marker.read_bytes() == _SETTINGS
    if folder.exists() and not ours and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} holds other things than the demo's; name an empty folder: replay demo FOLDER")
    write_whole(marker, _SETTINGS)
    return load_settings(folder)


def _replay(runner: "Runner", case: "Case", devices: Sequence[str]) -> bool:
    from replay.reporters.terminal import Progress, print_summary
    from replay.runner.threads import run_cases

    with Progress(devices) as progress:
        runner.listeners = [progress]
        run_cases(runner, [case], devices)
    print()
    print_summary(runner.results)
    return runner.exit_status == 0


def _show_refusal(runner: "Runner", case: "Case") -> bool:
    """Whether the replay stopped on a conflict with nothing touched, by the phone's own log."""

    from replay.playback.events import StepStarted
    from replay.reporters.terminal import Progress

    name, leases = f"virtual:{_RECORDED_ON}+{_FAULT}", runner.leases()
    received = runner.pool.virtual_phone(cast(Any, leases.take([name]))).actions

    def forget_earlier_steps(event: "Event") -> None:
        if isinstance(event, StepStarted):
            received.clear()

    with Progress([name]) as progress:
        runner.listeners = [progress, forget_earlier_steps]
        runner.play(replace(case, device=name, settings=replace(case.settings, timeout=3.0)), leases)
    result = runner.results[-1]
    if result.status == "interrupted":
        raise KeyboardInterrupt
    print(f"Actions that the phone received in that last step, by its own log: {len(received)}")
    return result.failure is not None and result.failure.kind == "Conflict" and not received


def _heading(text: str) -> None:
    from rich.console import Console

    Console(markup=False, highlight=False).print(f"\n{text}\n", style="bold", soft_wrap=True)
