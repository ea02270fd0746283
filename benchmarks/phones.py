"""A virtual phone in a process of its own, so that its drawing does not count as the driver's work."""

import multiprocessing
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Self

from replay import virtual


class PhoneProcess:
    def __init__(self, spec: str, **options: Any) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, spec, options), daemon=True)
        self._process.start()
        self.address: str = self._pipe.recv()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pipe.send(None)
        self._process.join()

    def ask(self, question: Callable[[virtual.VirtualPhone], Any]) -> Any:
        """The answer of a module-level function, called there with the phone."""
        self._pipe.send(question)
        return self._pipe.recv()


def _serve(pipe: Connection, spec: str, options: dict[str, Any]) -> None:
    with virtual.start(spec, **options) as phone:
        pipe.send(phone.address)
        while question := pipe.recv():
            pipe.send(question(phone))
