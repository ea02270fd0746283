"""The public names of the installed package, one a line, found as a user would find them."""

import argparse
import contextlib
import dataclasses
import inspect
import io
import json
import re
import typing
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

import pytest

import replay
from replay import virtual
from replay.cli.main import COMMANDS, build_parser, main
from replay.scenario.settings import load_settings

# Users get these from a fixture or a function, and never construct them.
HANDED_OUT = ("Android", "VirtualPhone")
TIE = """\
app: com.example.shop
steps:
  - launch: clear
  - tap: Continue as guest
    expect: {appears: {id: search}}
  - tap: Add
    timeout: 1
"""
TAP = """\
[ 1.000000] EV_ABS ABS_MT_TRACKING_ID 00000001
[ 1.000000] EV_ABS ABS_MT_POSITION_X 00000010
[ 1.000000] EV_ABS ABS_MT_POSITION_Y 00000010
[ 1.000000] EV_SYN SYN_REPORT 00000000
[ 1.050000] EV_ABS ABS_MT_TRACKING_ID ffffffff
[ 1.050000] EV_SYN SYN_REPORT 00000000
"""


def exports():
    for module in (replay, virtual):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path
            if inspect.isclass(value):
                yield from (f"{path} is a {base.__name__}" for base in value.__mro__[1:-1] if base.__name__[0] != "_")
                yield from _attributes(path, value)
            if callable(value) and name not in HANDED_OUT:
                yield from _arguments(path, value)
            if inspect.isfunction(value) and dataclasses.is_dataclass(
                result := inspect.signature(value).return_annotation
            ):
                yield from _attributes(f"{path}()", result)
    yield from (f"replay.Refusal() has {name}" for name in vars(replay.Refusal("")))
    for table in ("PROFILES", "FAULTS", "LATENCIES", "MISHAPS"):
        yield from (f"replay.virtual.{table} has {name}" for name in getattr(virtual, table))


def _attributes(path, kind):
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    inherited = {*dir(Exception), *dir(tuple)}
    for name in {*fields, *getattr(kind, "_fields", ()), *(set(dir(kind)) - inherited)}:
        if not name.startswith("_"):
            yield f"{path} has {name}"
            if callable(method := getattr(kind, name, None)):
                yield from _arguments(f"{path}.{name}", method)


def _arguments(path, function):
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    words, required = [], []
    for position, one in enumerate(parameters, 1):
        if one.kind is one.VAR_KEYWORD:
            unpacked = typing.get_args(one.annotation)
            words += [f"{key}=" for key in unpacked[0].__annotations__] if unpacked else ["**"]
            continue
        words.append(f"{one.name}=" if one.kind is one.KEYWORD_ONLY else f"{position}:{one.name}")
        required += [one.name] * (one.default is one.empty)
    yield from (f"{path} takes {word}" for word in words)
    yield f"{path} requires ({','.join(required)})"


def commands():
    (script,) = entry_points(group="console_scripts", name="replay")
    assert script.load() is import_module("replay.cli.main").main
    yield f"entry point {script.value}"
    yield from _flags("replay", build_parser(None))
    for command in COMMANDS:
        (choice,) = (one for one in build_parser(command)._actions if isinstance(one, argparse._SubParsersAction))
        yield from _flags(f"replay {command}", choice.choices[command])


def _flags(path, parser):
    for action in parser._actions:
        for name in action.option_strings or [action.metavar or action.dest]:
            yield f"{path} takes {name}"
            yield from (f"{path} {name} takes {choice}" for choice in action.choices or ())


def json_keys(folder):
    """The folder must be the working one."""
    (folder / "tie.yaml").write_text(TIE)
    (folder / "tap.txt").write_text(TAP)
    with virtual.start("phone") as phone:
        phone.launch(guest="true")
        (folder / "screen.xml").write_text(phone.capture()[0], encoding="utf-8")
    for words in (
        "run tie.yaml --device virtual:phone --pixels never --json",
        "inspect screen.xml --save kept --json",
        "inspect screen.xml --select Add --json",
        "inspect screen.xml --at 500,900 --json",
        "doctor --device virtual:phone+unauthorized --json",
        "devices --virtual --json",
        "devices --json",
        "gestures tap.txt",
    ):
        status, printed = _printed(main, words.split())
        yield f"replay {words} exits {status}"
        yield from (f"replay {words.split()[0]} prints {key}" for key in _keys(json.loads(printed)))
    for words in ("check tie.yaml", "check missing.yaml", "run missing.yaml", "run tie.yaml --device virtual:nothing"):
        yield f"replay {words} exits {_printed(main, words.split())[0]}"


def _keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from _keys(item, f"{path}.{key}")


def pytest_names(folder):
    def asked(option):
        return _printed(pytest.main, [option, "-p", "no:cacheprovider", "--rootdir", str(folder), str(folder)])[1]

    yield from (f"pytest takes {name}" for name in re.findall(r"--replay-[a-z-]*[a-z](?=[ =\n])", asked("--help")))
    yield from (f"pytest mark {name}" for name in re.findall(r"mark\.(replay\w+)", asked("--markers")))
    yield from (f"pytest fixture {name}" for name in re.findall(r"(?m)^(android) ", asked("--fixtures")))


def settings(folder):
    defaults = load_settings(folder)
    for path, table in (("settings", defaults), ("settings.privacy", defaults.privacy)):
        for name, value in vars(table).items():
            yield f"{path} has {name}"
            if isinstance(value, str | int | float):
                yield f"{path}.{name} defaults to {value}"
    schema = json.loads(Path(replay.__file__).with_name("scenario").joinpath("schema.json").read_text("utf-8"))
    yield from (f"a scenario has {key}" for key in schema["properties"])
    for name, definition in schema["definitions"].items():
        for form in definition.get("anyOf", [definition]):
            yield from (f"{form.get('title', name)} has {key}" for key in form.get("properties", ()))


def _printed(function, arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        return function(arguments), output.getvalue()
