"""Notes that the processes of one pytest run leave for each other. Nothing is written until there is one."""

import json
import shutil
import tempfile
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import pytest

T = TypeVar("T")

_HANDED = "android_replay_board"
_BOARD = pytest.StashKey["Board"]()


class Board:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @classmethod
    def of(cls, config: pytest.Config) -> "Board":
        if _BOARD not in config.stash:
            folder = getattr(config, "workerinput", {}).get(_HANDED)
            if folder is None:
                folder = Path(tempfile.gettempdir(), f"android-replay-{uuid.uuid4().hex}")
                config.add_cleanup(partial(shutil.rmtree, folder, ignore_errors=True))
            config.stash[_BOARD] = cls(Path(folder))
        return config.stash[_BOARD]

    def hand_to(self, worker_input: dict[str, object]) -> None:
        worker_input[_HANDED] = str(self._folder)

    def get(self, name: str) -> Any:
        """None if nobody has left this note."""
        try:
            return json.loads((self._folder / name).read_bytes())
        except OSError:
            return None

    def put(self, name: str, value: object) -> None:
        from replay.base.files import write_whole

        self._folder.mkdir(mode=0o700, exist_ok=True)
        write_whole(self._folder / name, json.dumps(value).encode())

    def once(self, name: str, make: Callable[[], T]) -> T:
        """The note, which the first process to ask for it makes."""
        from filelock import FileLock

        self._folder.mkdir(mode=0o700, exist_ok=True)
        with FileLock(self._folder / f"{name}.lock"):
            if self.get(name) is None:
                self.put(name, make())
            return cast(T, self.get(name))
