"""Finding and reading scenario files."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.evidence.selectors.target import Target
from replay.scenario.language.nodes import YamlList, YamlNode, compose, from_value
from replay.scenario.language.records import codec_for
from replay.scenario.language.scenario_codec import decode_scenario
from replay.scenario.model import Scenario
from replay.scenario.problems import each_problem, nearest
from replay.scenario.settings import Settings
from replay.scenario.steps import Block, Step
from replay.scenario.textfile import TextFile

SUFFIXES = (".yaml", ".yml")
_SHARED_FOLDER = "flows"
_BROKEN_LINK = "is a link that leads nowhere; correct it or delete it"


def load_scenario(path: str | os.PathLike[str]) -> Scenario:
    return parse_scenario(TextFile.read(Path(path), limits.SCENARIO_BYTES).text, Path(path))


def parse_scenario(text: str, path: Path) -> Scenario:
    return decode_scenario(compose(text, path), path)


def published_schema() -> str:
    """The JSON Schema of scenario files, as it ships with this release."""
    return Path(__file__).with_name("schema.json").read_text(encoding="utf-8")


def parse_target(text: str) -> Target:
    """A selector as it would stand after `tap:`."""
    return cast(Target, _decode_loose(Target, "selector", text, is_yaml=True))


def parse_step(text: str) -> Step:
    """One step, with or without its `- `."""
    return cast(Step, _decode_loose(Step, "step", text, is_yaml=True))


def step_from(value: object) -> Step:
    """A step from the Python or JSON value that its YAML stands for."""
    return cast(Step, _decode_loose(Step, "step", value, is_yaml=False))


def _decode_loose(kind: type, name: str, source: object, *, is_yaml: bool) -> object:
    """A step or selector that stands in no file, so that neither it nor its errors have a place."""
    try:
        node: YamlNode = compose(str(source), Path()) if is_yaml else from_value(source, Path())
        if kind is Step and isinstance(node, YamlList) and len(node.items) == 1:
            node = node.items[0]
        decoded = codec_for(kind).decode(node, name)
    except BadFile as error:
        raise BadFile("\n".join(problem.problem for problem in each_problem(error))) from None
    return _without_places(decoded) if isinstance(decoded, Step) else decoded


def _without_places(step: Step) -> Step:
    changes: dict[str, Any] = {
        "overrides": tuple(replace(override, step=_without_places(override.step)) for override in step.overrides)
    }
    if isinstance(step, Block):
        changes["steps"] = tuple(map(_without_places, step.steps))
    return replace(step, place=None, **changes)


def discover(paths: Iterable[str | os.PathLike[str]], settings: Settings, *, shared: bool = False) -> list[Path]:
    """The files named, and the tests in the folders named, each once. `shared` takes in sub-flows too."""
    found: dict[Path, Path] = {}
    for path in [settings.find(Path(path)) for path in paths] or [settings.scenarios]:
        if path.is_dir():
            files = [file for file in yaml_files(path, settings) if shared or is_test(file, settings, under=path)]
            if not files:
                raise BadFile("holds no scenarios; record one with `replay record NAME`", Place(path))
        elif path.exists():
            files = [path]
        elif path.is_symlink():
            raise BadFile(_BROKEN_LINK, Place(path))
        else:
            raise BadFile(f"no such file or folder{_near_miss(path, settings)}", Place(path))
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def is_test(path: Path, settings: Settings, *, under: Path | None = None) -> bool:
    """Whether the file is a test. One under `flows/`, or whose name or folder starts with `_`, is a sub-flow."""
    path = path.absolute()
    tops = (top.absolute() for top in (settings.scenarios, under, settings.root) if top)
    top = next((top for top in tops if path.is_relative_to(top)), path.parent)
    parts = path.relative_to(top).parts
    hidden = any(part.startswith(("_", ".")) or part.lower() == _SHARED_FOLDER for part in parts)
    return path.suffix.lower() in SUFFIXES and not hidden


def yaml_files(folder: Path, settings: Settings, suffixes: tuple[str, ...] = SUFFIXES) -> Iterator[Path]:
    """Every YAML file below the folder, in a fixed order. In the project's own folder, only its scenarios count.

    Linked folders come last, so that a file with two paths is first met where its snapshots are.
    """
    if folder.resolve() == settings.root.resolve() != settings.scenarios.resolve() and settings.scenarios.is_dir():
        folder = settings.scenarios
    tops, followed, ours = [folder], {folder.resolve()}, (settings.results, settings.snapshots)
    for top in tops:
        for parent, folders, files in os.walk(top, onerror=_unreadable):
            here = Path(parent)
            folders[:] = sorted(name for name in folders if name[0] != "." and (here / name).absolute() not in ours)
            for link in filter(Path.is_symlink, map(here.joinpath, folders)):
                if link.resolve() not in followed and not here.resolve().is_relative_to(link.resolve()):
                    followed.add(link.resolve())
                    tops.append(link)
            for path in (here / name for name in sorted(files) if name[0] != "."):
                if path.suffix.lower() in (*suffixes, "") and not path.exists():
                    raise BadFile(_BROKEN_LINK, Place(path))
                if path.suffix.lower() in suffixes:
                    yield path


def _unreadable(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise BadFile(f"cannot be read: {error.strerror}", Place(Path(error.filename)))


def _near_miss(path: Path, settings: Settings) -> str:
    folder = settings.scenarios if path.parent == Path() else path.parent
    beside = {file.stem: file for suffix in SUFFIXES for file in folder.glob(f"*{suffix}")}
    close = nearest(path.stem, beside)
    return f"; did you mean {beside[close]}?" if close else ""
