"""One try of one test: its device, its session of steps, its verdict, and whether another try may follow."""

import threading
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from replay.base.errors import Place, ReplayError, Skipped, UsageError
from replay.base.files import shown_path
from replay.device.protocol import Device, RentedDevice
from replay.playback.approver import Approver
from replay.playback.cases import Case
from replay.playback.events import (
    GREEN,
    Event,
    Failure,
    Listener,
    ScenarioFinished,
    ScenarioResult,
    ScenarioStarted,
    ScenarioStatus,
    StepFinished,
)
from replay.playback.handlers.call.call_step import ExpectedFailure
from replay.playback.handlers.call.call_thread import on_driving_thread
from replay.playback.known_failures import KnownFailures
from replay.playback.numbering import StepRange
from replay.playback.session import Session
from replay.playback.step_results import failure_of
from replay.results import summary
from replay.results.selectors import failure_in_python, step_in_python
from replay.results.shards import TEAR_DOWN
from replay.runner.auditor import Auditor, TryAudit
from replay.runner.leases import DeviceLeases
from replay.runner.provenance import conditions_of, shown_variables
from replay.runner.rerun import Rerun
from replay.runner.support import require_support
from replay.runner.video import TryVideo
from replay.scenario.privacy.fields import secret_values
from replay.scenario.privacy.masking import scrub_text
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.snapshots.python_steps import PythonSnapshots
from replay.scenario.steps import Launch, Type

if TYPE_CHECKING:
    from replay.record.script import ScriptRecorder


@dataclass(eq=False, repr=False)
class CaseRun:
    case: Case
    listeners: list[Listener]
    earlier_failures: Sequence[Failure]
    approver: Approver | None
    update_baselines: bool
    stop: threading.Event
    rerun: Rerun | None
    secrets: RunSecrets
    """The test's part of the run's secrets. All of its devices share it."""
    commit: str
    retract: Callable[[Sequence[ScenarioResult]], None]
    """Marks saved verdicts as superseded."""
    android: "Callable[[CaseRun], object] | None" = None
    known_failures: defaultdict[str, KnownFailures] = field(default_factory=lambda: defaultdict(KnownFailures))
    """By device."""
    auditor: Auditor | None = None
    """Where the test is to be audited."""
    device: Device = field(init=False)

    def __post_init__(self) -> None:
        self._session: Session | None = None
        self._ended: Session | None = None
        self.expected_failure = self.case.xfail
        """Why a failure would not fail the run."""
        self.recorder: ScriptRecorder | None = None
        """While `android.record` is open."""
        self._verdicts: list[ScenarioResult] = []
        self._device_name = self.case.device or "no device"
        self._conditions: dict[str, str] = {}
        for value in secret_values(self.case.given):
            self.secrets.add("" if "${" in value else value)  # A template's value comes once it is filled in.
        self._fresh_start: bool | None = None
        """None until a launch has stopped the app and started it, or a step has relied on what was there before."""
        self._performed = False
        self._filming: TryVideo | None = None
        self._audit: TryAudit | None = None

    @property
    def variables(self) -> dict[str, str]:
        session = self._session or self._ended
        return dict(session.variables if session else self.case.variables)

    def lease(self, leases: DeviceLeases, names: Sequence[str]) -> None:
        self._device_name = names[0] if len(names) == 1 and names[0] else "no device"
        require_support(self.case, names)
        self.device = leases.take(names)
        self._device_name = self.device.name
        self._conditions = conditions_of(self.case, self.device.traits)

    @property
    def needs_new_session(self) -> bool:
        """Whether the device must be closed after this test.

        On a cloud, the next test then gets a session, and so a video and a verdict, of its own.
        """
        return bool(self._rented and self._rented.serves_one_test)

    @property
    def _rented(self) -> RentedDevice | None:
        device = getattr(self, "device", None)
        return device if isinstance(device, RentedDevice) else None

    def perform(self, start: str | None = None) -> None:
        """Execute the case's scenario."""
        case, self._performed = self.case, True
        session = self._session or self._begin(case.scenario.app)
        session.perform(case.scenario, case.variables, StepRange.of(case.scenario, start, None), case.configuration)
        if self._audit:
            self._audit.require_known()

    @on_driving_thread
    def session(self, app: str | None = None) -> Session:
        """The session for steps from Python. It begins at the first step, which may be what names the app."""
        if self._session:
            return self._session
        app = self.case.scenario.app or (self._ended.app if self._ended else None) or app
        if not (app or self.case.settings.app) and self.case.configuration.language:
            raise UsageError('the matrix sets a language, so name the app: @pytest.mark.replay_app("com.example")')
        variables = self.variables
        session = self._begin(app)
        session.open(variables, self.case.configuration)
        return session

    @cached_property
    def python_snapshots(self) -> PythonSnapshots:
        return PythonSnapshots(self.case.settings, self.case.scenario.path, self.case.name)

    def confirm_health(self) -> None:
        if self._session and not self._performed:
            self._session.confirm_health()
            if self._audit:
                self._audit.require_known()

    def keep_secret(self, value: str) -> None:
        self.secrets.add(value)

    def forget_launch(self) -> None:
        """Stop counting an earlier launch as a fresh start, since another try would not repeat it."""
        self._fresh_start = None

    def scrub(self, text: str) -> str:
        return scrub_text(text, self.case.settings.privacy, self.secrets)

    def scrub_foreign(self, text: str) -> str:
        """The text without secrets or parts of them. This is for what other code wrote, such as a traceback."""
        return self.secrets.scrub_pieces(self.scrub(text))

    def conclude(self, error: BaseException | None, *, may_rerun: bool = True) -> ScenarioResult | None:
        """The verdict. Steps after it, as in a tear-down, get one of their own.

        A failure is `superseded` only after a fresh launch: otherwise the next try would start where this one ended.
        """
        if isinstance(error, ExpectedFailure):
            self.expected_failure = str(error)
        failed = isinstance(error, Exception) and not isinstance(error, UsageError | Skipped)
        tries_left = len(self.earlier_failures) < self.case.reruns and not self.expected_failure
        if self._session:
            return self._finish(
                self._session, error, again=may_rerun and failed and tries_left and bool(self._fresh_start)
            )
        return None if self._verdicts else self._result_without_steps(error)

    def supersede(self) -> list[Failure]:
        """Withdraw the verdicts, since something else will try the test again. Returns its failures so far."""
        self.retract(self._verdicts)
        return [*self.earlier_failures, *[result.failure for result in self._verdicts if result.failure][:1]]

    def leave_out(self) -> None:
        """Report the test as not run, since the run ended before its turn."""
        self._result_without_steps(KeyboardInterrupt())

    def _begin(self, app: str | None) -> Session:
        self._audit = TryAudit(self.auditor, self.case.settings, self.device.name) if self.auditor else None
        self._session = Session(
            self._started(self.device.name),
            self.device,
            self.case.settings,
            app=app,
            listeners=[self._emit],
            approver=self.approver,
            update_baselines=self.update_baselines,
            stop=self.stop,
            secrets=self.secrets,
            android=partial(self.android, self) if self.android else None,
            known_failures=self.known_failures[self.device.name],
        )
        self._filming = TryVideo(self.device, self.case.settings)
        return self._session

    def _started(self, device: str) -> ScenarioStarted:
        scenario = self.case.scenario
        variant = ", ".join(filter(None, (self.case.variant, TEAR_DOWN if self._ended else "")))
        return ScenarioStarted(
            name=self.case.name,
            path=scenario.path,
            device=device,
            variant=variant,
            steps=len(scenario.steps),
            conditions=self._conditions,
        )

    def _emit(self, event: Event) -> None:
        if isinstance(event, StepFinished) and self._fresh_start is None:
            step, result = event.screens.step, event.result
            if result.acted and isinstance(step, Launch) and step.mode != "keep":
                # One that follows the failure, in a tear-down, is not where the next try starts.
                self._fresh_start = self._session is not None and self._session.failure is result.failure
            elif result.acted and (step.targets or isinstance(step, Type) or getattr(step, "risky", False)):
                self._fresh_start = False
        if isinstance(event, StepFinished):
            event = replace(event, result=step_in_python(event.result))
        if isinstance(event, ScenarioFinished) and self._filming and self._session:
            event = replace(event, video=self._filming.finish(event.result, had_secrets=self.secrets.used))
        if self._audit and self._session and isinstance(event, StepFinished):
            self._audit.saw(event, self._session.app)
        if self._audit and self._session and isinstance(event, ScenarioFinished):
            event = replace(event, crops=self._audit.crops)
        for listener in self.listeners:
            listener(event)
        if isinstance(event, ScenarioStarted | ScenarioFinished) and self._rented:
            self._announce(self._rented, event.result if isinstance(event, ScenarioFinished) else None)

    def _announce(self, device: RentedDevice, result: ScenarioResult | None) -> None:
        name = self.scrub(f"{self.case.name} [{self.case.variant}]" if self.case.variant else self.case.name)
        if result is None or result.status == "skipped":
            device.announce(name, None, "")
        else:
            device.announce(name, result.status in GREEN, result.failure.reason if result.failure else result.status)

    def _finish(self, session: Session, error: BaseException | None, *, again: bool) -> ScenarioResult:
        if isinstance(error, Exception) and not isinstance(error, ReplayError):
            session.fail_between_steps(error, *_failed_line(error, self.case.scenario.path))
        with suppress(Exception, KeyboardInterrupt), session.guarded():
            if error:
                # An exit in mid-test is no pass.
                raise error if isinstance(error, Exception) else KeyboardInterrupt
        result = session.finish(
            earlier_failures=() if self._ended else self.earlier_failures,
            superseded=again,
            complete=partial(self._completed, error),
        )
        self._session, self._ended = None, session
        return result

    def _completed(self, error: BaseException | None, result: ScenarioResult) -> ScenarioResult:
        scenario, result = self.case.scenario, _in_python_terms(result, error)
        variables = shown_variables(self.case.given, self.secrets, self.case.settings.privacy)
        result = replace(
            result, commit=self.commit, variables=variables, owner=scenario.owner or "", links=scenario.links
        )
        if self._audit and self._session:
            result = replace(result, audit=self._audit.result)
        # A fault in the test's own files, or in the device, is not the failure that was expected.
        at_fault = result.status == "failed" and not isinstance(error, UsageError)
        if isinstance(error, Skipped):
            result = replace(
                result, status="skipped", failure=None, next_step=None, reason=self.scrub_foreign(str(error))
            )
        elif self.expected_failure and (at_fault or (result.status == "passed" and not self._verdicts)):
            result = replace(result, status="xfailed" if at_fault else "passed", reason=self.expected_failure)
        if self.rerun and result.status not in ("passed", "skipped"):
            # A cloud's phone goes to its next customer.
            resume = "" if self.needs_new_session else self.rerun.resume(result.device, result.next_step, self.scrub)
            result = replace(result, rerun=self.rerun.again(result.device, self.scrub), resume=resume)
        self._verdicts.append(result)
        return result

    def _result_without_steps(self, error: BaseException | None) -> ScenarioResult:
        """The result of a test that took no step.

        It is reported too, so that a lost device cannot leave a run green.
        """
        started = self._started(self._device_name)
        failure = failure_of(error, self.scrub_foreign) if isinstance(error, Exception) else None
        status: ScenarioStatus = "not run" if error else "passed"
        if failure:
            status = "device trouble" if failure.category == "device" else "failed"
        result = ScenarioResult(
            name=started.name,
            path=started.path,
            device=started.device,
            variant=started.variant,
            status=status,
            seconds=0.0,
            steps=(),
            failure=failure,
            earlier_failures=tuple(self.earlier_failures),
        )
        result = self._completed(error, result)
        self._emit(started)
        self._emit(ScenarioFinished(scenario=started, result=result))
        return result


def _in_python_terms(result: ScenarioResult, error: BaseException | None) -> ScenarioResult:
    """The result with a Python step's selectors written in Python, and the calls that led to the failed line."""
    failure, blamed = result.failure, summary.failed_step(result)
    if failure and blamed and step_in_python(blamed) is not blamed:
        failure = failure_in_python(failure)
    if failure and error:
        at = blamed.place if blamed else None
        frames = [
            one for one in _own_frames(error) if not (at and (at.path, at.line) == (Path(one.filename), one.lineno))
        ]
        callers = [f"  called from {shown_path(Path(one.filename))}:{one.lineno}, in {one.name}" for one in frames]
        failure = replace(failure, message="\n".join([failure.message, *callers]))
    return replace(result, failure=failure, steps=tuple(map(step_in_python, result.steps)))


def _failed_line(error: Exception, test_file: Path) -> tuple[Place, str]:
    """The innermost line of the user's own code that the error passed through."""
    for frame in _own_frames(error):
        return Place(Path(frame.filename), frame.lineno or 0), frame.line or ""
    return Place(test_file), "the test's own code"


def _own_frames(error: BaseException) -> Iterator[traceback.FrameSummary]:
    """The traceback's frames that are in the user's own code, innermost first."""
    libraries = Path(traceback.__file__).parent, Path(__file__).parents[1]
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        if frame.line and not ("site-packages" in path.parts or any(map(path.is_relative_to, libraries))):
            yield frame
