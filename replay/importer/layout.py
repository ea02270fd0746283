"""Where each converted file goes in the project."""

import re
from pathlib import Path

_SHARED = "flows"
_PYTHON = "python"
_SCRIPTS = "scripts"


class Layout:
    """Chooses paths that mirror the workspace. No two files get one name, in any letter case."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root = root
        self._folder = folder
        self._taken: set[str] = set()
        self._given: dict[tuple[Path, str], Path] = {}

    def scenario(self, flow: Path, *, is_test: bool) -> Path:
        """The path for a converted flow.

        Only sub-flows go under `flows/`, and no name starts with `_`, since we do not run such files by themselves.
        Maestro gives those names no meaning.
        """
        *folders, _ = flow.relative_to(self._root).parts
        visible = [name for folder in folders if (name := folder.lstrip("_.")) and name.lower() != _SHARED]
        stem = flow.stem.lstrip("_.") or "flow"
        return self._claim(flow, [*visible, stem] if is_test else [_SHARED, *visible, stem], ".yaml")

    def module(self, source: Path) -> Path:
        *folders, _ = source.relative_to(self._root).parts
        # The ending keeps pytest from taking it for a test or a conftest.
        stem = f"{source.stem.removeprefix('test_')}_stubs"
        return self._claim(source, [_PYTHON, *(folder.lstrip(".") for folder in folders), stem], ".py")

    def script(self, source: Path) -> Path:
        """The path for a copied script, without the characters that would make a `script` step take it for code."""
        parts = source.relative_to(self._root).with_suffix("").parts
        *folders, stem = (re.sub(r"[\n=();$]", "_", part) for part in parts)
        inner = (folder.lstrip(".") for folder in folders if folder != _SCRIPTS)
        return self._claim(source, [_SCRIPTS, *inner, stem], ".js")

    def _claim(self, source: Path, parts: list[str], suffix: str) -> Path:
        if (source, suffix) not in self._given:
            path, number = self._folder.joinpath(*parts[:-1], parts[-1] + suffix), 1
            while str(path).casefold() in self._taken:
                number += 1
                path = path.with_name(f"{parts[-1]}_{number}{suffix}")
            self._taken.add(str(path).casefold())
            self._given[source, suffix] = path
        return self._given[source, suffix]
