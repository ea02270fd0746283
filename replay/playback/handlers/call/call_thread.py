"""Running a called function on another thread, so that a timeout or Ctrl-C need not wait for it.

The steps that it takes come back to the thread that drives the device, so none is under way once that has given up.
"""

import ctypes
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from replay.base.deadline import Deadline
from replay.playback.handlers.call.output import let_through

P = ParamSpec("P")
T = TypeVar("T")
_Task = tuple[Callable[[], Any], Future[Any]]

_POLL_SECONDS = 0.05


class GivenUp(BaseException):
    """The call's time is over. It is raised in the function too, where `except Exception` does not catch it."""


@dataclass
class _Helper:
    """One thread serves call after call, since some objects, such as a SQLite connection, keep to their thread."""

    calls: queue.SimpleQueue[_Task] = field(default_factory=queue.SimpleQueue)
    steps: queue.SimpleQueue[_Task | None] = field(default_factory=queue.SimpleQueue)
    given_up: bool = False

    def __post_init__(self) -> None:
        self.thread = threading.Thread(target=self._serve, name="replay-call", daemon=True)
        self.thread.start()

    def give_up(self) -> None:
        """Raise GivenUp in the thread. Python does so once the function is back from whatever it waits for."""
        self.given_up = True
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self.thread.ident or 0), ctypes.py_object(GivenUp))

    def _serve(self) -> None:
        _local.helper = self
        with suppress(GivenUp):
            while not self.given_up:
                _settle(*self.calls.get())
                self.steps.put(None)


class _Local(threading.local):
    def __init__(self) -> None:
        self.helper: _Helper | None = None
        """The helper that owns this thread."""
        self.idle: list[_Helper] = []
        self.is_calling = False
        """A function's own code runs on this thread."""


_local = _Local()


def wait_for(function: Callable[[], T], seconds: float | None, pause: Callable[[float], None]) -> T:
    """The function's result. Raises its error, GivenUp after `seconds`, or what `pause` raises to stop the run."""
    if seconds is None and threading.current_thread() is threading.main_thread():
        return _as_calling(True, function)  # Ctrl-C reaches it here.
    helper = _local.idle.pop() if _local.idle else _Helper()
    deadline, outcome = Deadline(float("inf") if seconds is None else seconds), Future[T]()
    helper.calls.put((partial(copy_context().run, function), outcome))
    try:
        while True:
            with suppress(queue.Empty):
                if (step := helper.steps.get(timeout=_POLL_SECONDS)) is None:
                    break
                with let_through():
                    _settle(*step, passing=(KeyboardInterrupt,))
            pause(0)
            if deadline.passed:
                raise GivenUp
    except BaseException:
        helper.give_up()
        raise
    _local.idle.append(helper)
    return outcome.result()


def on_driving_thread(method: Callable[P, T]) -> Callable[P, T]:
    """Decorate a method that takes a step, so that it runs on the thread that drives the device."""

    @wraps(method)
    def handed_back(*arguments: P.args, **keywords: P.kwargs) -> T:
        step, helper = partial(method, *arguments, **keywords), _local.helper
        if helper is None and _local.is_calling:
            with let_through():
                return _as_calling(False, step)
        if helper is None:
            return step()
        outcome = Future[T]()
        helper.steps.put((step, outcome))
        while not helper.given_up:
            with suppress(TimeoutError):
                outcome.exception(_POLL_SECONDS)
                break
        else:
            raise GivenUp
        return outcome.result()

    return handed_back


def _as_calling(is_calling: bool, function: Callable[[], T]) -> T:
    outer, _local.is_calling = _local.is_calling, is_calling
    try:
        return function()
    finally:
        _local.is_calling = outer


def _settle(function: Callable[[], T], outcome: Future[T], passing: tuple[type[BaseException], ...] = ()) -> None:
    try:
        outcome.set_result(function())
    except passing:
        raise
    except BaseException as error:
        outcome.set_exception(error)
