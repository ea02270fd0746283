"""The engine's own process, which can be ended whatever a script is doing. It imports nothing of `replay`.

Each line of its input is a script to run, or the answer to a question that it has printed. The engine has no way to
files or to the network but those questions.
"""

import json
import os
import queue
import signal
import sys
import threading
from pathlib import Path

import quickjs

_lines: queue.SimpleQueue[str] = queue.SimpleQueue()


def _listen() -> None:
    for line in sys.stdin:
        _lines.put(line)
    os._exit(0)  # The run is gone, and an endless script must not outlive it.


def _say(message: str) -> None:
    sys.stdout.buffer.write(message.encode() + b"\n")
    sys.stdout.buffer.flush()


def _ask(question: str) -> str:
    _say(question)
    return _lines.get()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_listen, daemon=True).start()
    context = quickjs.Context()
    context.set_memory_limit(int(sys.argv[1]))
    context.add_callable("ask", _ask)
    hooks = context.eval(Path(__file__).with_name("globals.js").read_text(encoding="utf-8"))
    start, finish = hooks(0), hooks(1)
    _say(json.dumps(["ready", None]))
    while True:
        start(_lines.get())
        while context.execute_pending_job():
            pass
        _say(finish())


if __name__ == "__main__":
    main()
