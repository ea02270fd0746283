"""`app_process`: the uiautomator2 server, and the clipboard's keeper. No bytecode runs: a class is known by name."""

from replay.virtual.android.core import RIVAL, Clip, ServerProcess
from replay.virtual.shell.call import Call, Failure, command

SERVER_CLASS = "com.wetest.uia2.Main"
ALREADY_REGISTERED = (
    "java.lang.IllegalStateException: UiAutomationService "
    "android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@5c1a7e2already registered!"
)
POLL = 0.05


@command("app_process", waits=True)
def app_process(call: Call) -> None:
    with call.system as system:
        path = [system.files.get(name, b"") for name in call.environment.get("CLASSPATH", "").split(":")]
    jar = next((at for at, content in enumerate(path) if content.startswith(b"PK")), None)
    if jar is not None and call.args[1:2] == [SERVER_CLASS]:
        # The first file that has a class wins.
        _serve(call, any(b"NanoHTTPD$DefaultServerSocketFactory;" in content for content in path[:jar]))
    elif jar is not None and call.args[1:] == ["replay.ClipboardKeeper"] and b"/ClipboardKeeper;" in b"".join(path):
        _keep_clipboard(call)
    else:
        raise Failure("Aborted", 134)


def _serve(call: Call, has_other_socket: bool) -> None:
    system = call.system
    with call.running() as pid:
        process = ServerProcess(
            pid, int(call.option("-p") or 9008), has_other_socket and "open-server" not in system.faults
        )
        with system:
            taken = system.server is not None or RIVAL in system.processes
            if not taken:
                system.server, system.listening = process, True
        try:
            call.emit("[server] INFO: [UiAutomator2Server] Starting Server\n")
            if taken:
                raise Failure(ALREADY_REGISTERED, 137)
            while system.server == process and not call.terminal.closed.wait(POLL):
                pass
        finally:
            with system:
                if system.server == process:
                    system.server = None


def _keep_clipboard(call: Call) -> None:
    with call.running() as pid:
        kept = call.system.clip or Clip("")
        call.emit("kept\n")
        call.await_hang_up()
        with call.system as system:
            if pid in system.programs:
                system.copy(kept, preview=False)
