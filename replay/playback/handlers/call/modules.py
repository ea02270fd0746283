"""The Python files of `call` steps. Each imports the files beside it, though another folder has some of those names.

A folder is a package of its own, and the `import` statement in its files looks there first. `sys.path` stays as it is.
"""

import builtins
import hashlib
import importlib
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from replay.base.errors import BadFile, Place

_PREFIX = "_replay_call_"
_folders: dict[str, Path] = {}


def load_module(path: Path) -> ModuleType:
    """The file as a module. It is imported only once, as any module is."""
    if path.suffix != ".py":
        raise BadFile("is not a Python file", Place(path))
    folder = path.parent.resolve()
    package = _PREFIX + hashlib.sha256(bytes(folder)).hexdigest()[:16]
    _folders[package] = folder
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    return importlib.import_module(f"{package}.{path.stem.replace('.', '/')}")


def forget_modules() -> None:
    """Unload the called modules, so that the next call reads its files again."""
    for name in [name for name in sys.modules if name.startswith(_PREFIX)]:
        del sys.modules[name]
    importlib.invalidate_caches()


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        package, _, inner = name.partition(".")
        if (folder := _folders.get(package)) is None:
            return None
        if not inner:
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(folder)]
            return spec
        # A slash stands for a dot in a file's name, which would otherwise mean a package.
        file = folder / f"{inner.replace('/', '.')}.py"
        found = spec_from_file_location(name, file) if "/" in inner else PathFinder.find_spec(name, path)
        if found and isinstance(found.loader, SourceFileLoader):
            found.loader = _Loader(name, found.loader.path)
        return found


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": partial(_import, self.name.partition(".")[0])}
        super().exec_module(module)

    def get_code(self, fullname: str) -> CodeType:
        """The code, compiled afresh. Python's cache misses an edit that is made within a second and keeps the size."""
        return self.source_to_code(self.get_data(self.path), self.path)


def _import(
    package: str,
    name: str,
    globals: Mapping[str, object] | None = None,
    locals: Mapping[str, object] | None = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType:
    top = name.partition(".")[0]
    if level or not _is_beside(top, _folders[package], (globals or {}).get("__file__")):
        return builtins.__import__(name, globals, locals, fromlist, level)
    module = builtins.__import__(f"{package}.{name}", globals, locals, fromlist)
    return module if fromlist else sys.modules[f"{package}.{top}"]


def _is_beside(name: str, folder: Path, importer: object) -> bool:
    """Whether the name means a file of this folder which Python would not find by itself, as it may under pytest."""
    own = None if name in sys.stdlib_module_names else PathFinder.find_spec(name, [str(folder)])
    if own is None:
        return False
    usual = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
    if usual is None or usual.origin is None:
        return True
    # A plain folder hides no library, nor does a file that imports the library whose name it has.
    return own.origin not in (None, importer) and Path(usual.origin).resolve() != Path(own.origin or "")
