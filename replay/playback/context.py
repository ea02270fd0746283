"""What every kind of step works with during one scenario on one device."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from replay.base.deadline import Clock
from replay.base.errors import Unverified, UsageError
from replay.base.traits import DeviceInfo
from replay.playback.approver import Approver
from replay.playback.builds import AppUnderTest
from replay.playback.handlers.scripts.engine import Engine
from replay.playback.known_failures import KnownFailures
from replay.playback.loop.health import Health
from replay.playback.loop.permissions import PermissionPlan
from replay.playback.loop.polling import Poller
from replay.playback.loop.screen_cache import ScreenCache
from replay.scenario.privacy.masking import scrub_text
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.privacy.storing import mask_for_storing
from replay.scenario.settings import Settings
from replay.screen import Screen


@dataclass(kw_only=True)
class StepContext:
    screens: ScreenCache
    poller: Poller
    health: Health
    permissions: PermissionPlan
    settings: Settings
    approver: Approver | None
    update_baselines: bool
    secrets: RunSecrets
    under_test: AppUnderTest
    app: str | None
    """The app of the file whose steps are being taken."""
    path: Path | None
    variables: dict[str, str]
    identity: str
    """The test's name and variant. With one seed, each test still gets its own random data."""
    android: Callable[[], object] | None = None
    """Gives the `android` object for a function that a step calls."""
    known_failures: KnownFailures = field(default_factory=KnownFailures)
    """Shared with the run's other tests on this device."""
    random: Random | None = None
    seed_note: str = ""
    engine: Engine = field(default_factory=Engine)
    cleanup: ExitStack = field(default_factory=ExitStack)
    """What undoes the commands of `shell` steps, last first."""
    changed_device: bool = False
    """A step has changed something that is put back at the end."""
    typed: dict[str, str] = field(default_factory=dict)
    """What the recording has typed so far, and what this run typed for it."""
    changed: Unverified | None = None
    """The first changed outcome that a renewing run has gone on past."""
    scrolls: bool = True
    """A target may be looked for by scrolling."""
    rotation: int | None = None
    """What the configuration asks for, until a step turns the screen."""
    has_soft_keyboard: bool | None = None
    """Whether a focused field has brought up a keyboard; None until one was focused. An emulator may have none."""

    @property
    def clock(self) -> Clock:
        return self.screens.clock

    @property
    def traits(self) -> DeviceInfo:
        return replace(self.screens.device.traits, app_version=self.under_test.version_of(self.app))

    def app_for(self, named: str | None) -> str:
        app = named or self.app
        if app is None:
            raise UsageError("no app is named: give `app:` on this step or at the top of the scenario")
        return app

    def mask(self, screen: Screen) -> Screen:
        return mask_for_storing(screen, self.settings.privacy, self.secrets)

    def scrub(self, text: str) -> str:
        return scrub_text(text, self.settings.privacy, self.secrets)

    def scrub_foreign(self, text: str) -> str:
        """The text without secrets or pieces of them. For what other code wrote, such as a traceback or an answer."""
        return self.secrets.scrub_pieces(self.scrub(text))
