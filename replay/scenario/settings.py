"""A project's settings, from `[tool.android-replay]` in its pyproject.toml."""

import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Annotated, Any, Literal

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.traits import Configuration
from replay.evidence.selectors.css import css_in
from replay.evidence.selectors.target import Target
from replay.scenario.arguments import MOST_RERUNS
from replay.scenario.language.nodes import Position, YamlMapping, from_value
from replay.scenario.language.records import Keys, specs_of
from replay.scenario.problems import Problems, fold
from replay.scenario.steps import Popup
from replay.scenario.textfile import TextFile
from replay.scenario.values import AnyJson, Between, Note, Package, RegexSource, Seconds, VariableName

PixelPolicy = Literal["check", "needed", "never"]
Keep = Literal["screens", "crops", "none"]

TABLE = "android-replay"
_MISSPELT = 0.85
FOLDERS = {"scenarios": "scenarios", "snapshots": "snapshots", "results": "replay-results"}


@dataclass(frozen=True, kw_only=True)
class Privacy:
    """What is left out of everything that is stored."""

    secret_fields: tuple[Target, ...] = ()
    mask: tuple[Target, ...] = ()
    mask_text: tuple[Annotated[str, RegexSource()], ...] = ()
    """Regular expressions."""
    keep: Keep = "screens"
    status_bar: bool = False
    """Keep the status bar and notifications."""
    unmasked_video: bool = False
    """Keep a video even where something is secret or masked."""


Capabilities = Mapping[str, Annotated[object, AnyJson()]]


@dataclass(frozen=True, kw_only=True)
class Appium:
    """For the devices that are reached through an Appium server. A text may hold `${env:NAME}`."""

    capabilities: Capabilities = field(default_factory=dict)
    phones: Mapping[str, Capabilities] = field(default_factory=dict)
    """Further capabilities for each name that may follow the `#` of a device's name."""
    share_session: bool = False
    """On a cloud, run one test after another in one session."""
    secure_screens: bool = False
    """The app sets FLAG_SECURE, so take a screenshot that is black under all of its texts for a forbidden one."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    root: Path
    """The project's folder. The three folders below are absolute."""
    scenarios: Path
    snapshots: Path
    results: Path
    app: Package | None = None
    """The build to test, in place of the package that each test names."""
    builds: tuple[Package, ...] = ()
    """The packages that are builds of the app under test. Any other is another app."""
    variables: Mapping[VariableName, str] = field(default_factory=dict)
    devices: tuple[Note, ...] = ()
    allow_open_server: bool = False
    """Go on even if the phone's network can reach the on-device server."""
    appium: Appium = field(default_factory=Appium)
    timeout: Seconds = 10.0
    pixels: PixelPolicy = "check"
    strict: bool = False
    renew: bool = field(default=False, compare=False)
    """It is an option of one run, and no key of the file."""
    audit: bool = False
    """Examine the screens of each run for faults of layout, language and accessibility."""
    known_findings: Path | None = None
    """The list of the audit's findings that are put up with. With it, each run is audited, and any other fails."""
    keep_screens: bool = False
    """Store the screens of passing steps too."""
    video: Literal["off", "failed", "always"] = "off"
    permissions: Literal["allow", "deny", "once", "fail"] = "deny"
    """The answer to a permission prompt that no step speaks of."""
    reruns: Annotated[int, Between(0, MOST_RERUNS)] = 0
    matrix: tuple[Configuration, ...] = ()
    popups: tuple[Popup, ...] = ()
    translations: tuple[Path, ...] = ()
    """APKs, `res` folders and catalogues to take the app's strings from, in place of the installed app."""
    privacy: Privacy = field(default_factory=Privacy)

    def relative(self, path: Path) -> str:
        """The path from the project's folder, with forward slashes."""
        return Path(os.path.relpath(path, self.root)).as_posix()

    def find(self, given: Path) -> Path:
        """A path from the command line. A report's commands start at the project's folder, and may be pasted below."""
        return self.root / given if not os.path.lexists(given) and os.path.lexists(self.root / given) else given


def load_settings(start: Path) -> Settings:
    """The settings of the project that a file or folder is in, or the defaults if it is in none."""
    start = Path(os.path.abspath(start))  # noqa: PTH100 - `resolve` would follow a linked folder out of its project
    folder = start if start.is_dir() else start.parent
    # The nearest table wins, since a repository may hold several Python packages. A checkout's edge ends the search.
    projects = []
    for parent in (folder, *folder.parents):
        if (file := parent / "pyproject.toml").is_file():
            projects.append(parent)
            if (values := _read(file)) is not None:
                return _settings(parent, values)
        if (parent / ".git").exists():
            break
    beside = next((parent.parent for parent in (folder, *folder.parents) if parent.name == FOLDERS["scenarios"]), None)
    if projects and not (beside and beside.is_relative_to(projects[0])):
        return _settings(folder if (folder / FOLDERS["scenarios"]).is_dir() else projects[0], {})
    return _settings(beside or folder, {})


class SettingsFinder:
    """The settings of the project that each path is in, under a command line's. None in `given` replaces nothing."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._given = {name: value for name, value in given.items() if value is not None}
        self._found: dict[Path, Settings] = {}

    def __call__(self, path: Path) -> Settings:
        if path not in self._found:
            self._found[path] = replace(load_settings(path), **self._given)
        return self._found[path]


def read_toml(path: Path) -> tuple[TextFile, dict[str, Any]]:
    file = TextFile.read(path, limits.SCENARIO_BYTES)
    try:
        return file, tomllib.loads(file.unix_text)
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).partition(" (at ")
        line, column, *_ = *map(int, re.findall(r"\d+", where)), 0, 0
        problem = problem.replace("Cannot overwrite a value", "this key is given twice")
        problem += "; it holds a no-break space, where TOML needs a plain one" if "\u00a0" in file.text else ""
        raise BadFile(f"is not valid TOML: {problem}", Place(path, line, column)) from None
    except RecursionError:
        raise BadFile(f"is nested deeper than the limit of {limits.YAML_DEPTH}", Place(path)) from None


def our_table(document: dict[str, Any]) -> object | None:
    tools = [tables for key, tables in document.items() if fold(key) == "tool" and isinstance(tables, dict)]
    return next((table for tables in tools for key, table in tables.items() if fold(key) == fold(TABLE)), None)


def _read(path: Path) -> dict[str, Any] | None:
    file, document = read_toml(path)
    table = our_table(document)
    _refuse_misnamed_table(document, path)
    if table is None:
        return None
    node = from_value(table, path, _key_finder(file.unix_text))
    if not isinstance(node, YamlMapping):
        raise node.error(f"`tool.{TABLE}` must be a table: [tool.{TABLE}]")
    keys = Keys(f"[tool.{TABLE}]", {name: spec for name, spec in specs_of(Settings).items() if name != "root"})
    problems = Problems()
    values = keys.decode(node, problems)
    problems.raise_any()
    if any(css_in(values.get("privacy"))):
        raise node.error("`privacy` cannot use `css`, which would hide nothing where DevTools is off; use the `id`")
    return values


def _refuse_misnamed_table(document: dict[str, Any], path: Path) -> None:
    """Raise if our table seems misspelt, since its masks would silently be lost. Other tools' have other keys."""
    ours = set(map(fold, specs_of(Settings)))
    tables: dict[tuple[str, ...], Any] = {(name,): table for name, table in document.items() if isinstance(table, dict)}
    tables |= {(*outer, name): table for outer, inner in tables.items() for name, table in inner.items()}
    for names, table in tables.items():
        if list(map(fold, names)) == ["tool", fold(TABLE)] or not (isinstance(table, dict) and table):
            continue
        alike = max(SequenceMatcher(None, fold(names[-1]), fold(name)).ratio() for name in (TABLE, "replay"))
        if alike > _MISSPELT and set(map(fold, table)) <= ours:
            raise BadFile(f"[{'.'.join(names)}] is not read; name it [tool.{TABLE}]", Place(path))


def _key_finder(text: str) -> Callable[[str], Position]:
    """A function that finds a key in our tables' text, onwards from the one before. tomllib keeps no positions."""
    ours, lines = False, []
    for line in text.split("\n"):
        if re.match(r"\s*\[+[^\],]*\]+\s*(#|$)", line):
            ours = fold(TABLE) in fold(line)
        lines.append(line if (ours or fold(TABLE) in fold(line)) and not line.lstrip().startswith("#") else "")
    searched = "\n".join(lines)
    offset = 0

    def find(key: str) -> Position:
        nonlocal offset
        pattern = re.compile(rf"""(?<![\w-]){re.escape(key)}(?=["']?[ \t]*[=.\]])""")
        found = pattern.search(searched, offset) or pattern.search(searched)
        if not found:
            return -1, -1
        offset = found.end()
        return searched.count("\n", 0, found.start()), found.start() - searched.rfind("\n", 0, found.start()) - 1

    return find


def _settings(root: Path, values: dict[str, Any]) -> Settings:
    for key, name in FOLDERS.items():
        values[key] = Path(os.path.normpath(root / values.get(key, name)))
    values["translations"] = tuple(root / path.expanduser() for path in values.get("translations", ()))
    if "known_findings" in values:
        values["known_findings"] = root / values["known_findings"]
    return Settings(root=root, **values)
