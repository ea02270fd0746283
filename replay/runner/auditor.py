"""The audit of a run. It examines the screens that steps have read anyway, on a thread of its own."""

import hashlib
import io
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from replay.audit.findings import Audit, Finding
from replay.audit.known import Cause, known_text, read_known
from replay.base.errors import BadFile, NewFindings
from replay.base.files import shown_path, write_whole
from replay.base.text import counted
from replay.base.traits import DeviceInfo
from replay.evidence.page import is_home
from replay.playback.events import ScenarioResult, StepFinished, StepScreens
from replay.results.findings import causes, marked_crop
from replay.scenario.privacy.masking import kept_pixels, scrubber
from replay.scenario.privacy.pads import pad_on
from replay.scenario.settings import Settings
from replay.scenario.steps import ActionStep
from replay.screen import Point, Rect, Screen

if TYPE_CHECKING:
    from replay.audit.checks import Sighting

_OFFER = "known-findings.yaml"


@dataclass
class Auditor:
    """What the tests of one process share, so that no screen is examined twice and no crop made twice."""

    tell: Callable[[str], None]
    worker: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1, "replay-audit"))
    examined: dict[Hashable, list[Finding]] = field(default_factory=dict)
    pictured: dict[tuple[str, str, Cause], Finding] = field(default_factory=dict)
    """Findings that have a crop already, by device, conditions and cause."""
    crops: dict[str, bytes] = field(default_factory=dict)
    """WebP files, by name."""


@dataclass(frozen=True)
class _Moment:
    screen: Screen
    recorded: Screen | None
    step: str
    traits: DeviceInfo
    touch: Point | None = None
    """The last touch, which may have left a ripple."""

    @property
    def conditions(self) -> str:
        traits = self.traits
        font = f"font {traits.font_scale:g}" * (traits.font_scale != 1)
        return ", ".join(
            filter(None, (traits.locale, "dark" * traits.dark, font, "turned" * (self.screen.rotation % 2)))
        )


class TryAudit:
    """The audit of one try of a test. Findings are worded and cropped at its end, when all secrets are known."""

    def __init__(self, auditor: Auditor, settings: Settings, device: str) -> None:
        self._auditor, self._settings, self._device = auditor, settings, device
        self._known = read_known(settings.known_findings)
        self._jobs: dict[Hashable, tuple[str, Future[tuple[_Moment | None, list[Sighting]]] | None]] = {}
        self._pictured: dict[int, bool] = {}
        """By fingerprint, whether a screen has been seen with pixels."""
        self._held: set[tuple[str, Cause, bool]] = set()
        self._last: _Moment | None = None
        """What the last step led to. The next one may bring its pixels."""
        self._screens: StepScreens | None = None
        self._app: str | None = None
        self._is_whole = True

    def saw(self, event: StepFinished, app: str | None) -> None:
        screens, result, last = event.screens, event.result, self._last
        self._screens, self._app = replace(screens, before=None, after=None, searched=(), awaited=None), app
        if not (screens.before or screens.after):
            return
        step, traits = screens.step, screens.traits()
        take = step.recording if isinstance(step, ActionStep) else None
        aimed_at = (one.recording.screen for one in step.targets.values() if one.recording)
        recorded = next(aimed_at, take.before if take else None)
        # A step that did not find its target may be on another page than the recording.
        if result.failure and not result.acted and result.failure.category != "conflict":
            recorded = None
        if last and screens.before and screens.before.fingerprint == last.screen.fingerprint:
            recorded = recorded or last.recorded
        elif last:
            self._submit(last)
        if screens.before:
            self._submit(_Moment(screens.before, recorded, result.number, traits, last.touch if last else None))
        self._last = None
        if screens.after:
            # It shows the first sign of the outcome, so its pixels may be those of a page that is still fading in.
            recorded = take.after if take and not result.failure else None
            self._last = _Moment(screens.after.with_pixels(None), recorded, result.number, traits, result.point)

    @cached_property
    def result(self) -> Audit:
        """The try's audit. It waits for the screens that are still being examined."""
        if self._last:
            self._submit(self._last)
        found: dict[tuple[str, Cause], Finding] = {}
        for key, (step, job) in self._jobs.items():
            for finding in self._collect(key, job) if job else self._auditor.examined[key]:
                first = found.setdefault(where := (finding.conditions, finding.cause), replace(finding, step=step))
                best = self._auditor.pictured.get((self._device, *where), first)
                found[where] = replace(best, step=first.step, known=best.cause in self._known)
        lacking = sum(not has_pixels for has_pixels in self._pictured.values())
        return Audit(screens=len(self._pictured), without_pixels=lacking, findings=tuple(found.values()))

    @property
    def crops(self) -> dict[str, bytes]:
        names = (name for one in self.result.findings for name in (one.crop, one.recorded_crop) if name)
        return {name: self._auditor.crops[name] for name in names}

    def require_known(self) -> None:
        """Raise NewFindings if the project has a list of known findings, and this try may have found others."""
        if path := self._settings.known_findings:
            if new := {one.cause: f"\n  {one}" for one in self.result.findings if not one.known}:
                raise NewFindings(f"{shown_path(path)} lacks {counted(len(new), 'finding')}{''.join(new.values())}")
            if not self._is_whole:
                raise NewFindings("a screen could not be audited, so it may have new findings")

    def _submit(self, moment: _Moment) -> None:
        screen, recorded = moment.screen, moment.recorded
        is_ours = screen.package == self._app if self._app else not is_home(screen.package)
        # A key that is still lit would give a digit of the secret away.
        if not is_ours or (self._screens and self._screens.secrets.keyed and pad_on(screen)):
            return
        has_pixels = screen.pixels is not None and not screen.secure
        self._pictured[screen.fingerprint] = has_pixels or self._pictured.get(screen.fingerprint, False)
        key = self._device, moment.traits, screen.fingerprint, has_pixels, recorded and recorded.fingerprint
        if key not in self._jobs:
            is_new = key not in self._auditor.examined
            self._jobs[key] = moment.step, self._auditor.worker.submit(self._examine, moment) if is_new else None

    def _examine(self, moment: _Moment) -> "tuple[_Moment | None, list[Sighting]]":
        """The moment and its findings, worked out on the audit's thread.

        It keeps its pixels only if a crop is wanted.
        """
        from replay.audit.checks import examine
        from replay.audit.view import View, detached

        assert self._screens
        found = examine(View(moment.screen, moment.recorded, moment.traits.locale, self._screens.mask))
        found = [
            one for one in found if not (one.kind == "low-contrast" and moment.touch and one.box.holds(moment.touch))
        ]
        wanted = {(moment.conditions, one.finding().cause, bool(moment.screen.pixels)) for one in found}
        screen = detached(moment.screen if wanted - self._held else moment.screen.with_pixels(None))
        self._held |= wanted
        return replace(moment, screen=screen) if found else None, found

    def _collect(self, key: Hashable, job: "Future[tuple[_Moment | None, list[Sighting]]]") -> list[Finding]:
        try:
            moment, sightings = job.result()
            self._auditor.examined[key] = self._findings(moment, sightings) if moment else []
        except Exception as error:  # Nothing in an audit may change what the steps have found.
            if self._is_whole and self._screens:
                self._auditor.tell(
                    f"a screen was not audited: {self._screens.scrub(f'{type(error).__name__}: {error}')}"
                )
            self._is_whole = False
        return self._auditor.examined.get(key, [])

    def _findings(self, moment: _Moment, sightings: "list[Sighting]") -> list[Finding]:
        assert self._screens
        scrub, mask = (
            scrubber(self._settings.privacy, self._screens.secrets, [moment.screen]),
            cache(self._screens.mask),
        )
        findings = [replace(one.finding(scrub), conditions=moment.conditions) for one in sightings]
        for finding, sighting in zip(findings, sightings, strict=True):
            where = self._device, finding.conditions, finding.cause
            if moment.screen.pixels and where not in self._auditor.pictured:
                recorded, box = moment.recorded, sighting.recorded_box
                self._auditor.pictured[where] = replace(
                    finding,
                    crop=self._crop(mask(moment.screen), sighting.box),
                    recorded_crop=self._crop(mask(recorded), box) if recorded and box and not recorded.secure else "",
                )
        return findings

    def _crop(self, masked: Screen, box: Rect) -> str:
        """Make a marked crop of the box, and return its name; empty if the settings keep no picture."""
        screen, encoded = kept_pixels(masked, self._settings.privacy, box), io.BytesIO()
        if screen.pixels is None:
            return ""
        marked_crop(screen, box).save(encoded, "WEBP", quality=85, method=0)
        name = hashlib.sha256(encoded.getvalue()).hexdigest()[:16]
        self._auditor.crops[name] = encoded.getvalue()
        return name


def offer_list(run: Path, settings: Settings, results: Sequence[ScenarioResult]) -> list[str]:
    """Save the list that would let this run pass, and return the line that tells of it. It keeps what is listed now."""
    path, found = settings.known_findings, causes(results)
    if path is None or all(cause.known for cause in found):
        return []
    try:
        listed = read_known(path) | {(cause.kind, cause.element) for cause in found}
        write_whole(offer := run / _OFFER, known_text(listed).encode())
    except BadFile as error:
        return [f"Warning: {error}"]
    return [f"To accept the new findings, copy {shown_path(offer)} to {shown_path(path)}"]
