"""The runner: it owns a run's cases, devices, reruns, results and end. The driver is imported on first use."""

import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, TextIO

from replay.audit.known import read_known
from replay.base.errors import BadFile, DeviceError, ReplayError, Skipped, UsageError
from replay.base.files import shown_path
from replay.base.text import printable
from replay.device.specs import VIRTUAL, refuse_credentials
from replay.playback.approver import Approver
from replay.playback.cases import Case, cases_of
from replay.playback.events import GREEN, Event, Failure, Listener, ScenarioFinished, ScenarioResult
from replay.playback.known_failures import KnownFailures
from replay.reporters import FinishedRun, Reporter, load_reporter
from replay.runner.auditor import Auditor, offer_list
from replay.runner.options import RunOptions
from replay.runner.provenance import commit_of
from replay.runner.shared import SharedState
from replay.runner.support import require_support
from replay.scenario.model import Scenario
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.settings import Settings, SettingsFinder

if TYPE_CHECKING:
    from replay.device.pool import DevicePool, Phone
    from replay.results.shards import Shard
    from replay.runner.case_run import CaseRun
    from replay.runner.leases import DeviceLeases


def tell_user(message: str) -> None:
    print(f"replay: {printable(message)}", file=sys.stderr)


class Runner:
    """Runs cases on devices.

    Under pytest-xdist each process has one, and `shared` makes them one run. Closing it closes its devices.
    """

    def __init__(
        self,
        options: RunOptions,
        project: Path,
        *,
        shared: SharedState | None = None,
        tell: Callable[[str], None] = tell_user,
    ) -> None:
        self.options = options
        self.shared = shared or SharedState()
        self.tell = tell
        self.stop = threading.Event()
        """Setting it, from any thread, interrupts the run as Ctrl-C does."""
        self.approver: Approver | None = None
        self.android: Callable[[CaseRun], object] | None = None
        """Makes the `android` object for a function that a scenario calls."""
        self.listeners: list[Listener] = []
        self.results: list[ScenarioResult] = []
        """The verdicts of this process so far."""
        self.shard: Shard | None = None
        self._project = project
        self._warned = False
        self._known_failures: defaultdict[str, KnownFailures] = defaultdict(KnownFailures)
        self._auditor = Auditor(tell)
        self.secrets = RunSecrets()
        """The secrets of all tests, since the app may still show what another has typed."""
        self._finder = SettingsFinder({key.name: getattr(options, key.name, None) for key in fields(Settings)})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "pool" in vars(self):
            self.pool.close()

    @cached_property
    def settings(self) -> Settings:
        """The settings that hold for the whole run, such as its devices and where it is saved."""
        return self.settings_of(self._project)

    @cached_property
    def folder(self) -> Path:
        """The saved run, which the first worker to need it starts."""
        return Path(self.shared.once("run", self._start))

    @cached_property
    def reporters(self) -> list[Reporter]:
        return [load_reporter(spec, self.settings) for spec in self.options.reporter]

    @cached_property
    def pool(self) -> "DevicePool":
        from replay.device.pool import DevicePool

        return DevicePool(_start_virtual, on_wait=lambda message: self.tell(message), project=self._project)

    def settings_of(self, folder: Path) -> Settings:
        settings = self._finder(folder)
        # A snapshot wants the pixels of every step, unless the project takes none.
        return replace(settings, pixels="check") if self.options.update and settings.pixels == "needed" else settings

    def cases(self, scenario: Scenario) -> list[Case]:
        cases = cases_of(scenario, self.settings_of(scenario.path.parent), dict(self.options.var))
        if (times := self.options.repeat or 1) == 1:
            return cases
        from replay.results.shards import REPEAT

        return [
            replace(case, variant=", ".join(filter(None, (case.variant, f"{REPEAT} {number}"))))
            for case in cases
            for number in range(1, times + 1)
        ]

    def failed_last(self, case: Case) -> bool:
        """Whether the case failed in its latest run, so that `--last-failed` selects it."""
        from replay.results.shards import key_of_test

        return key_of_test(case.scenario.path, case.name, case.variant, self.settings.root) in self._last_failures

    @cached_property
    def _last_failures(self) -> set[str]:
        from replay.results.history import last_failures

        if self.options.shard:
            raise UsageError("each machine has its own last failures, so they cannot be shared out in shards")
        return set(self.shared.once("last-failures", lambda: sorted(last_failures(self.settings.results))))

    @property
    def gives_up(self) -> bool:
        """Whether no further test is to start, because one has failed under `fail_fast`."""
        return bool(self.options.fail_fast) and any(result.status == "failed" for result in self.results)

    def check(self, case: Case) -> None:
        """Raise what is wrong with the case's files.

        Its secrets are masked from now on, since an earlier run may have left one on the screen.
        """
        from replay.scenario.check.preflight import preflight

        read_known(case.settings.known_findings)
        secrets = self.secrets.for_test()
        for value in preflight(case.scenario, case.settings, case.variables):
            secrets.add(value)
        require_support(case, [case.device] if case.device else self.options.device or self.settings.devices)

    def take_shard(self, keys: Iterable[str]) -> set[str]:
        """This machine's share of these tests. It is saved with the run, so that a merge can tell what is missing."""
        from replay.results.shards import plan_shard

        assert self.options.shard
        self.shard = plan_shard(keys, *self.options.shard, self.settings.root)
        return set(self.shard.tests)

    def save_shard(self) -> None:
        """Save the shard's list of tests, even an empty one. Call it once the run is sure to start."""
        try:
            if self.shard:
                self.shard.save(self.folder)
        except BadFile as error:
            self._warn_once(str(error))

    @cached_property
    def commit(self) -> str:

        return commit_of(self.settings.root)

    def devices(self, *, must_answer: bool) -> list[str]:
        """A name for each device meant. Without `must_answer`, a silent device is kept, and its tests say why."""
        specs = self.options.device or self.settings.devices
        if must_answer:
            return self.pool.resolve(specs)
        names = [name for spec in specs for name in self._names_for(spec)]
        return list(dict.fromkeys(names)) or [""]

    def leases(self) -> "DeviceLeases":
        """A new holder of leases, for one worker."""
        from replay.runner.leases import DeviceLeases

        return DeviceLeases(self.pool, self.shared, self.tell, self.stop)

    def warn_of_mistakes(self, cases: Sequence[Case], *, more_tests: bool = False) -> None:
        """Collect warnings about these cases, to print at the run's end.

        With `more_tests`, Python may use a variable that these cases do not.
        """
        from replay.scenario.check.preflight import warnings_for

        tests = [(case.scenario, case.settings, case.variables) for case in cases]
        more_tests |= bool(self.options.shard)
        self.shared.once("warnings", lambda: warnings_for(tests, () if more_tests else dict(self.options.var)))

    def begin(
        self,
        case: Case,
        earlier_failures: Sequence[Failure] = (),
        *,
        test: str | None = None,
        devices: Sequence[str] = (),
        secrets: RunSecrets | None = None,
    ) -> "CaseRun":
        """A try of the case. Under pytest, `test` follows the file in its id, which was made with these `devices`.

        A further device of a test is given that test's `secrets`.
        """
        from replay.repairs.proposer import Proposer
        from replay.results.writer import RunWriter
        from replay.runner.case_run import CaseRun
        from replay.runner.rerun import Rerun

        path = case.scenario.path
        sizes = len(case.scenario.data), len(case.scenario.matrix or case.settings.matrix), self.options.repeat or 1
        alone = max(sizes) <= 1
        rerun = Rerun(self.options, self.settings.root, path, test, devices, alone and path.suffix != ".py")
        writer = RunWriter(self.folder, case.settings, warn=self._warn_once)

        def retract(results: Sequence[ScenarioResult]) -> None:
            for result in results:
                writer.supersede(result)
                self.results[:] = [kept for kept in self.results if kept is not result]

        listeners: list[Listener] = [
            writer,
            Proposer(self.folder, case.settings, update=bool(self.options.update)),
            self._keep_verdict,
            *self.listeners,
            self._report,
        ]
        baselines = bool(self.options.update_baselines)
        return CaseRun(
            case,
            listeners,
            earlier_failures,
            self.approver,
            baselines,
            self.stop,
            rerun,
            self.secrets.for_test() if secrets is None else secrets,
            self.commit,
            retract,
            self.android,
            self._known_failures,
            self._auditor if case.settings.audit or case.settings.known_findings else None,
        )

    def play(self, case: Case, leases: "DeviceLeases", start: str | None = None) -> None:
        """Take a scenario to its verdict, with its reruns."""
        failures: list[Failure] = []
        while True:
            run, error = self.begin(case, failures), None
            try:
                if case.skip:
                    raise Skipped(case.skip)
                run.lease(leases, [case.device])
                run.perform(start)
            except (ReplayError, KeyboardInterrupt) as raised:
                error = raised
            result = run.conclude(error, may_rerun=start is None)
            if isinstance(error, DeviceError) or run.needs_new_session:
                leases.release()  # The next try opens the device again, which may cure its trouble.
            if not (result and result.superseded and result.failure):
                return
            failures.append(result.failure)

    def finish(self, stream: TextIO) -> None:
        """End the run, in the one process that outlives its workers. Lost output never changes a verdict."""
        from replay.repairs.update import attach_snapshots, review_hint
        from replay.reporters.terminal import TerminalReporter
        from replay.results.folders import REPORT
        from replay.results.page import write_report
        from replay.results.reader import read_run

        if not self.shared.get("run"):
            return
        folder, root = self.folder, self.settings.root
        # Workers finish in any order.
        saved = () if self.results else sorted(read_run(folder).results, key=lambda result: result.path or Path())
        results = self.results or [replace(result, path=result.path and root / result.path) for result in saved]
        run = FinishedRun(results, folder)
        always = TerminalReporter(self.settings, stream=stream).finish, lambda run: write_report(run.folder)
        for report in (*always, *(reporter.finish for reporter in self.reporters)) if results else ():
            try:
                report(run)
            except (BadFile, OSError) as error:
                self.tell(f"a report is missing: {error}")
        lines = attach_snapshots(folder, self.settings, results) if self.options.update else []
        lines += [f"Warning: {warning}" for warning in self.shared.get("warnings") or ()]
        lines += offer_list(folder, self.settings, results)
        lines += review_hint(folder)
        lines += [f"Report: {shown_path(folder / REPORT)}"] if (folder / REPORT).exists() else []
        stream.writelines(f"{printable(line)}\n" for line in lines)

    @property
    def exit_status(self) -> int:
        """The run's exit status. A failed scenario outranks device trouble, which a CI job may answer with a retry."""
        statuses = {
            result.failure.exit_status for result in self.results if result.failure and result.status not in GREEN
        }
        return next(
            (status for status in (2, ReplayError.exit_status, DeviceError.exit_status) if status in statuses), 0
        )

    def _names_for(self, spec: str) -> list[str]:
        refuse_credentials(spec)  # The name would stand in each test's id.
        try:
            return [spec] if spec.startswith(VIRTUAL) else self.pool.resolve([spec])
        except ReplayError:
            return [spec]

    def _start(self) -> str:
        from replay.results.folders import start_run

        try:
            return str(start_run(self.settings))
        except BadFile as error:
            self._warn_once(f"{error}; name another folder with the `results` setting")
            return str(self.settings.results / "unsaved")

    def _report(self, event: Event) -> None:
        for reporter in self.reporters:
            try:
                reporter.on_event(event)
            except (BadFile, OSError) as error:
                self._warn_once(str(error))

    def _warn_once(self, problem: str) -> None:
        """Warn, once, that the run could not be saved whole. A full disk must not change the verdict."""
        if not self._warned:
            self._warned = True
            self.tell(f"the saved run is incomplete: {problem}")

    def _keep_verdict(self, event: Event) -> None:
        if isinstance(event, ScenarioFinished) and not event.result.superseded:
            self.results.append(event.result)


def _start_virtual(name: str) -> "AbstractContextManager[Phone]":
    from replay import virtual

    return virtual.start(name)
