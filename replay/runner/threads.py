"""The workers of `replay run`: one thread for each device. Under pytest, pytest-xdist has this job."""

import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace

from replay.base.errors import DeviceError
from replay.playback.cases import Case
from replay.runner.runner import Runner


def run_cases(runner: Runner, cases: Sequence[Case], devices: Sequence[str], start: str | None = None) -> None:
    """Every case on every device or, with `split`, each on whichever is free.

    A lost device costs only its own cases. If none could be opened, that is raised, as is Ctrl-C once all have stopped.
    """
    shared = deque(cases)
    queues = [shared if runner.options.split else deque(cases) for _ in devices]
    lost: dict[str, DeviceError] = {}
    opened = threading.Event()

    def work(device: str, queue: deque[Case]) -> None:
        leases = runner.leases()
        try:
            while queue and not (runner.stop.is_set() or runner.gives_up):
                leases.take([device])
                opened.set()
                if case := _next(queue):
                    runner.play(replace(case, device=device), leases, start)
        except DeviceError as error:
            lost[device] = error
        except BaseException:
            runner.stop.set()
            raise
        finally:
            leases.release()

    with ThreadPoolExecutor(len(devices), "replay") as executor:
        try:
            workers = [executor.submit(work, *job) for job in zip(devices, queues, strict=True)]
            while wait(workers, 0.2).not_done:  # Windows delivers Ctrl-C only between waits.
                pass
        except KeyboardInterrupt:
            runner.stop.set()
            executor.shutdown()
            for device, queue in zip(devices, queues, strict=True):
                while queue and opened.is_set():
                    runner.begin(replace(queue.popleft(), device=device)).leave_out()
            raise
    for worker in workers:
        with suppress(KeyboardInterrupt):  # It only followed another worker's error.
            worker.result()
    if not opened.is_set():
        raise DeviceError("\n".join(map(str, lost.values())))
    for device, queue in zip(devices, queues, strict=True):
        if device in lost and runner.options.split:
            runner.tell(f"{device} was left out: {lost[device]}")
        while queue and device in lost:
            runner.begin(replace(queue.popleft(), device=device)).conclude(lost[device])
        while queue and runner.gives_up:
            runner.begin(replace(queue.popleft(), device=device)).leave_out()


def _next(queue: deque[Case]) -> Case | None:
    """The next case; None if another worker has taken the last."""
    with suppress(IndexError):
        return queue.popleft()
    return None
