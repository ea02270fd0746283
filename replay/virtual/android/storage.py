"""The files that the shell user can reach."""

import re
from collections.abc import Iterator, MutableMapping

SHARED = "/storage/emulated/0"
FOLDERS = ("/data/local/tmp", SHARED)  # where the shell user may write: another user's storage is closed to it


def real_path(path: str) -> str:
    return re.sub(r"^/sdcard(?=/|$)", SHARED, path)


class Files(MutableMapping[str, bytes]):
    """File contents by path. `/sdcard` is a link to the owner's shared storage."""

    def __init__(self) -> None:
        self._contents: dict[str, bytes] = {}
        self.made_folders: set[str] = set()

    def __getitem__(self, path: str) -> bytes:
        return self._contents[real_path(path)]

    def __setitem__(self, path: str, content: bytes) -> None:
        self._contents[real_path(path)] = content

    def __delitem__(self, path: str) -> None:
        del self._contents[real_path(path)]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._contents))

    def __len__(self) -> int:
        return len(self._contents)

    def is_folder(self, path: str) -> bool:
        return real_path(path).rstrip("/") in (*FOLDERS, *self.made_folders)

    def remove_folder(self, folder: str) -> None:
        inside = f"{real_path(folder)}/"
        self.made_folders = {path for path in self.made_folders if not f"{path}/".startswith(inside)}
        for path in (path for path in self if path.startswith(inside)):
            del self[path]
