"""What the workers of one run tell each other."""

import json
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar, cast

from replay.base.files import write_whole

T = TypeVar("T")


class SharedState:
    """Values shared between the threads of one process."""

    def __init__(self) -> None:
        self._values: dict[str, object] = {}
        self._mutex = threading.Lock()

    def get(self, name: str) -> Any:
        """The value; None if no worker has put it."""
        return self._values.get(name)

    def put(self, name: str, value: object) -> None:
        self._values[name] = value

    def once(self, name: str, make: Callable[[], T]) -> T:
        """The value, which the first worker to ask for it makes."""
        with self._lock(name):
            if self.get(name) is None:
                self.put(name, make())
            return cast(T, self.get(name))

    def _lock(self, name: str) -> AbstractContextManager[object]:
        return self._mutex


class SharedFolder(SharedState):
    """Values shared between processes, as files. Nothing is written until there is a value."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, name: str) -> Any:
        try:
            return json.loads((self.folder / name).read_bytes())
        except OSError:
            return None

    def put(self, name: str, value: object) -> None:

        self.folder.mkdir(mode=0o700, exist_ok=True)
        write_whole(self.folder / name, json.dumps(value).encode())

    def _lock(self, name: str) -> AbstractContextManager[object]:
        from filelock import FileLock

        self.folder.mkdir(mode=0o700, exist_ok=True)
        return FileLock(self.folder / f"{name}.lock")
