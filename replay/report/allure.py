"""Events as the steps, parameters and attachments of an Allure test."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from allure_commons import model2 as model
from allure_commons.types import AttachmentType
from allure_commons.utils import now, uuid4

from replay.base import limits
from replay.base.errors import BadFile
from replay.base.files import read_bytes, write_whole
from replay.report import summary
from replay.report.views import marked_png, step_views
from replay.run.events import (
    Event,
    Failure,
    ScenarioFinished,
    ScenarioResult,
    ScenarioStarted,
    StepFinished,
    StepStarted,
)
from replay.scenario.settings import Privacy
from replay.screen.hierarchy import write_hierarchy

# A failure's message starts with its category, which is all that Allure has to sort it by.
CATEGORIES = {
    "app": "The app crashed or hung",
    "not found": "Not found",
    "ambiguous": "Ambiguous",
    "conflict": "Conflict between tree and pixels",
    "unverified": "Unverified",
    "not approved": "Not approved",
    "device": "Device trouble",
    "usage": "Fault in the test's files",
}
# Allure calls a test "failed" where the app is at fault, and "broken" where it could not be tested.
_BROKEN = ("device", "usage")


class AllureTest:
    """A listener for one test, which allure-pytest has already opened in its `AllureReporter`."""

    def __init__(self, reporter: Any, privacy: Privacy, *, any_device: bool = False) -> None:
        """With `any_device`, the test keeps one history whichever device it ran on."""
        self._reporter = reporter
        self._test = reporter.get_test(None)
        self._privacy = privacy
        self._any_device = any_device
        self._step = ""

    def __call__(self, event: Event) -> None:
        match event:
            case ScenarioStarted():
                self._set_parameter("device", event.device, excluded=self._any_device)
                self._set_parameter("variant", event.variant)
            case StepStarted():
                self._open_step(f"{event.number}. {event.title}")
            case StepFinished():
                self._close_step(event)
            case ScenarioFinished():
                self._finish(event.result)

    def amend(self, result: ScenarioResult | None, scrub: Callable[[str], str]) -> None:
        """Call this after each of pytest's phases, with the verdict if it fell in that one."""
        test = self._test
        test.parameters = [parameter for parameter in test.parameters if not parameter.name.startswith("_replay")]
        if result and result.failure and result.failure.category in CATEGORIES and test.status != model.Status.SKIPPED:
            test.status = _status(result.failure)
            test.statusDetails = model.StatusDetails(
                message=_message(result.failure), trace=summary.failure_text(replace(result, path=None))
            )
        elif result and summary.verdict(result) == "flaky":
            first = result.earlier_failures[0]
            test.statusDetails = model.StatusDetails(flaky=True, message=f"flaky: first {first.reason}")
        if details := test.statusDetails:
            details.message, details.trace = scrub(details.message or ""), scrub(details.trace or "")
        for parameter in test.parameters:
            parameter.value = scrub(parameter.value)

    def _set_parameter(self, name: str, value: str, *, excluded: bool = False) -> None:
        if value and not any(parameter.name == name for parameter in self._test.parameters):
            self._test.parameters.append(model.Parameter(name=name, value=value, excluded=excluded or None))

    def _open_step(self, name: str) -> None:
        self._step = uuid4()
        self._reporter.start_step(None, self._step, model.TestStepResult(name=name, start=now()))

    def _close_step(self, event: StepFinished) -> None:
        result = event.result
        if not self._step:
            self._open_step(f"{result.number}. {result.title}")
        step = self._reporter.get_item(self._step)
        facts = {"found": result.explanation, "effect": result.effect, "note": "; ".join(result.notes)}
        step.parameters = [model.Parameter(name=name, value=text) for name, text in facts.items() if text]
        step.status = model.Status.SKIPPED if result.status == "skipped" else model.Status.PASSED
        if result.failure:
            step.status = _status(result.failure)
            step.statusDetails = model.StatusDetails(message=_message(result.failure), trace="\n".join(result.waiting))
        elif result.status not in ("passed", "skipped"):
            step.name += f" ({result.status})"
        self._attach_evidence(event)
        self._reporter.stop_step(self._step, stop=now())
        self._step = ""

    def _attach_evidence(self, event: StepFinished) -> None:
        for name, png in event.screens.pictures.items() if self._privacy.keep == "screens" else ():
            self._attach(event.screens.scrub(name), png, AttachmentType.PNG)
        if not (event.result.failure or event.result.drift):
            return
        with suppress(BadFile):  # A picture that cannot be read costs the attachment, never the verdict.
            views = step_views(event, self._privacy)
            for name, view in views.items():
                self._attach(f"{name} screen", marked_png(view), AttachmentType.PNG)
            if last := views.get("actual after") or views.get("actual"):
                self._attach("tree", write_hierarchy(last.screen.roots, last.screen.rotation), AttachmentType.XML)

    def _finish(self, result: ScenarioResult) -> None:
        if self._step:
            self._reporter.stop_step(self._step, stop=now(), status=model.Status.BROKEN)
            self._step = ""
        if result.logcat:
            self._attach("logcat", result.logcat.encode(errors="replace"), AttachmentType.TEXT)
        tags: set[str] = {step.status for step in result.steps if step.status in ("drift", "unchecked")}
        if result.failure:
            tags.add(result.failure.category)
        self._test.labels += [model.Label(name="tag", value=tag) for tag in sorted(tags - {"error"})]

    def _attach(self, name: str, content: bytes, kind: Any) -> None:
        self._reporter.attach_data(uuid4(), content, name=name, attachment_type=kind, parent_uuid=self._step or None)


def write_categories(folder: Path) -> None:
    """Ours go after any that the folder already has. A file that is not understood is left as it is."""
    path = folder / "categories.json"
    with suppress(BadFile, ValueError, TypeError, KeyError):
        categories = json.loads(read_bytes(path, limits.SCENARIO_BYTES)) if path.exists() else []
        known = {category["name"] for category in categories}
        # Java, in Allure 2, and JavaScript, in Allure 3, read this pattern alike.
        ours = [{"name": name, "messageRegex": rf"^{key}: [\s\S]*"} for key, name in CATEGORIES.items()]
        write_whole(path, json.dumps(categories + [one for one in ours if one["name"] not in known], indent=2).encode())


def _status(failure: Failure) -> Any:
    return model.Status.BROKEN if failure.category in _BROKEN else model.Status.FAILED


def _message(failure: Failure) -> str:
    """The category and the reason, then what was expected and seen."""
    _, found, rest = failure.message.partition(f"{failure.kind}: ")
    return f"{failure.category}: {rest if found else failure.reason}"
