"""Input, captures and logs."""

import queue
import struct
import time
from collections.abc import Iterator

from replay.virtual.android.core import LOG_LEVELS, RIVAL, LogEntry
from replay.virtual.android.keys import CODES, CTRL, SHIFT
from replay.virtual.android.panel import Event
from replay.virtual.android.touch import glide, hold, lift
from replay.virtual.shell.call import Call, Failure, command, lines
from replay.virtual.shell.dumpsys import PANELS, lit_panel
from replay.virtual.ui import paint

POLL = 0.05


def _key_code(name: str) -> int:
    return int(name) if name.isdigit() else CODES.get(name.lower().removeprefix("keycode_"), 0)


@command("input", waits=True)
def input_(call: Call) -> None:
    if call.args[:1] in (["touchscreen"], ["keyboard"]):
        del call.args[0]
    call.flag("--longpress")
    verb, *rest = call.args
    if verb in ("tap", "swipe", "draganddrop"):
        _input_touch(call, verb, [int(float(number)) for number in rest])
        return
    with call.system as system:
        if verb == "keyevent":
            for name in rest:
                system.keys.press(_key_code(name))
        elif verb == "keycombination" and system.profile.api >= 33:
            system.keys.press(_key_code(rest[-1]), CTRL if _key_code(rest[0]) == CODES["ctrl_left"] else SHIFT)
        elif verb != "text":
            call.refuse()
        elif rest[0].isascii():
            system.keys.type(rest[0].replace("%s", " "))
        else:
            raise Failure("java.lang.NullPointerException: Attempt to get length of null array", 255)


def _input_touch(call: Call, verb: str, numbers: list[int]) -> None:
    start = numbers[0], numbers[1]
    track = hold(start, 0)
    if verb != "tap":
        seconds = (numbers[4] if numbers[4:] else 300) / 1000
        wait = call.system.config.long_press + 0.01 if verb == "draganddrop" else 0
        track = hold(start, wait) + glide([(start, (numbers[2], numbers[3]))], seconds, round(seconds * 60), wait)
    call.system.touches.play(lift(track), injected=True)


@command("screencap", waits=True)
def screencap(call: Call) -> bytes | None:
    panel = call.option("-d")
    as_png = call.flag("-p") or "".join(call.args).endswith(".png")
    with call.system as system:
        frame = system.scene.frame
    if frame is None:
        raise Failure("")
    if (panel or PANELS[0]) != lit_panel(system):
        frame = paint.Frame(frame.size)
    data = (
        paint.png(frame)
        if as_png
        else struct.pack("<4I", *frame.size, 1, 1) + paint.render(frame).convert("RGBA").tobytes()
    )
    if not call.args:
        return data
    system.files[call.args[0]] = data
    return None


@command("getevent", waits=True)
def getevent(call: Call) -> None:
    inputs = call.system.inputs
    flags = "".join(arg[1:] for arg in call.args if arg.startswith("-"))
    paths = [arg for arg in call.args if not arg.startswith("-")]
    if set(flags) - set("ltpiq") or len(paths) > 1:
        call.refuse("Usage: getevent [-t] [-n] [-s switchmask] [-S] [-v [mask]] [-d] [-p] [-i] [-l] [-q] [device]", 1)
    devices = [device for device in inputs.devices if not paths or device.path in paths]
    if not devices:
        raise Failure(f"could not open {paths[0]}, No such file or directory")
    listing, head = bool(set(flags) & set("pi")), ""
    for number, device in enumerate(devices, 1):
        if listing or not (paths or "q" in flags):
            head += f'add device {number}: {device.path}\n  name:     "{device.name}"\n'
        if listing:
            head += device.listing("l" in flags, inputs.slot if device is inputs.panel else 0)
    if listing:
        call.emit(head)
        return
    waiting: queue.SimpleQueue[list[Event]] = queue.SimpleQueue()
    with call.system:
        inputs.listeners.append(waiting.put)
    try:
        call.emit(head)
        while not call.terminal.closed.is_set():
            events = [event for event in _drain(waiting) if not paths or event.path in paths]
            call.emit("".join(event.line(labels="l" in flags, times="t" in flags, paths=not paths) for event in events))
    finally:
        with call.system:
            inputs.listeners.remove(waiting.put)


def _drain(waiting: queue.SimpleQueue[list[Event]]) -> Iterator[Event]:
    try:
        yield from waiting.get(timeout=0.25)
        while True:
            yield from waiting.get_nowait()
    except queue.Empty:
        return


@command("uiautomator")
def uiautomator(call: Call) -> str:
    if call.args[:1] != ["dump"]:
        call.refuse()
    if call.system.server or RIVAL in call.system.processes:
        raise Failure("Killed", 137)
    path = call.args[1] if call.args[1:] else "/sdcard/window_dump.xml"
    tree = call.system.scene.dump(10_000, active_only=True)
    if path != "/dev/tty":
        call.system.files[path], tree = tree.encode(), ""
    return lines(f"{tree}UI hierchary dumped to: {path}")  # Android's own spelling


@command("logcat", waits=True)
def logcat(call: Call) -> None:
    buffers, formats = set(iter(lambda: call.option("-b"), None)), set(iter(lambda: call.option("-v"), None))
    once = call.flag("-d") or "-t" in call.args
    since, silent, clearing = call.option("-t", "-T"), call.flag("-s"), call.flag("-c")
    pid = call.option("--pid") or next((arg[6:] for arg in call.args if arg.startswith("--pid=")), "")
    specs = [arg for arg in call.args if not arg.startswith("--pid=")]
    if any(spec.startswith("-") for spec in specs):
        call.refuse("logcat: Unknown option", 1)
    levels = {"*": "S" if silent else "V"} | {spec.partition(":")[0]: spec.partition(":")[2] or "V" for spec in specs}

    def wanted(entry: LogEntry) -> bool:
        loud = LOG_LEVELS.index(entry.level) >= LOG_LEVELS.index(levels.get(entry.tag, levels["*"]))
        return loud and pid in ("", str(entry.pid)) and (buffers != {"crash"} or entry.tag == "AndroidRuntime")

    with call.system as system:
        if clearing:
            system.logcat.clear()
            return
        entries = _since(list(system.logcat), since)
    newest = time.time()
    call.emit(lines("--------- beginning of main") if entries else "")
    while True:
        call.emit(lines(*(_format(entry, "epoch" in formats) for entry in entries if wanted(entry))))
        if once or call.terminal.closed.wait(POLL):
            return
        with system:
            entries = [entry for entry in system.logcat if entry.when > newest]
        newest = entries[-1].when if entries else newest


def _since(entries: list[LogEntry], since: str | None) -> list[LogEntry]:
    if since is None:
        return entries
    if since.isdigit():
        return entries[-int(since) :]
    if " " in since:
        return [entry for entry in entries if _format(entry, False) >= since]
    return [entry for entry in entries if entry.when >= float(since)]


def _format(entry: LogEntry, epoch: bool) -> str:
    clock = f"{int(entry.when):19d}" if epoch else time.strftime("%m-%d %H:%M:%S", time.localtime(entry.when))
    stamp = f"{clock}.{int(entry.when % 1 * 1000):03d}"
    return f"{stamp} {entry.pid:5d} {entry.pid:5d} {entry.level} {entry.tag:<8}: {entry.message}"
