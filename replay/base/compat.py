"""Every use of a private name of pytest, pytest-xdist or adbutils. `benchmarks/versions.py` tries their versions."""

import socket
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pytest


class GeneratedModule:
    """A mixin for a `pytest.Module` that is built, not imported."""

    build: Callable[[], ModuleType]

    def _getobj(self) -> ModuleType:
        return self.build()


def run_phases(item: "pytest.Item", nextitem: "pytest.Item | None") -> "list[pytest.TestReport]":
    """The reports of the item's set-up, call and tear-down, which are run here but not logged."""
    from _pytest.runner import runtestprotocol

    return runtestprotocol(item, log=False, nextitem=nextitem)


def plain_mark(name: str) -> "pytest.Mark":
    """A mark of this name. `pytest.mark` itself would refuse one such as `issue:412`."""
    import pytest

    return pytest.Mark(name, (), {}, _ispytest=True)


def xfail_of(item: "pytest.Item") -> Any:
    """The `xfail` mark that applies, with its `reason`, `raises` and `strict`; or None."""
    from _pytest.skipping import xfailed_key

    return None if item.config.option.runxfail else item.stash.get(xfailed_key, None)


def add_to_last_line(terminal: Any, words: str, reports: "list[pytest.TestReport]") -> None:
    """Have pytest's closing line count these reports, as it does "passed"."""
    terminal._add_stats(words, reports)


def group_scheduler(config: "pytest.Config", log: object, group_of: Callable[[str], str]) -> Any:
    """An xdist scheduler that gives all the tests of a group to one worker."""
    from xdist.scheduler import LoadScopeScheduling

    scheduler = LoadScopeScheduling(config, log)
    scheduler._split_scope = group_of
    return scheduler


@cache
def adb_client_class() -> Any:
    """An adbutils client that starts no server, and sends without delay.

    adbutils' own would start a local server whichever one was meant, and leaves Nagle's 40 ms delay on.
    """
    import adbutils

    class Connection(adbutils.AdbConnection):  # type: ignore[misc]
        def _safe_connect(self) -> socket.socket:
            connection: socket.socket = self._create_socket()
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return connection

    class Client(adbutils.AdbClient):  # type: ignore[misc]
        def make_connection(self, timeout: float | None = None) -> Connection:
            connection = Connection(self.host, self.port)
            connection.conn.settimeout(timeout)
            return connection

    return Client
