"""Files, processes, properties and text filters."""

import hashlib
import re
import time

from replay.virtual.shell.call import Call, Failure, command, lines
from replay.virtual.shell.programs import SERVER_CLASS

DEEP_SLEEP = 7 * 3600 + 0.37
RELEASES = {28: "9", 30: "11", 31: "12", 33: "13", 34: "14", 35: "15", 37: "17"}


def _read(call: Call, path: str) -> bytes:
    if path == "/proc/uptime":
        seconds = call.system.now + DEEP_SLEEP * ("slept" in call.system.faults)
        return f"{seconds // 0.01 / 100:.2f} {seconds * 3.1:.2f}\n".encode()
    if path in ("/proc/net/tcp", "/proc/net/tcp6"):
        return _sockets(call, path.endswith("6")).encode()
    if (named := re.fullmatch(r"/proc/(\d+)/cmdline", path)) and int(named[1]) in call.system.programs:
        return "".join(f"{word}\0" for word in call.system.programs[int(named[1])]).encode()
    if path not in call.system.files:
        raise Failure(f"{call.name}: {path}: No such file or directory")
    return call.system.files[path]


def _sockets(call: Call, version_6: bool) -> str:
    """/proc/net/tcp or tcp6.

    Java's sockets are IPv6 ones, also for an IPv4 address. An address is in words of the machine's byte order.
    """
    server, anywhere = call.system.server, "0" * 32
    rows = [("1701A8C0:A3E2", "0A0200C0:01BB", "01")]
    if version_6:
        rows = [(f"{anywhere}:15B3", f"{anywhere}:0000", "0A")]
    if version_6 and server and call.system.listening:
        address = "0000000000000000FFFF00000100007F" if server.loopback else anywhere
        rows.append((f"{address}:{server.port:04X}", f"{anywhere}:0000", "0A"))
    rest = "00000000:00000000 00:00000000 00000000  2000        0 81234 1 0000000000000000 99 0 0 10 0"
    head = "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode"
    return lines(head, *(f"{at:4}: {' '.join(row)} {rest}" for at, row in enumerate(rows)))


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


@command("read", waits=True)
def read(call: Call) -> None:
    with call.running():
        call.await_hang_up()
    raise Failure("")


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
    deep = call.flag("-rf")
    quiet = call.flag("-f") | deep
    for path in call.args:
        if deep:
            call.system.files.remove_folder(path)
        if call.system.files.pop(path, None) is None and not quiet:
            raise Failure(f"rm: {path}: No such file or directory")


@command("mkdir")
def make_folder(call: Call) -> None:
    call.flag("-p")
    call.option("-m")
    call.system.files.made_folders.update(call.args)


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
    return call.system.processes | {words[0]: pid for pid, words in _programs(call).items()}


def _programs(call: Call) -> dict[int, list[str]]:
    """The running commands by pid. A server that has died is left out, though its command notices only later."""
    living = call.system.server and call.system.server.pid
    return {pid: words for pid, words in call.system.programs.items() if pid == living or SERVER_CLASS not in words}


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
    found = [str(pid) for pid, words in _programs(call).items() if re.search(call.args[0], " ".join(words))]
    if not found:
        raise Failure("")
    return lines(*found)


@command("kill")
def kill(call: Call) -> None:
    system = call.system
    for pid in (int(arg) for arg in call.args if not arg.startswith("-")):
        if pid not in _programs(call):
            reason = "Operation not permitted" if pid in system.processes.values() else "No such process"
            raise Failure(f"/system/bin/sh: kill: {pid}: {reason}")
        del system.programs[pid]
        if system.server and pid == system.server.pid:
            system.server = None


@command("getprop")
def getprop(call: Call) -> str:
    profile, faults = call.system.profile, call.system.faults
    maker = "Xiaomi" if faults & {"no-injection", "no-usb-install"} else profile.maker
    known = {
        "gsm.sim.state": ("ABSENT" if "no-sim" in faults else "LOADED") + ",ABSENT" * ("dual-sim" in faults),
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
        **({"persist.radio.multisim.config": "dsds"} if "dual-sim" in faults else {}),
        **({"persist.security.adbinstall": "1"} if maker == "Xiaomi" and "no-usb-install" not in faults else {}),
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
