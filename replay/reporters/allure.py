"""Events as the steps, parameters and attachments of an Allure test."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import allure_commons
from allure_commons import model2 as model
from allure_commons.logger import AllureFileLogger
from allure_commons.types import AttachmentType
from allure_commons.utils import md5, now, uuid4

from replay.audit.findings import KINDS
from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes, write_whole
from replay.base.text import counted
from replay.playback.events import (
    Event,
    Failure,
    ScenarioFinished,
    ScenarioResult,
    ScenarioStarted,
    StepFinished,
    StepResult,
    StepStarted,
    Video,
)
from replay.reporters import Reporter
from replay.results import summary
from replay.results.findings import as_png
from replay.results.records import relative_path
from replay.results.views import marked_png, step_views
from replay.scenario.privacy.masking import all_text
from replay.scenario.settings import Privacy, Settings
from replay.screen.hierarchy import write_hierarchy

# A failure's message starts with its category, which is all that Allure has to sort it by.
CATEGORIES = {
    "app": "The app crashed or hung",
    "not found": "Not found",
    "ambiguous": "Ambiguous",
    "conflict": "Conflict between tree and pixels",
    "unverified": "Unverified",
    "not approved": "Not approved",
    "audit": "New findings of the audit",
    "device": "Device trouble",
    "usage": "Fault in the test's files",
}
# Allure calls a test "failed" where the app is at fault, and "broken" where it could not be tested.
_BROKEN = ("device", "usage")
_STATUSES = {"passed": model.Status.PASSED, "failed": model.Status.FAILED}
_STATUSES |= dict.fromkeys(("not run", "skipped", "xfailed"), model.Status.SKIPPED)


class AllureReporter(Reporter):
    """Writes Allure's result files without pytest. Each try is a result; Allure shows earlier ones as retries."""

    def __init__(self, settings: Settings, path: Path | None = None) -> None:
        super().__init__(settings, path)
        self._folder = path or Path("allure-results")
        write_categories(self._folder)
        try:
            self._files = AllureFileLogger(self._folder)
        except OSError as error:
            raise BadFile(f"cannot be written: {error.strerror}", Place(self._folder)) from None
        self._open: dict[int, AllureTest] = {}

    def on_event(self, event: Event) -> None:
        scenario = event if isinstance(event, ScenarioStarted) else event.scenario
        if scenario is event:
            full_name = f"{relative_path(scenario.path or Path(), self.settings.root)}#{scenario.name}"
            result = model.TestResult(uuid=uuid4(), name=scenario.name, fullName=full_name, start=now())
            result.historyId = md5(full_name, scenario.variant, scenario.device)
            self._open[id(scenario)] = AllureTest(result, lambda: result, self._files, self.settings.privacy)
        with suppress(OSError):  # A full disk must not change the verdict.
            self._open[id(scenario)](event)
            if isinstance(event, ScenarioFinished):
                test = self._open.pop(id(scenario))
                test.result.status, test.result.stop = _STATUSES.get(event.result.status, model.Status.BROKEN), now()
                test.amend(event.result, str)
                self._files.report_result(test.result)


class AllureTest:
    """A listener that fills in one result."""

    def __init__(
        self, result: Any, parent: Callable[[], Any], files: Any, privacy: Privacy, *, any_device: bool = False
    ) -> None:
        """`parent` gives what holds the next step. With `any_device`, the test has one history for all devices."""
        self.result = result
        self._parent = parent
        self._files = files
        self._privacy = privacy
        self._any_device = any_device
        self._step: Any = None
        self._steps: list[Any] = []
        self._evidence: list[tuple[Any, str, str, bytes, Any]] = []
        """Each with its step and the text that it shows. It waits for the verdict, by when all secrets are known."""

    @classmethod
    def within(cls, opened: Any, privacy: Privacy, *, any_device: bool) -> "AllureTest":
        """A listener for the test that allure-pytest has opened.

        Our steps go in its fixtures and `allure.step` blocks.
        """
        parent = partial(opened.get_last_item, model.ExecutableItem)
        return cls(opened.get_test(None), parent, allure_commons.plugin_manager.hook, privacy, any_device=any_device)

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
                self._release(event.late.scrub if event.late else str)
                self._finish(event.result)
                self._attach_video(event.video)
                self._attach_findings(event)

    def amend(self, result: ScenarioResult | None, scrub: Callable[[str], str]) -> None:
        """Correct what allure-pytest wrote.

        Call it after each of pytest's phases, with the verdict if that gave one.
        """
        test = self.result
        test.parameters = [parameter for parameter in test.parameters if not parameter.name.startswith("_replay")]
        if result and result.failure and result.failure.category in CATEGORIES and test.status != model.Status.SKIPPED:
            test.status = _status(result.failure)
            test.statusDetails = model.StatusDetails(
                message=_message(result.failure), trace=summary.failure_text(replace(result, rerun=""))
            )
        elif result and result.reason:
            test.statusDetails = model.StatusDetails(message=result.reason, trace=summary.failure_text(result))
        elif result and summary.verdict(result) == "flaky":
            first = result.earlier_failures[0]
            test.statusDetails = model.StatusDetails(flaky=True, message=f"flaky: first {first.reason}")
        elif result and result.status == "passed" and (unchecked := summary.unchecked_steps(result)):
            message = f"passed with {counted(len(unchecked), 'unchecked step')}"
            test.statusDetails = model.StatusDetails(message=message, trace="\n".join(unchecked))
        if details := test.statusDetails:
            details.message, details.trace = scrub(details.message or ""), scrub(details.trace or "")
        for parameter in test.parameters:
            parameter.value = scrub(parameter.value)

    def _set_parameter(self, name: str, value: str, *, excluded: bool = False) -> None:
        if value and not any(parameter.name == name for parameter in self.result.parameters):
            self.result.parameters.append(model.Parameter(name=name, value=value, excluded=excluded or None))

    def _open_step(self, name: str) -> None:
        self._step = model.TestStepResult(name=name, start=now())
        self._parent().steps.append(self._step)
        self._steps.append(self._step)

    def _close_step(self, event: StepFinished) -> None:
        result = event.result
        if not self._step:
            self._open_step(f"{result.number}. {result.title}")
        step = self._step
        facts = {"found": result.explanation, "effect": result.effect, "note": "; ".join(result.notes)}
        step.parameters = [model.Parameter(name=name, value=text) for name, text in facts.items() if text]
        step.status = model.Status.SKIPPED if result.status == "skipped" else model.Status.PASSED
        if result.failure:
            step.status = _status(result.failure)
            step.statusDetails = model.StatusDetails(message=_message(result.failure), trace="\n".join(result.waiting))
        elif result.status == "interrupted":
            step.status = model.Status.BROKEN
        elif result.status not in ("passed", "skipped"):
            step.name += f" ({', '.join(_doubts(result)) or result.status})"
        self._attach_evidence(event)
        step.stop, self._step = now(), None

    def _attach_evidence(self, event: StepFinished) -> None:
        def hold(name: str, content: bytes, kind: Any) -> None:
            seen = filter(None, (event.screens.before, event.screens.after))
            shown = "\n".join(all_text(event.screens.mask(screen)) for screen in seen)
            self._evidence.append((self._step, shown, name, content, kind))

        for name, png in event.screens.pictures.items() if self._privacy.keep == "screens" else ():
            hold(name, png, AttachmentType.PNG)
        if not (event.result.failure or event.result.drift):
            return
        with suppress(BadFile):  # A picture that cannot be read is left out.
            views = step_views(event, self._privacy)
            for name, view in views.items():
                hold(f"{name} screen", marked_png(view), AttachmentType.PNG)
            if last := views.get("actual after") or views.get("actual"):
                hold("tree", write_hierarchy(last.screen.roots, last.screen.rotation), AttachmentType.XML)

    def _release(self, scrub: Callable[[str], str]) -> None:
        """Mask newly known secrets in the steps so far, and attach the evidence that shows none of them."""
        for step in self._steps:
            step.name = scrub(step.name)
            for parameter in step.parameters:
                parameter.value = scrub(parameter.value)
            if details := step.statusDetails:
                details.message, details.trace = scrub(details.message or ""), scrub(details.trace or "")
        for step, shown, name, content, kind in self._evidence:
            if scrub(shown) == shown:
                self._attach(name, content, kind, step)
        self._steps, self._evidence = [], []

    def _finish(self, result: ScenarioResult) -> None:
        if self._step:
            self._step.stop, self._step.status = now(), model.Status.BROKEN
            self._step = None
        if result.logcat:
            self._attach("logcat", result.logcat.encode(errors="replace"), AttachmentType.TEXT)
        for name, text in summary.facts(result).items():
            if name not in ("owner", "links"):
                self._set_parameter(name, text, excluded=True)
        self.result.labels += [model.Label(name="owner", value=result.owner)] * bool(result.owner)
        self.result.links += [
            model.Link(type="link", url=link, name=link) for link in result.links if link.startswith("http")
        ]
        tags = {doubt for step in result.steps for doubt in _doubts(step)}
        if result.failure:
            tags.add(result.failure.category)
        self.result.labels += [model.Label(name="tag", value=tag) for tag in sorted(tags - {"error"})]

    def _attach_findings(self, event: ScenarioFinished) -> None:
        """A step for each new finding, with its crops. It is "broken" as a sign only, and leaves the test's status."""
        new = [one for one in event.result.audit.findings if not one.known] if event.result.audit else []
        for finding in new:
            kind = KINDS[finding.kind]
            self._open_step(f"Finding: {kind.title}: {finding.element}")
            step, self._step = self._step, None
            facts = {"seen": finding.detail, "under": finding.conditions, "step": finding.step, "to do": kind.advice}
            step.parameters = [model.Parameter(name=name, value=text) for name, text in facts.items() if text]
            step.status, step.stop = model.Status.BROKEN, now()
            for title, name in (("actual", finding.crop), ("recorded", finding.recorded_crop)):
                if name:
                    self._attach(title, as_png(event.crops[name]), AttachmentType.PNG, step)
        self.result.labels += [model.Label(name="tag", value=kind) for kind in sorted({one.kind for one in new})]

    def _attach_video(self, video: Video | None) -> None:
        for clip in video.clips if video else ():
            self._attach("video", clip, AttachmentType.MP4)
        if video and video.why_none:
            self._attach("why there is no video", video.why_none.encode(), AttachmentType.TEXT)

    def _attach(self, name: str, content: bytes, kind: Any, step: Any = None) -> None:
        file = model.ATTACHMENT_PATTERN.format(prefix=uuid4(), ext=kind.extension)
        (step or self._step or self._parent()).attachments.append(model.Attachment(name, file, kind.mime_type))
        self._files.report_attached_data(body=content, file_name=file)


@cache
def write_categories(folder: Path) -> None:
    """Add our categories after any that the folder has. A file that is not understood is left as it is."""
    path = folder / "categories.json"
    with suppress(BadFile, ValueError, TypeError, KeyError):
        categories = json.loads(read_bytes(path, limits.SCENARIO_BYTES)) if path.exists() else []
        known = {category["name"] for category in categories}
        # Java, in Allure 2, and JavaScript, in Allure 3, read this pattern alike.
        ours = [{"name": name, "messageRegex": rf"^{key}: [\s\S]*"} for key, name in CATEGORIES.items()]
        write_whole(path, json.dumps(categories + [one for one in ours if one["name"] not in known], indent=2).encode())


def _doubts(step: StepResult) -> list[str]:
    return ["drift"] * (step.status == "drift") + ["unchecked"] * summary.is_unchecked(step)


def _status(failure: Failure) -> Any:
    return model.Status.BROKEN if failure.category in _BROKEN else model.Status.FAILED


def _message(failure: Failure) -> str:
    """The category and the reason, then what was expected and seen."""
    _, found, rest = failure.message.partition(f"{failure.kind}: ")
    return f"{failure.category}: {rest if found else failure.reason}"
