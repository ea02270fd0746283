"""Moving the steps of an open scenario, each with its comments: past each other, into a block, or to another part."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from replay.base import limits
from replay.base.errors import BadFile, UsageError
from replay.base.files import write_whole
from replay.record.session import RecordingSession
from replay.scenario import steps
from replay.scenario.edit import Draft
from replay.scenario.load import parse_scenario
from replay.scenario.model import Scenario
from replay.scenario.textfile import TextFile

Destination = Literal["group", "repeat", "retry", "setup", "teardown"]

# A draft makes room for this step, and the lines that move then take its place.
_MARK = steps.Stop(app="replay.moved")
_SHARED_LINES = "these steps cannot be moved, since each does not have lines of its own in the file"


def swap_steps(session: RecordingSession, index: int) -> None:
    """Swap this step and the next."""
    recorder, draft = session.recorder, Draft(session.recorder.path)
    first, second = recorder.step(index), recorder.step(index + 1)
    draft.insert_steps(index + 2, [_MARK])
    wanted = (*recorder.steps[:index], second, first, *recorder.steps[index + 2 :])
    moved = draft.scenario.steps[index : index + 1]
    _move(session, draft, moved, moved, replace(recorder.writer.scenario, steps=wanted), up_to=second)


def move_steps(session: RecordingSession, start: int, stop: int, destination: Destination) -> None:
    """Move steps into a new block in their place, to the end of the set-up, or to the start of the tear-down."""
    draft = Draft(session.recorder.path)
    now = draft.scenario
    if not 0 <= start < stop <= len(now.steps):
        raise UsageError(f"the last step must be one of {start + 1} to {len(now.steps)}")
    moved, rest = now.steps[start:stop], now.steps[:start] + now.steps[stop:]
    if destination in ("group", "repeat", "retry"):
        draft.insert_steps(stop, [_block(destination, (_MARK,))])
        wanted = replace(now, steps=(*rest[:start], _block(destination, moved), *rest[start:]))
    elif not rest:
        raise UsageError("a scenario needs at least one step")
    elif destination == "setup":
        draft.insert_steps(None, [_MARK], "setup")
        wanted = replace(now, setup=now.setup + moved, steps=rest)
    else:
        draft.insert_steps(0, [_MARK], "teardown")
        wanted = replace(now, steps=rest, teardown=moved + now.teardown)
    _move(session, draft, draft.scenario.steps[start:stop], draft.scenario.steps[start:stop], wanted)


def unpack_block(session: RecordingSession, index: int) -> None:
    """Replace a block by its steps."""
    block, draft = session.recorder.step(index), Draft(session.recorder.path)
    if not isinstance(block, steps.Block):
        raise UsageError(f"step {index + 1} holds no others")
    now = draft.scenario
    draft.insert_steps(index + 1, [_MARK])
    written = draft.scenario.steps[index]
    assert isinstance(written, steps.Block)
    wanted = replace(now, steps=(*now.steps[:index], *block.steps, *now.steps[index + 1 :]))
    _move(session, draft, written.steps, [written], wanted)


def unpack_part(session: RecordingSession, part: Literal["setup", "teardown"]) -> None:
    """Make the steps of the set-up the first of the test, or those of the tear-down the last."""
    draft = Draft(session.recorder.path)
    now = draft.scenario
    if not getattr(now, part):
        raise UsageError("it has no steps")
    draft.insert_steps(0 if part == "setup" else None, [_MARK])
    wanted = (
        replace(now, setup=(), steps=now.setup + now.steps)
        if part == "setup"
        else replace(now, steps=now.steps + now.teardown, teardown=())
    )
    _move(session, draft, getattr(draft.scenario, part), getattr(draft.scenario, part), wanted)


def _block(kind: Destination, inner: tuple[steps.Step, ...]) -> steps.Step:
    if kind == "group":
        return steps.Group(steps=inner)
    return steps.Repeat(times=2, steps=inner) if kind == "repeat" else steps.RetryBlock(times=1, steps=inner)


def _move(
    session: RecordingSession,
    draft: Draft,
    moved: Sequence[steps.Step],
    cut: Sequence[steps.Step],
    wanted: Scenario,
    up_to: steps.Step | None = None,
) -> None:
    """The lines of `moved` take the mark's place in the draft, and those of `cut` go.

    What lies between them and the step `up_to`, such as an empty line, stays between the two.
    """
    recorder, file = session.recorder, TextFile.read(draft.path, limits.SCENARIO_BYTES)
    lines = TextFile(draft.text).unix_text.split("\n")
    mark = next(step.place.line - 1 for step in steps.walk(draft.scenario.all_steps) if step == _MARK and step.place)
    source, gone = (range(_lines_of(one[0], lines).start, _lines_of(one[-1], lines).stop) for one in (moved, cut))
    assert moved[0].place
    shift = _depth(lines[mark]) - _depth(lines[moved[0].place.line - 1])
    block = [
        " " * (_depth(line) + shift) + line.lstrip() if line.strip() else line
        for line in map(lines.__getitem__, source)
    ]
    if up_to:
        block[:0] = lines[source.stop : _lines_of(up_to, lines).start]
        gone = range(gone.start, _lines_of(up_to, lines).start)
    kept = (new for at, line in enumerate(lines) if at not in gone for new in (block if at == mark else [line]))
    emptied = [f"{part}:" for part in ("setup", "teardown") if not getattr(wanted, part)]
    text = file.line_end.join(line for line in kept if line.rstrip() not in emptied)
    try:
        if parse_scenario(text, draft.path) != wanted:
            raise UsageError(_SHARED_LINES)
    except BadFile:
        raise UsageError(_SHARED_LINES) from None
    behind = len(recorder.steps) - recorder.position
    with session.alignment.through("a step was moved"), session.history.correcting("the move"):
        write_whole(draft.path, file.encode(text))
        recorder.reload()
        session.history.move_to(max(0, len(recorder.steps) - behind))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _lines_of(step: steps.Step, lines: list[str]) -> slice:
    """A step's lines, from the comments just above its dash to the last line that is indented further."""
    assert step.place
    start = step.place.line - 1
    dash, end = _depth(lines[start]), start + 1
    for at in range(end, len(lines)):
        if lines[at].strip() and _depth(lines[at]) > dash:
            end = at + 1
        elif lines[at].strip() and not lines[at].lstrip().startswith("#"):
            break
    while start and lines[start - 1].lstrip().startswith("#") and _depth(lines[start - 1]) <= dash:
        start -= 1
    return slice(start, end)
