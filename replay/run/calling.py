"""The `call` step: run a Python function, and keep its result in variables."""

import hashlib
import importlib.util
import inspect
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType, ModuleType

from replay.base.errors import BadFile, Place, ReplayError, Unverified, UsageError
from replay.base.files import from_here
from replay.run.approval import approve
from replay.run.context import StepContext
from replay.run.handlers import handles
from replay.run.state import StepState
from replay.scenario import steps
from replay.scenario.variables import bounded

_MOST_VALUES = 10_000
_DEEPEST = 20
_importing = threading.RLock()


class CallFailed(ReplayError):
    """The function raised an error, which says nothing about the screen."""

    category = "python"


class NotWritten(CallFailed):
    """The function is still a stub."""


@handles(steps.Call)
def call(context: StepContext, state: StepState, step: steps.Call) -> None:
    approve(context, state)
    state.acted = step.risky
    try:
        function = _function(step)
        result = function(**_supplied(context, function), **step.arguments)
    except ReplayError:
        raise
    except AssertionError as error:
        raise Unverified(f"{step.function} failed an assertion{_account(context, error, step.file)}") from None
    except NotImplementedError as error:
        raise NotWritten(
            f"{step.function} is a stub that is not written yet{_account(context, error, step.file)}"
        ) from None
    except (Exception, SystemExit) as error:
        raise CallFailed(
            f"{step.function} raised {type(error).__name__}{_account(context, error, step.file)}"
        ) from None
    finally:
        # It may have changed what the screen shows.
        context.screens.forget()
    if inspect.iscoroutine(result) or inspect.isgenerator(result):
        result.close()
        raise BadFile(f"{step.function} is a coroutine or a generator, so its body did not run", step.place)
    if step.into:
        _keep(context, step, step.into, result)
    state.effect = f"{step.function} returned"


def _keep(context: StepContext, step: steps.Call, into: str, result: object) -> None:
    for count, (name, text) in enumerate(_flattened(into, result, 0)):
        if count == _MOST_VALUES:
            raise BadFile(f"the result holds more than the limit of {_MOST_VALUES:,} values", step.place)
        context.variables[name] = bounded(name, text, step.place)
        if step.secret and not name.endswith(".length"):
            context.secrets.add(text)


def _flattened(name: str, value: object, depth: int) -> Iterator[tuple[str, str]]:
    if depth > _DEEPEST:
        raise BadFile(f"the result is nested deeper than the limit of {_DEEPEST}")
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _flattened(f"{name}.{key}", item, depth + 1)
    elif isinstance(value, list | tuple):
        for position, item in enumerate(value):
            yield from _flattened(f"{name}[{position}]", item, depth + 1)
        yield f"{name}.length", str(len(value))
    else:
        yield name, "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _supplied(context: StepContext, function: Callable[..., object]) -> dict[str, object]:
    """What the function asks for by a parameter's name, as a test asks for a fixture."""
    parameters = inspect.signature(function).parameters
    supplied: dict[str, object] = {}
    if "variables" in parameters:
        supplied["variables"] = MappingProxyType(dict(context.variables))
    if "android" in parameters:
        if context.android is None:
            raise UsageError("a function gets `android` only under `replay run` or pytest")
        supplied["android"] = context.android()
    return supplied


def _function(step: steps.Call) -> Callable[..., object]:
    function: Callable[..., object] | None = getattr(_module(step.file), step.function, None)
    if not callable(function):
        raise BadFile(f"{step.file.name} has no function {step.function}", step.place)
    return function


def _module(path: Path) -> ModuleType:
    """Imported once, as any module is. It can import the files beside it."""
    name = f"_replay_call_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]}"
    with _importing:
        if name not in sys.modules:
            spec = importlib.util.spec_from_file_location(name, path)
            if spec is None or spec.loader is None:
                raise BadFile("is not a Python file", Place(path))
            if str(path.parent) not in sys.path:
                sys.path.append(str(path.parent))
            sys.modules[name] = module = importlib.util.module_from_spec(spec)
            try:
                spec.loader.exec_module(module)
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]


def _account(context: StepContext, error: BaseException, file: Path) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) == file]
    where = Place(from_here(file), (lines[-1] or 0) if lines else 0)
    return f" at {where}" + (f": {context.secrets.scrub_pieces(str(error))}" if str(error) else "")
