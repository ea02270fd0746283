"""The `call` step: run a Python function, and keep its result in variables."""

import inspect
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir
from functools import partial
from itertools import islice
from pathlib import Path
from types import MappingProxyType

from replay.base.errors import BadFile, Place, ReplayError, Skipped, Unverified, UsageError
from replay.base.files import from_here
from replay.playback.context import StepContext
from replay.playback.handlers.call.call_thread import GivenUp, wait_for
from replay.playback.handlers.call.modules import load_module
from replay.playback.handlers.call.output import held_back
from replay.playback.handlers.registry import handles
from replay.playback.loop.approval import approve
from replay.playback.state import StepState
from replay.scenario import steps
from replay.scenario.privacy.fields import sounds_secret
from replay.scenario.problems import fold
from replay.scenario.variables import bounded, is_part_of

_MOST_VALUES = 10_000
_DEEPEST = 20


class CallFailed(ReplayError):
    """The function raised an error, which says nothing about the screen."""

    category = "python"


class NotWritten(CallFailed):
    """The function is still a stub."""


class ExpectedFailure(CallFailed):
    """The function called `pytest.xfail`."""


@handles(steps.Call)
def call(context: StepContext, state: StepState, step: steps.Call) -> None:
    approve(context, state)
    state.acted = step.risky
    with held_back(context.scrub_foreign, is_secret=step.secret):
        try:
            with chdir(Path.cwd()):
                result = wait_for(partial(_result, context, step), step.timeout, context.screens.pause)
        except (ReplayError, KeyboardInterrupt):
            raise
        except BaseException as error:
            raise _failure(context, step, error) from None
        finally:
            # It may have changed what the screen shows.
            context.screens.forget()
        _keep(context, step, result)
    state.effect = f"{step.function} returned"


def _result(context: StepContext, step: steps.Call) -> list[tuple[str, str]]:
    """The variables that the function's result makes. All of the user's code runs in here."""
    function = getattr(load_module(step.file), step.function, None)
    if not callable(function):
        raise BadFile(f"{step.file.name} has no function {step.function}", step.place)
    result = function(**_supplied(context, function), **step.arguments)
    if inspect.iscoroutine(result) or inspect.isgenerator(result) or inspect.isasyncgen(result):
        getattr(result, "close", lambda: None)()
        raise BadFile(f"{step.function} is a coroutine or a generator, so its body did not run", step.place)
    values = list(islice(_flattened(step.into or "", result, 0), _MOST_VALUES + 1)) if step.into or step.secret else []
    if len(values) > _MOST_VALUES:
        raise BadFile(f"the result holds more than the limit of {_MOST_VALUES:,} values", step.place)
    return values


def _keep(context: StepContext, step: steps.Call, values: list[tuple[str, str]]) -> None:
    """Store the result in variables. It replaces all of an earlier one, which may have had more items."""
    for name, text in values:
        if (step.secret and not name.endswith(".length")) or sounds_secret(name):
            context.secrets.add(bounded(name, text, step.place))
    if step.into:
        whole = fold(step.into)
        for name in [name for name in context.variables if fold(name) == whole or is_part_of(fold(name), whole)]:
            del context.variables[name]
        context.variables.update((name, bounded(name, text, step.place)) for name, text in values)


def _failure(context: StepContext, step: steps.Call, error: BaseException) -> ReplayError:
    if isinstance(error, GivenUp):
        return CallFailed(f"{step.function} did not return within its timeout of {step.timeout:g} s")
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if _is_file(frame.filename, step.file)]
    said = context.scrub_foreign(str(error))
    account = f" at {Place(from_here(step.file), (lines[-1] or 0) if lines else 0)}" + (f": {said}" if said else "")
    pytest = sys.modules.get("pytest")  # A function that uses it has imported it.
    if pytest and isinstance(error, pytest.skip.Exception):
        return Skipped(said or f"{step.function} skipped the test")
    if pytest and isinstance(error, pytest.xfail.Exception):
        return ExpectedFailure(said or f"{step.function} calls xfail")
    if isinstance(error, AssertionError) or (pytest and isinstance(error, pytest.fail.Exception)):
        return Unverified(f"{step.function} failed an assertion{account}")
    if isinstance(error, NotImplementedError):
        return NotWritten(f"{step.function} is a stub that is not written yet{account}")
    return CallFailed(f"{step.function} raised {type(error).__name__}{account}")


def _is_file(name: str, file: Path) -> bool:
    return Path(name).resolve() == file.resolve()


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
