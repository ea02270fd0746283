"""`replay record`: turn touches on a device into a scenario."""

import argparse
import getpass
import os
import shlex
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from replay.base.errors import UsageError
from replay.base.files import from_here
from replay.base.terminal import read_line
from replay.base.text import counted, printable, quoted
from replay.cli import connect
from replay.device.protocol import Device, shell_of
from replay.device.specs import is_appium
from replay.scenario.load import load_scenario
from replay.scenario.paths import scenario_path
from replay.scenario.settings import Settings, load_settings
from replay.scenario.steps import ActionStep
from replay.scenario.variables import names_in

if TYPE_CHECKING:
    from replay.record.live.recording import LiveRecording
    from replay.record.recorder import Recorder
    from replay.record.terminal import Transcript
    from replay.scenario.model import Scenario

_PERSONAL_TEXTS_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="writes scenarios/NAME.yaml and snapshots/NAME/")
    connect.add_device_argument(parser)
    parser.add_argument("--app", metavar="PACKAGE", help="the app to record (default: the one in the foreground)")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--clear", action="store_true", help="clear the app's data first, now and in every replay")
    start.add_argument("--keep", action="store_true", help="restart the app and keep its data (default: ask, or keep)")
    start.add_argument(
        "--after", metavar="N", type=int, help="replay the first N steps of NAME, record on from there, keep the rest"
    )
    start.add_argument(
        "--start-with", metavar="FLOW", help="play this sub-flow, such as a login, and record from there"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace the steps of NAME if it exists")
    parser.add_argument(
        "--confirm",
        action=argparse.BooleanOptionalAction,
        help="replay once at the end, and drop from the effects what varied (default: ask)",
    )


def main(arguments: argparse.Namespace) -> int:
    from replay.record.terminal import HELP, Commands, Transcript
    from replay.record.writer import ScenarioWriter, refuse_to_overwrite, replacing, what_is_kept

    settings = load_settings(Path.cwd())
    path = scenario_path(settings, arguments.name)
    spec = arguments.device or next(iter(settings.devices), "")
    if is_appium(spec):
        raise UsageError("Appium does not tell where a finger touches; record in a browser with `replay studio`")
    if arguments.after is not None and (arguments.overwrite or arguments.app):
        raise UsageError("--after goes on with a scenario as it is, so it takes neither --overwrite nor --app")
    if arguments.after is None and path.exists() and not arguments.overwrite:
        arguments.overwrite = _ask(f"{from_here(path)} exists. Replace its steps and snapshots?", default=False)
        if not arguments.overwrite:
            refuse_to_overwrite(path)
    transcript = Transcript()
    flow = _first_flow(arguments.start_with, settings, path) if arguments.start_with else None
    if arguments.overwrite and path.exists():
        transcript.say(f"{from_here(path)} exists. {what_is_kept(path)}")
    with connect.open_device(spec, steady=False) as device:
        transcript.say(f"Recording {from_here(path)} on {device.name}. Touch the phone when it says “ready”, or type:")
        transcript.say(HELP)
        if device.name.startswith("virtual:"):
            transcript.say("A virtual phone has no glass to touch: use `replay studio` to record on one.")
        with replacing(settings, path) if arguments.overwrite else nullcontext(path) as draft:
            live = (
                _start_after(flow, arguments.app, device, settings, draft, transcript)
                if flow
                else _start(arguments, device, settings, draft, transcript)
            )
            recorder, interrupted = live.session.recorder, False
            try:
                with live:
                    Commands(live, transcript.say).serve()
            except KeyboardInterrupt:
                interrupted = True  # It is one of the ways to finish.
            except BaseException:
                _summarise(recorder, transcript)
                raise
            if (question := recorder.pads.question) and _is_attended() and not interrupted:
                recorder.pads.answer(is_secret=_ask(question, default=True))
        if draft != path:
            if len(recorder.steps) < 2:
                transcript.say(f"\nNothing was recorded, so {from_here(path)} stays as it was.")
                return 0
            recorder.writer = ScenarioWriter(settings, path)
        _summarise(recorder, transcript)
        if arguments.after is not None and recorder.position > arguments.after:
            new = "-".join(dict.fromkeys(map(str, (arguments.after + 1, recorder.position))))
            command = shlex.join(["replay", "review", "--offer", f"{arguments.name}:{new}"])
            transcript.say(f"If other scenarios need the new steps too: {command}")
        if interrupted:
            raise KeyboardInterrupt
        return _confirm(live, transcript) if _confirms(arguments, live.session.recorder) else 0


def _start(
    arguments: argparse.Namespace, device: "Device", settings: Settings, path: Path, transcript: "Transcript"
) -> "LiveRecording":
    from replay.record.live.recording import LiveRecording
    from replay.record.session import RecordingSession

    if arguments.after is not None:
        return LiveRecording.resume(RecordingSession.open(device, settings, path, transcript), arguments.after)
    app = arguments.app or _foreground_app(device)
    question = f"Clear the data of {app} first, so that every replay starts the same?"
    clear = arguments.clear or (not arguments.keep and _ask(question, default=False))
    return LiveRecording.start(
        device,
        settings,
        path,
        app,
        mode="clear" if clear else "restart",
        overwrite=arguments.overwrite,
        listener=transcript,
    )


def _first_flow(name: str, settings: Settings, path: Path) -> "Scenario":
    from replay.scenario.check.preflight import preflight

    flow = load_scenario(Path(name).absolute() if Path(name).is_file() else scenario_path(settings, name))
    if flow.path.resolve() == path.resolve():
        raise UsageError("a scenario cannot start with itself; to record on from one of its steps, use --after")
    preflight(flow, settings)
    return flow


def _start_after(
    flow: "Scenario", app: str | None, device: "Device", settings: Settings, path: Path, transcript: "Transcript"
) -> "LiveRecording":
    from replay.record.live.recording import LiveRecording
    from replay.record.recorder import Recorder
    from replay.record.session import RecordingSession
    from replay.record.writer import run_step
    from replay.scenario.check.preflight import preflight

    app = app or (None if names_in(flow.app) else flow.app)
    is_new = not path.exists()
    recorder = Recorder.begin(settings, path, app, run_step(flow.path, path), transcript)
    for secret in preflight(flow, settings):
        recorder.registry.learn(secret)
    try:
        return LiveRecording.resume(RecordingSession(device, recorder), 1)
    except BaseException:
        if is_new:
            path.unlink()
        raise


def _foreground_app(device: "Device") -> str:

    if device.name.startswith("virtual:"):
        from replay import virtual

        return virtual.PACKAGE
    package = device.read(pixels=False).package
    home_intent = ["-c", "android.intent.category.HOME", "-a", "android.intent.action.MAIN"]
    home = shell_of(device).shell(["cmd", "package", "resolve-activity", "--brief", *home_intent])
    if not package or f"{package}/" in home or "launcher" in package or package == "com.android.systemui":
        raise UsageError("no app is in the foreground; open the one to record, or name it with --app PACKAGE")
    return package


def _summarise(recorder: "Recorder", transcript: "Transcript") -> None:
    say, count = transcript.say, len(recorder.steps)
    say(f"\nSaved {counted(count, 'step')} in {from_here(recorder.path)}.")
    doubted = [str(number) for number, step in enumerate(recorder.steps, 1) if getattr(step, "review", None)]
    if doubted:
        say(f"To review: step {', '.join(doubted)}. Check each in the file, then delete its `review` key.")
    if recorder.variables:
        say(f"Secrets were left out. A replay reads them from the environment: {', '.join(recorder.variables)}.")
    if personal := recorder.personal_texts():
        say("This captured text looks personal. To mask it before you commit, see `replay redact --help`.")
        for found in personal[:_PERSONAL_TEXTS_SHOWN]:
            say(f"  {found.kind}: {quoted(found.text)}")
        if len(personal) > _PERSONAL_TEXTS_SHOWN:
            say(f"  and {len(personal) - _PERSONAL_TEXTS_SHOWN} more")


def _confirms(arguments: argparse.Namespace, recorder: "Recorder") -> bool:
    if arguments.confirm is not None:
        return bool(arguments.confirm)
    risky = [
        str(number) for number, step in enumerate(recorder.steps, 1) if isinstance(step, ActionStep) and step.risky
    ]
    warning = f" That takes the risky step {', '.join(risky)} again." if risky else ""
    question = f"Replay it once now, to confirm it and drop what varies between runs?{warning}"
    return len(recorder.steps) > 1 and _is_attended() and _ask(question, default=not risky)


def _confirm(live: "LiveRecording", transcript: "Transcript") -> int:
    from replay.playback.events import Event, StepStarted
    from replay.record.live.rerecord import confirm_and_rerecord

    def show(event: Event) -> None:
        if isinstance(event, StepStarted):
            transcript.say(f"{event.number:>3}  {event.title}")

    session = live.session
    session.export_secrets()
    for name in session.recorder.variables:
        if not os.environ.get(name) and _is_attended():
            os.environ[name] = getpass.getpass(f"{name} (not shown, not stored): ")
    transcript.say("\nConfirming:")
    replayed = confirm_and_rerecord(session, live.unread, [show])
    for index in replayed.rerecorded:
        transcript.say(
            f"Step {index + 1} was recorded again, and needs no review: {session.recorder.steps[index].caption}"
        )
    confirmation = replayed.confirmation
    for narrowing in confirmation.dropped:
        for edit in narrowing.edits:
            transcript.say(f"Step {narrowing.index + 1} differed between the two runs: {edit.old} is now {edit.new}")
    result = confirmation.result
    if result.status == "interrupted":
        raise KeyboardInterrupt
    if result.failure is None:
        transcript.say("The recording replays.")
        return 0
    transcript.say(f"The recording is saved, but did not replay:\n{result.failure.message}")
    if result.failure.kind == "Unverified":
        transcript.say("If that text may vary, do `replay run` and then `replay review`.")
    return result.failure.exit_status


def _is_attended() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _ask(question: str, *, default: bool) -> bool:
    if not _is_attended():
        return default
    print(printable(f"{question} [{'Y/n' if default else 'y/N'}] "), end="", flush=True)
    line = read_line()
    return line.strip().casefold() in ("y", "yes") or (default and bool(line) and not line.strip())
