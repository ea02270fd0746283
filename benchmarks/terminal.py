"""The user's end of a command's standard input and output."""

import os
import re
import signal
import socket
from contextlib import suppress

_SILENCE_SECONDS = 120


class Terminal:
    def __init__(self, connection: socket.socket, process_id: int) -> None:
        connection.settimeout(_SILENCE_SECONDS)
        self._connection, self._process_id = connection, process_id
        self._lines = connection.makefile(errors="replace")
        self.printed = ""
        self.told_of_error = False
        """A server says so in its answer, and not in its exit status."""

    def wait_for(self, pattern: str) -> str:
        """Raises a ConnectionError if the command ends first."""
        for line in self._lines:
            self.printed += line
            if found := re.search(pattern, re.sub("[\0\1]", "", line)):
                return found[0]
        raise ConnectionError("the command has ended")

    def type(self, line: str) -> None:
        self._connection.sendall(f"{line}\n".encode())

    def end_input(self) -> None:
        self._connection.shutdown(socket.SHUT_WR)

    def interrupt(self) -> None:
        os.kill(self._process_id, signal.SIGINT)

    def read_to_end(self) -> None:
        with self._connection, self._lines, suppress(ConnectionError):
            self.wait_for("(?!)")
