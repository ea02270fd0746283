"""Selectors as a Python test writes them. The step loop offers them as YAML."""

from dataclasses import replace

from replay.base.errors import BadFile, Candidate
from replay.playback.events import Failure, StepResult
from replay.repairs.python_source import _spelt, _target


def in_python(selector: str) -> str:
    """`{id: pay}` becomes `Target(id="pay")`. One that cannot be read, as where a secret was masked, stays as it is."""
    try:
        return selector and _spelt(_target(selector), "Target")
    except BadFile:
        return selector


def step_in_python(step: StepResult) -> StepResult:
    """The step with its suggested selectors in Python, if it is written in Python; otherwise as it is."""
    if not (step.place and step.place.path.suffix == ".py"):
        return step
    return replace(step, rivals=_offered(step.rivals), failure=step.failure and failure_in_python(step.failure))


def failure_in_python(failure: Failure) -> Failure:
    message, offered = failure.message, _offered(failure.candidates)
    for old, new in zip(failure.candidates, offered, strict=True):
        message = message.replace(f"select it with {old.selector}", f"select it with {new.selector}")
    return replace(failure, message=message, candidates=offered)


def _offered(candidates: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
    return tuple(replace(one, selector=in_python(one.selector)) for one in candidates)
