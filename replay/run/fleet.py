"""Replay cases on several devices at once, each on a thread of its own."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from replay.base.errors import DeviceError, ReplayError
from replay.device.protocol import Device
from replay.run.approver import Approver
from replay.run.cases import Case
from replay.run.events import Listener, ScenarioFinished, ScenarioResult, ScenarioStarted
from replay.run.player import Player
from replay.run.results import failure_of

# After Ctrl-C, a thread that is only waiting for someone else's lease has nothing to tidy up.
_OPENING_GRACE_SECONDS = 10.0


class Fleet:
    def __init__(
        self,
        open_device: Callable[[str], Device],
        *,
        listeners: Sequence[Listener] = (),
        approver: Approver | None = None,
        update_baselines: bool = False,
        stop: threading.Event | None = None,
    ) -> None:
        self.results: list[ScenarioResult] = []
        """The verdicts so far, which a caller can still read after an error."""
        self._open_device = open_device
        self._listeners = listeners
        self._approver = approver
        self._update_baselines = update_baselines
        self._stop = stop or threading.Event()
        self._errors: list[BaseException] = []
        self._lost: dict[str, DeviceError] = {}
        self._opened: set[str] = set()
        self._holders: set[threading.Thread] = set()

    def run(
        self, cases: Sequence[Case], devices: Sequence[str], *, split: bool = False, start: str | None = None
    ) -> None:
        """Every case on every device or, with `split`, each on whichever is free.

        A lost device costs only its own cases. If none could be opened, that is raised, as is Ctrl-C once all have
        stopped.
        """
        shared = deque(cases)
        queues = [shared if split else deque(cases) for _ in devices]
        self._serve_all([(name, queue, start) for name, queue in zip(devices, queues, strict=True)])
        if self._errors:
            raise self._errors[0]
        if not self._opened:
            raise DeviceError("\n".join(map(str, self._lost.values())))
        for name, queue in zip(devices, queues, strict=True):
            while queue and name in self._lost:
                self._write_off(queue.popleft(), name)

    @property
    def lost(self) -> dict[str, DeviceError]:
        return dict(self._lost)

    def _serve_all(self, jobs: Sequence[tuple[str, deque[Case], str | None]]) -> None:
        # `Thread.join` is no use here: once it is interrupted, Python takes the thread for finished.
        finished = [threading.Event() for _ in jobs]
        threads = [
            threading.Thread(target=self._serve, args=(*job, done), name=f"replay {job[0]}", daemon=True)
            for job, done in zip(jobs, finished, strict=True)
        ]
        try:
            for thread in threads:
                thread.start()
            for done in finished:
                while not done.wait(0.2):  # Windows delivers Ctrl-C only between waits.
                    pass
        except KeyboardInterrupt:
            self._stop.set()
            give_up = time.monotonic() + _OPENING_GRACE_SECONDS
            for thread, done in zip(threads, finished, strict=True):
                while not done.wait(0.05) and (thread in self._holders or time.monotonic() < give_up):
                    pass
            raise

    def _serve(self, name: str, queue: deque[Case], start: str | None, done: threading.Event) -> None:
        try:
            while queue and not self._stop.is_set():
                try:
                    device = self._open_device(name)
                except DeviceError as error:
                    self._lost[name] = error
                    return
                self._opened.add(name)
                self._holders.add(threading.current_thread())
                try:
                    self._play_until_trouble(device, queue, start)
                finally:
                    with suppress(DeviceError):
                        device.close()
                    self._holders.discard(threading.current_thread())
        except BaseException as error:
            self._errors.append(error)
            self._stop.set()
        finally:
            done.set()

    def _play_until_trouble(self, device: Device, queue: deque[Case], start: str | None) -> None:
        """After device trouble the device is opened afresh, which mends what can be mended."""
        while not self._stop.is_set():
            try:
                case = queue.popleft()
            except IndexError:
                return
            player = Player(
                device,
                case.settings,
                listeners=self._listeners,
                approver=self._approver,
                update_baselines=self._update_baselines,
                stop=self._stop,
            )
            result = player.play(
                case.scenario,
                variables=case.variables,
                variant=case.variant,
                start=start,
                reruns=case.settings.reruns,
                configuration=case.configuration,
            )
            self.results.append(result)
            if result.status == "device trouble":
                return

    def _write_off(self, case: Case, device: str) -> None:
        """A case that never ran is reported, so that a lost device cannot leave a run green."""
        scenario = case.scenario
        started = ScenarioStarted(name=scenario.name, path=scenario.path, device=device, variant=case.variant)
        result = ScenarioResult(
            name=scenario.name,
            path=scenario.path,
            device=device,
            variant=case.variant,
            status="device trouble",
            seconds=0.0,
            steps=(),
            failure=failure_of(self._lost[device], str),
        )
        self.results.append(result)
        for event in (started, ScenarioFinished(scenario=started, result=result)):
            for listener in self._listeners:
                listener(event)


def exit_status(results: Sequence[ScenarioResult]) -> int:
    """A failed scenario outranks device trouble, which a CI job may answer by trying again."""
    statuses = {result.failure.exit_status for result in results if result.failure}
    return next((status for status in (2, ReplayError.exit_status, DeviceError.exit_status) if status in statuses), 0)
