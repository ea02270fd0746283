"""A scenario's own commands for the phone's shell, and the commands that undo them."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

import msgspec

from replay.base.errors import Unverified, UsageError
from replay.base.files import write_whole
from replay.device.adb.link import Link, Output, Words
from replay.device.failures import Silence, at_most_once
from replay.device.protocol import Device


class UndoJournal:
    """The pending commands that undo `shell` steps. They are kept on the host, so that a killed run loses none."""

    def __init__(self, backup: Path | None) -> None:
        """`backup` is the journal of the same device's settings."""
        self._path = backup and backup.with_suffix(".undo")
        self._owed: list[list[str]] = []

    def add(self, words: Words) -> None:
        self._owed.append(list(words))
        self._save()

    def remove(self, words: Words) -> None:
        if list(words) in self._owed:
            self._owed.remove(list(words))
            self._save()

    def run_leftovers(self, link: Link) -> None:
        """Send the undo commands that a killed run left, last first and each at most once."""
        with suppress(OSError, ValueError):
            self._owed = msgspec.json.decode(self._path.read_bytes(), type=list[list[str]]) if self._path else []
        while self._owed:
            words = self._owed.pop()
            self._save()
            with suppress(Unverified):
                Command(link, self, words, None, link.timeouts.call).run()

    def _save(self) -> None:
        if self._path and self._owed:
            write_whole(self._path, msgspec.json.encode(self._owed))
        elif self._path:
            self._path.unlink(missing_ok=True)


@dataclass(frozen=True)
class Command:
    """A shell command that is ready to be sent. It and its undo command are each sent at most once."""

    link: Link
    journal: UndoJournal
    words: Words
    undo_words: Words | None
    seconds: float

    def run(self) -> Output:
        return self._send(self.words, self.seconds)

    def undo(self) -> Output:
        assert self.undo_words
        self.journal.remove(self.undo_words)
        return self._send(self.undo_words, max(self.seconds, self.link.timeouts.call))

    def _send(self, words: Words, seconds: float) -> Output:
        def attempt() -> Output:
            with at_most_once():
                try:
                    return self.link.run_once(words, seconds=seconds)
                except Silence:
                    raise Unverified(f"{words[0]} did not end within {seconds:g} s") from None

        return self.link.insist(attempt)


@runtime_checkable
class CommandDevice(Device, Protocol):
    """A device that takes the `shell` step."""

    def command(self, words: Words, undo: Words | None, seconds: float) -> Command:
        """A command that is not yet sent. Without `undo`, one is worked out for a setting or a property."""


def commands_of(device: Device) -> CommandDevice:
    if not isinstance(device, CommandDevice):
        raise UsageError(f"{device.name} has no Android shell, which this step needs")
    return device


def prepare_command(link: Link, journal: UndoJournal, words: Words, undo: Words | None, seconds: float) -> Command:
    return Command(link, journal, words, undo or _undo_command(link, list(words)), seconds)


def _undo_command(link: Link, words: list[str]) -> Words | None:
    """The command that brings back the present value of what these words set."""
    match words:
        case ["setprop", name, _]:
            return "setprop", name, link.run("getprop", name).text.rstrip("\r\n")
        case ["settings", "--user", user, "put" | "delete", table, name, *_]:
            program = ["settings", "--user", user]
        case ["settings", "put" | "delete", table, name, *_]:
            program = ["settings"]
        case _:
            return None
    output = link.run(*program, "get", table, name)
    if output.status:
        return None
    value = output.text.rstrip("\r\n")
    return [*program, "delete", table, name] if value == "null" else [*program, "put", table, name, value]
