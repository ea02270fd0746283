"""Files, processes, properties and text filters."""

import hashlib
import re
import time

from replay.virtual.shell.call import Call, Failure, command, lines

DEEP_SLEEP = 7 * 3600 + 0.37
RELEASES = {28: "9", 30: "11", 31: "12", 33: "13", 34: "14", 35: "15", 37: "17"}


def _read(call: Call, path: str) -> bytes:
    if path == "/proc/uptime":
        seconds = call.system.now + DEEP_SLEEP * ("slept" in call.system.faults)
        return f"{seconds // 0.01 / 100:.2f} {seconds * 3.1:.2f}\n".encode()
    if path not in call.system.files:
        raise Failure(f"{call.name}: {path}: No such file or directory")
    return call.system.files[path]


@command("echo")
def echo(call: Call) -> str:
    return " ".join(call.args[1:]) if call.args[:1] == ["-n"] else lines(" ".join(call.args))


@command("true", "false")
def status(call: Call) -> None:
    if call.name == "false":
        raise Failure("")


@command("sleep", waits=True)
def sleep(call: Call) -> None:
    call.terminal.closed.wait(float(call.args[0]))


@command("cat")
def cat(call: Call) -> bytes:
    return b"".join(_read(call, path) for path in call.args) if call.args else call.stdin


@command("md5sum")
def md5sum(call: Call) -> str:
    return lines(
        *(f"{hashlib.md5(_read(call, path), usedforsecurity=False).hexdigest()}  {path}" for path in call.args)
    )


@command("rm")
def remove(call: Call) -> None:
    quiet = call.flag("-f") | call.flag("-rf")
    for path in call.args:
        if call.system.files.pop(path, None) is None and not quiet:
            raise Failure(f"rm: {path}: No such file or directory")


@command("grep")
def grep(call: Call) -> str:
    most = int(call.option("-m") or 0) or None
    flags = "".join(arg[1:] for arg in call.args if arg.startswith("-"))
    pattern = next((arg for arg in call.args if not arg.startswith("-")), None)
    if pattern is None or set(flags) - set("EFiv"):
        call.refuse("grep: bad usage", 2)
    if "F" in flags:
        pattern = re.escape(pattern)
    elif "E" not in flags:  # in a basic expression these are special only when escaped
        pattern = re.sub(r"\\?[|(){}+?]", lambda match: match[0][1:] or "\\" + match[0], pattern)
    wanted = re.compile(pattern, re.IGNORECASE if "i" in flags else 0)
    found = [
        line for line in call.stdin.decode(errors="replace").splitlines() if bool(wanted.search(line)) ^ ("v" in flags)
    ]
    if not found:
        raise Failure("")
    return lines(*found[:most])


@command("head", "tail")
def head(call: Call) -> bytes:
    count, rows = int(call.option("-n") or (call.args[0][1:] if call.args else 10)), call.stdin.splitlines(True)
    return b"".join(rows[:count] if call.name == "head" else rows[max(0, len(rows) - count) :])


@command("date")
def date(call: Call) -> str:
    now, layout = time.time(), call.args[0].removeprefix("+") if call.args else "%a %b %d %H:%M:%S %Z %Y"
    layout = layout.replace("%s", str(int(now))).replace("%N", f"{int(now % 1 * 1e9):09d}")
    return lines(time.strftime(layout, time.localtime(now)))


def _processes(call: Call) -> dict[str, int]:
    server = call.system.server
    return call.system.processes | ({"app_process": server[0]} if server else {})


@command("ps")
def ps(call: Call) -> str:
    everything = call.flag("-A") | call.flag("-e")
    if call.args:
        call.refuse(f"ps: Unknown option '{call.args[0]}'", 1)
    listed = _processes(call) if everything else {"sh": 9001, "ps": 9002}
    rows = (
        f"{'u0_a188' if '.' in name else 'shell':<12} {pid:>5}     1 14502812 120448 0                   0 S {name}"
        for name, pid in listed.items()
    )
    return lines("USER           PID  PPID      VSZ    RSS WCHAN            ADDR S NAME", *rows)


@command("pidof")
def pidof(call: Call) -> str:
    found = [str(pid) for name, pid in _processes(call).items() if name in call.args]
    if not found:
        raise Failure("")
    return lines(" ".join(found))


@command("pgrep")
def pgrep(call: Call) -> str:
    if not call.flag("-f") or len(call.args) != 1:
        call.refuse("pgrep: bad usage", 2)
    server = call.system.server
    if not server or not re.search(call.args[0], f"app_process / com.wetest.uia2.Main -p {server[1]}"):
        raise Failure("")
    return lines(str(server[0]))


@command("kill")
def kill(call: Call) -> None:
    for pid in (int(arg) for arg in call.args if not arg.startswith("-")):
        if not call.system.server or pid != call.system.server[0]:
            reason = "Operation not permitted" if pid in call.system.processes.values() else "No such process"
            raise Failure(f"/system/bin/sh: kill: {pid}: {reason}")
        call.system.server = None


@command("getprop")
def getprop(call: Call) -> str:
    profile = call.system.profile
    maker = "Xiaomi" if "no-injection" in call.system.faults else profile.maker
    known = {
        "ro.build.characteristics": "tablet" if profile.name == "tablet" else "nosdcard",
        "ro.build.version.release": RELEASES[profile.api],
        "ro.build.version.sdk": str(profile.api),
        "ro.product.brand": maker,
        "ro.product.cpu.abi": "arm64-v8a",
        "ro.product.locale": "en-US",
        "ro.product.manufacturer": maker,
        "ro.product.model": f"Virtual {profile.name}",
        "ro.product.name": f"virtual_{profile.name}",
        "ro.serialno": call.system.serial,
        "ro.sf.lcd_density": str(profile.density),
        "sys.boot_completed": "1" if call.system.now >= call.system.booted_at else "",
        **({"persist.sys.locale": profile.locale} if profile.locale != "en-US" else {}),
        **call.system.properties,
    }
    if call.args:
        return lines(known.get(call.args[0]) or "".join(call.args[1:2]))
    return lines(*(f"[{name}]: [{value}]" for name, value in sorted(known.items())))


@command("setprop")
def setprop(call: Call) -> None:
    name, value = call.args
    if not name.startswith(("log.tag.", "debug.")):
        raise Failure(f"Failed to set property '{name}' to '{value}'.\nSee dmesg for error reason.")
    call.system.properties[name] = value
