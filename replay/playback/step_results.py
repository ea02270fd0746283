"""Turn step states and errors into results, with every text scrubbed."""

from collections.abc import Callable
from dataclasses import replace

from replay.base.errors import (
    Ambiguous,
    AppError,
    BadFile,
    Candidate,
    Conflict,
    DeviceError,
    NotApproved,
    NotFound,
    Place,
    Refusal,
    ReplayError,
    Unverified,
)
from replay.base.files import from_here
from replay.evidence.masks import has_mask
from replay.playback.events import Failure, StepResult, StepStatus
from replay.playback.state import StepState

Scrub = Callable[[str], str]

_KINDS = (NotFound, Ambiguous, Conflict, Unverified, NotApproved, AppError, DeviceError, BadFile)


def scrub_error(error: ReplayError, scrub: Scrub) -> None:
    """In place, since the error itself may reach a traceback or a JUnit file."""
    error.args = tuple(scrub(part) if isinstance(part, str) else part for part in error.args)
    error.__cause__ = error.__context__ = None
    if isinstance(error, Refusal):
        error.reason, error.expected, error.seen = scrub(error.reason), scrub(error.expected), scrub(error.seen)
        error.candidates = _scrubbed(error.candidates, scrub)


def failure_of(error: BaseException, scrub: Scrub, heading: str = "") -> Failure:
    """`heading` names file, line and step."""
    kind = next((kind for kind in _KINDS if isinstance(error, kind)), type(error)).__name__
    known = error if isinstance(error, ReplayError) else ReplayError()
    text = scrub(str(error))
    failure = Failure(
        kind=kind,
        category=known.category,
        exit_status=known.exit_status,
        reason=text.partition("\n")[0],
        message=f"{heading}\n{kind}: {text}".lstrip(),
    )
    if not isinstance(error, Refusal):
        return failure
    candidates = _scrubbed(error.candidates, scrub)
    return replace(failure, expected=scrub(error.expected), seen=scrub(error.seen), candidates=candidates)


def heading_of(place: Place | None, number: str, title: str) -> str:
    where = f"{Place(from_here(place.path), place.line)}: " if place else ""
    return f"{where}step {number}, {title}"


def result_of(state: StepState, number: str, seconds: float, failure: Failure | None, scrub: Scrub) -> StepResult:
    match = state.match
    status: StepStatus = state.outcome
    if failure:
        status = "failed"
    elif state.drift and status in ("passed", "unchecked"):
        status = "drift"
    return StepResult(
        number=number,
        title=scrub(state.title),
        place=state.step.place,
        status=status,
        seconds=seconds,
        acted=state.acted,
        point=match.point if match else None,
        box=match.box if match else None,
        evidence=tuple(state.evidence or (["tree"] if state.before or state.after else [])),
        explanation=scrub(match.explanation) if match else "",
        effect=scrub(state.effect),
        drift=tuple(state.drift),
        unchecked=state.outcome == "unchecked" and not failure,
        checks=state.step.checks,
        rivals=_scrubbed(match.rivals, scrub) if match else (),
        notes=tuple(map(scrub, state.notes)),
        waiting=tuple(map(scrub, state.log.lines())),
        failure=failure,
    )


def _scrubbed(candidates: tuple[Candidate, ...], scrub: Scrub) -> tuple[Candidate, ...]:
    def scrubbed(one: Candidate) -> Candidate:
        summary = scrub(one.summary)
        # A mask may cut a secret into pieces that no search would find.
        selector = "" if summary != one.summary and has_mask(one.selector) else scrub(one.selector)
        return Candidate(summary, one.box, selector, scrub(one.evidence))

    return tuple(map(scrubbed, candidates))
