"""How a step is named in progress lines and reports."""

from collections.abc import Iterator

from replay.base.text import quoted
from replay.evidence.locate import show
from replay.evidence.target import Regex, Target, Text
from replay.scenario import steps
from replay.scenario.steps import ActionStep, Step


def title(step: Step) -> str:
    """One line. It never holds typed text, which may turn out to be a secret."""
    return step.name or f"{step.key} {_detail(step)}".strip()


def targets_of(step: Step, *, after: bool) -> Iterator[Target]:
    """The controls that a step looks for, before its action or after it."""
    if not after:
        yield from (value for value in vars(step).values() if isinstance(value, Target))
    elif isinstance(step, ActionStep) and step.expect:
        yield from step.expect.appears


def show_text(text: Text) -> str:
    return f"/{text.pattern}/" if isinstance(text, Regex) else quoted(text)


def _detail(step: Step) -> str:
    match step:
        case steps.Launch():
            return f"{step.app} ({step.mode})" if step.app else f"({step.mode})"
        case steps.Install():
            return step.apk.name
        case steps.Stop():
            return step.app or ""
        case steps.OpenLink():
            return step.url
        case steps.Type():
            return f"into {show(step.into)}" if step.into else "into the focused field"
        case steps.SetSwitch():
            return f"{show(step.target)} {'on' if step.to else 'off'}"
        case steps.Press():
            return step.button
        case steps.Swipe():
            return f"{step.direction} on {show(step.target)}" if step.target else step.direction
        case steps.Drag():
            return f"{show(step.target)} to {show(step.to)}"
        case steps.Rotate():
            return step.orientation
        case steps.Permission():
            return f"{step.answer} {step.about or ''}"
        case steps.WaitFor(gone=True):
            return f"{show(step.target)} to go"
        case steps.Screenshot():
            return quoted(step.title)
        case steps.AssertText():
            return f"{show(step.target)} is {show_text(step.equals)}"
        case steps.AssertCount() | steps.AssertColor():
            return f"{show(step.target)} is {step.equals}"
        case steps.AssertToast():
            return show_text(step.text)
        case steps.AssertApp():
            return step.package
        case steps.AssertScreenshot():
            return quoted(step.baseline)
        case steps.RunFlow():
            return step.flow.name
        case steps.Repeat():
            return f"{'up to ' if step.until else ''}{step.times} times"
    return next((show(target) for target in targets_of(step, after=False)), "")
