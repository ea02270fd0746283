"""Run an adb server for as long as standard input stays open. Run as a script, with the standard library alone.

The system closes that pipe however its owner ends, even by SIGKILL, on every platform.
"""

import os
import subprocess
import sys
import tempfile
import threading


def main(adb: str, port: str) -> None:
    with tempfile.TemporaryDirectory(prefix="replay-adb-", ignore_cleanup_errors=True) as home:
        # It must not claim the user's phones or emulators, nor use their keys.
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("ADB_", "ANDROID_"))}
        environment |= {"HOME": home, "ANDROID_USER_HOME": home, "TMPDIR": home}
        environment |= {"ADB_MDNS": "0", "ADB_EMU": "0", "ADB_USB": "0", "ADB_LOCAL_TRANSPORT_MAX_PORT": "5554"}
        server = subprocess.Popen([adb, "-P", port, "server", "nodaemon"], stdin=subprocess.DEVNULL, env=environment)

        def watch() -> None:
            os.read(sys.stdin.fileno(), 1)
            server.kill()

        threading.Thread(target=watch, daemon=True).start()
        server.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
