"""The `android` fixture: a scenario's steps as methods, with the same names, keys and checks."""

import inspect
import json as json_module
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from replay.base.errors import BadFile, Place
from replay.base.traits import DeviceInfo
from replay.device.protocol import native_client
from replay.evidence.selectors.target import Regex, Target, Text
from replay.playback.events import StepResult
from replay.playback.handlers.http import Answer
from replay.record.writer import replacing
from replay.runner.case_run import CaseRun
from replay.scenario.load import load_scenario, step_from
from replay.scenario.paths import scenario_path
from replay.scenario.steps import DataKind, Direction, HttpMethod, Orientation, PermissionKind, Permissions, Switching
from replay.scenario.values import Code
from replay.scenario.variables import escape, is_part_of

Selector = Target | Text
"""A text is short for `Target(text=...)`."""

_READ = "its text"


class Expectation(TypedDict, total=False):
    appears: Selector | Sequence[Selector]
    vanishes: Selector | Sequence[Selector]
    app: str
    toast: Text


class Options(TypedDict, total=False):
    name: str
    timeout: float
    optional: bool


class ActionOptions(Options, total=False):
    expect: Expectation | Literal["nothing"]
    risky: bool


class Android:
    """The steps as methods. `${name}` means nothing in a text here, and paths are relative to the calling file."""

    def __init__(self, run: CaseRun) -> None:
        self._own_run = run

    @property
    def _run(self) -> CaseRun:
        return self._own_run

    def __repr__(self) -> str:
        return f"Android({self.device!r})"

    @property
    def device(self) -> str:
        """Its name, as `--replay-device` takes it."""
        return self._run.device.name

    @property
    def traits(self) -> DeviceInfo:
        """Model, API level, size, language, the app's version and so on, under the matrix's configuration."""
        return self._run.session().traits

    @property
    def uiautomator(self) -> Any:
        """The `uiautomator2.Device`. Its calls are not checked, and are in no report."""
        self._run.session()
        return native_client(self._run.device)

    @property
    def variables(self) -> Mapping[str, str]:
        """Those from `--replay-var`, and those that played scenarios have read."""
        return self._run.variables

    def secret(self, value: str) -> str:
        """Keep the value out of every message and report, and return it."""
        self._run.keep_secret(value)
        return value

    def play(self, scenario: str | os.PathLike[str], /, **variables: object) -> None:
        """Take the steps of a scenario or sub-flow, with these variables."""
        loaded = load_scenario(os.path.normpath(_caller().path.parent / scenario))
        arguments, run = {name: str(value) for name, value in variables.items()}, self._run
        session = run.session(loaded.app)
        with run.recorder.as_one_step(loaded, arguments, session) if run.recorder else nullcontext():
            session.include(loaded, arguments)

    @contextmanager
    def record(self, name: str, *, overwrite: bool = False) -> Iterator[None]:
        """Write the steps of a `with` block as scenarios/NAME.yaml and its snapshots, as `replay record` would."""
        from replay.record.script import ScriptRecorder

        run, settings = self._run, self._run.case.settings
        path = scenario_path(settings, name)
        with replacing(settings, path) if overwrite else nullcontext(path) as draft:
            recorder = run.recorder = ScriptRecorder(run.device, settings, draft, overwrite=overwrite)
            run.listeners.append(recorder)
            try:
                yield
                recorder.conclude()
            finally:
                run.recorder = None
                run.listeners.pop()

    def launch(
        self,
        mode: Literal["keep", "restart", "clear"] = "restart",
        *,
        app: str | None = None,
        activity: str | None = None,
        permissions: Mapping[str, Literal["allow", "deny"]] | None = None,
        arguments: Mapping[str, str | int | float | bool] | None = None,
        **options: Unpack[ActionOptions],
    ) -> None:
        extras = {
            name: value if isinstance(value, str) else {type(value).__name__: value}
            for name, value in (arguments or {}).items()
        }
        self._execute(options, launch=mode, app=app, activity=activity, permissions=permissions, arguments=extras)

    def install(
        self,
        apk: str | os.PathLike[str],
        *,
        splits: Sequence[str | os.PathLike[str]] = (),
        downgrade: bool = False,
        **options: Unpack[ActionOptions],
    ) -> None:
        self._execute(options, install=os.fspath(apk), splits=list(map(Path, splits)), downgrade=downgrade)

    def uninstall(self, app: str | None = None, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, uninstall=app)

    def clear_data(self, app: str | None = None, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, clear_data=app)

    def kill(self, app: str | None = None, *, restore: bool = True, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, kill=app, restore=restore)

    def set_permissions(
        self, permissions: Permissions, *, app: str | None = None, **options: Unpack[ActionOptions]
    ) -> None:
        self._execute(options, set_permissions=permissions, app=app)

    def airplane_mode(self, to: Switching, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, airplane_mode=to)

    def network(self, to: Literal["on", "off", "wifi", "data"], **options: Unpack[ActionOptions]) -> None:
        self._execute(options, network=to)

    def dark_mode(self, to: Switching, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, dark_mode=to)

    def set_location(self, latitude: float, longitude: float, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, set_location=f"{latitude:.7f}, {longitude:.7f}")

    def add_media(self, *files: str | os.PathLike[str], **options: Unpack[ActionOptions]) -> None:
        self._execute(options, add_media=list(map(Path, files)))

    def set_clipboard(self, text: str, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, set_clipboard=text)

    def read_clipboard(self) -> str:
        self._execute({}, read_clipboard=_READ)
        return self._run.session().variables.pop(_READ)

    def generate(self, kind: DataKind, *, length: int | None = None) -> str:
        self._execute({}, generate=kind, into=_READ, length=length)
        return self._run.session().variables.pop(_READ)

    def script(
        self,
        source: str | os.PathLike[str],
        *,
        arguments: Mapping[str, str] | None = None,
        secret: bool = False,
        **options: Unpack[Options],
    ) -> str:
        """The value of the code's or the file's last expression: as JSON if it has parts, or else as text."""
        code = Code(source) if isinstance(source, str) else Path(source)
        self._execute(options, script=code, arguments=arguments, into=_READ, secret=secret)
        return self._take_result().get("", "")

    def http(
        self,
        url: str,
        *,
        method: HttpMethod | None = None,
        query: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        json: object = None,
        body: str | None = None,
        status: int | Sequence[int] = (),
        secret: bool = False,
        **options: Unpack[ActionOptions],
    ) -> Answer:
        """The answer, with `status`, `headers`, `body` and `json()`."""
        if json is not None and body is None:
            # The reader of steps would take a number from Python for text.
            kind = {} if "content-type" in map(str.lower, headers or {}) else {"Content-Type": "application/json"}
            json, body, headers = None, json_module.dumps(json), {**kind, **(headers or {})}
        keys = {"method": method, "query": query, "headers": headers, "json": json, "body": body, "status": status}
        self._execute(options, http=url, **keys, into=_READ, secret=secret)
        parts = self._take_result()
        named = {part.removeprefix(".headers."): text for part, text in parts.items() if part.startswith(".headers.")}
        return Answer(int(parts.get(".status", 0)), named, parts.get(".body", ""))

    def shell(
        self, *words: str, undo: Sequence[str] | None = None, secret: bool = False, **options: Unpack[ActionOptions]
    ) -> str:
        """What the command prints. Each word is one argument, as in `shell("pm", "list", "packages")`."""
        self._execute(options, shell=words, undo=undo, into=_READ, secret=secret)
        return self._take_result().get("", "")

    def reverse(self, port: int, *, to: int | None = None, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, reverse=port, to=to)

    def notifications(self, action: Literal["open", "close"], **options: Unpack[ActionOptions]) -> None:
        self._execute(options, notifications=action)

    def assert_notification(self, text: Text, *, app: str | None = None, **options: Unpack[Options]) -> None:
        self._execute(options, assert_notification=text, app=app)

    def wait_for_rest(self, **options: Unpack[Options]) -> None:
        self._execute(options, wait_for_rest=None)

    def stop(self, app: str | None = None, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, stop=app)

    def open_link(self, url: str, *, app: str | None = None, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, open_link=url, app=app)

    def tap(self, target: Selector, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, tap=target)

    def double_tap(self, target: Selector, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, double_tap=target)

    def long_press(self, target: Selector, *, seconds: float | None = None, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, long_press=target, seconds=seconds)

    def type(
        self,
        text: str,
        *,
        into: Selector | None = None,
        enter: bool = False,
        append: bool = False,
        **options: Unpack[ActionOptions],
    ) -> None:
        self._execute(options, type=text, into=into, enter=enter, append=append)

    def clear(self, target: Selector, *, characters: int | None = None, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, clear=target, characters=characters)

    def set(self, target: Selector, *, to: bool, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, set=target, to=to)

    def set_value(self, target: Selector, *, to: str | float, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, set_value=target, to=str(to))

    def press(self, button: str, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, press=button)

    def hide_keyboard(self, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, hide_keyboard=None)

    def swipe(
        self,
        direction: Direction,
        *,
        target: Selector | None = None,
        distance: float | None = None,
        to_edge: bool = False,
        start: tuple[float, float] | None = None,
        end: tuple[float, float] | None = None,
        **options: Unpack[ActionOptions],
    ) -> None:
        self._execute(options, swipe=direction, target=target, distance=distance, to_edge=to_edge, start=start, end=end)

    def scroll_to(
        self,
        target: Selector,
        *,
        direction: Direction | None = None,
        container: Selector | None = None,
        **options: Unpack[ActionOptions],
    ) -> None:
        self._execute(options, scroll_to=target, direction=direction, container=container)

    def drag(self, target: Selector, *, to: Selector, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, drag=target, to=to)

    def pinch(self, target: Selector, *, scale: float, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, pinch=target, scale=scale)

    def rotate(self, orientation: Orientation, **options: Unpack[ActionOptions]) -> None:
        self._execute(options, rotate=orientation)

    def permission(
        self,
        answer: Literal["allow", "deny", "once"],
        *,
        about: PermissionKind | None = None,
        **options: Unpack[ActionOptions],
    ) -> None:
        self._execute(options, permission=answer, about=about)

    def wait_for(self, target: Selector, *, gone: bool = False, **options: Unpack[Options]) -> bool:
        """False if the step is `optional` and was left out, which is how a test asks whether something shows."""
        result = self._execute(options, wait_for=target, gone=gone)
        return result is not None and result.status != "skipped"

    def screenshot(self, title: str, **options: Unpack[Options]) -> None:
        self._execute(options, screenshot=title)

    def read(self, target: Selector, *, or_hint: bool = False, timeout: float | None = None) -> str:
        """The control's text."""
        self._execute({}, read=target, into=_READ, or_hint=or_hint, timeout=timeout)
        return self._run.session().variables.pop(_READ)

    def assert_visible(self, target: Selector, **options: Unpack[Options]) -> None:
        self._execute(options, assert_visible=target)

    def assert_not_visible(self, target: Selector, **options: Unpack[Options]) -> None:
        self._execute(options, assert_not_visible=target)

    def assert_text(self, target: Selector, equals: Text, **options: Unpack[Options]) -> None:
        self._execute(options, assert_text=target, equals=equals)

    def assert_state(
        self,
        target: Selector,
        *,
        checked: bool | None = None,
        enabled: bool | None = None,
        selected: bool | None = None,
        focused: bool | None = None,
        **options: Unpack[Options],
    ) -> None:
        self._execute(
            options, assert_state=target, checked=checked, enabled=enabled, selected=selected, focused=focused
        )

    def assert_count(self, target: Selector, equals: int, **options: Unpack[Options]) -> None:
        self._execute(options, assert_count=target, equals=equals)

    def assert_toast(self, text: Text, **options: Unpack[Options]) -> None:
        self._execute(options, assert_toast=text)

    def assert_app(self, package: str, **options: Unpack[Options]) -> None:
        self._execute(options, assert_app=package)

    def assert_color(
        self, target: Selector, equals: str, *, tolerance: int | None = None, **options: Unpack[Options]
    ) -> None:
        self._execute(options, assert_color=target, equals=equals, tolerance=tolerance)

    def assert_accessible(self, *kinds: str, **options: Unpack[Options]) -> None:
        self._execute(options, assert_accessible=list(kinds) or None)

    def assert_screenshot(
        self,
        baseline: str,
        *,
        target: Selector | None = None,
        masks: Sequence[Selector] = (),
        tolerance: float | None = None,
        **options: Unpack[Options],
    ) -> None:
        self._execute(options, assert_screenshot=baseline, target=target, masks=masks, tolerance=tolerance)

    def _take_result(self) -> dict[str, str]:
        """The last step's result, by what follows the variable's name. It is empty for a step that was left out."""
        variables = self._run.session().variables
        names = [name for name in variables if name == _READ or is_part_of(name, _READ)]
        return {name.removeprefix(_READ): variables.pop(name) for name in names}

    def _execute(self, options: Options, **keys: object) -> StepResult | None:
        """Take the step that the first key names. It goes through the reader of scenario files, for the same checks."""
        place, kind = _caller(), next(iter(keys))
        written = {key: value for key, value in {**keys, **options}.items() if value is not None or key == kind}
        try:
            step = replace(step_from(_as_data(written)), place=place)
        except BadFile as error:
            raise BadFile(str(error), place) from None
        app = getattr(step, "app", None) if kind == "launch" else None
        return self._run.session(app).execute(self._run.python_snapshots.attach(step))


def _as_data(value: object) -> object:
    if isinstance(value, Target):
        if value.recording:
            raise BadFile("a recorded target needs its snapshot; put the step in a scenario, and `play` that")
        return _as_data({key: field for key, field in vars(value).items() if field is not None})
    if isinstance(value, Regex):
        return {"regex": escape(value.pattern)}
    if isinstance(value, Mapping):
        return {key: _as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_data(item) for item in value]
    return escape(value) if isinstance(value, str | Path) else value


def _caller() -> Place:
    frame = inspect.currentframe()
    while frame and frame.f_globals is globals():
        frame = frame.f_back
    return Place(Path(frame.f_code.co_filename).absolute(), frame.f_lineno) if frame else Place(Path.cwd() / "python")
