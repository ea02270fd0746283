"""The video of one try. No video can be masked, so none is kept where a screenshot would have been."""

from replay.base.errors import DeviceError, UsageError
from replay.device.android.system.controls import Film, controls_of
from replay.device.protocol import Device
from replay.playback.events import ScenarioResult, Video
from replay.scenario.settings import Settings

_WITHHELD = "{}, and a video cannot be masked. To keep it anyway, set `unmasked_video = true` under `privacy`."


class TryVideo:
    """Records the video of one try. Losing a video never changes a verdict."""

    def __init__(self, device: Device, settings: Settings) -> None:
        self._settings = settings
        self._recorder: Film | None = None
        self._why_none = ""
        privacy = settings.privacy
        hides = privacy.mask or privacy.mask_text or privacy.secret_fields or privacy.keep != "screens"
        if hides and not privacy.unmasked_video:
            self._why_none = _WITHHELD.format("The settings hide parts of the screen")
        elif settings.video != "off":
            try:
                self._recorder = controls_of(device).film()
            except (DeviceError, UsageError):
                self._why_none = f"{device.name} could not start `screenrecord`."

    def finish(self, result: ScenarioResult, *, had_secrets: bool) -> Video | None:
        troubled = result.status != "passed" or any(step.failure for step in result.steps)
        wanted = self._settings.video == "always" or (self._settings.video == "failed" and troubled)
        if had_secrets and not self._settings.privacy.unmasked_video:
            self._why_none = _WITHHELD.format("The test used a secret")
        clips = self._recorder.stop(keep=wanted and not self._why_none) if self._recorder else []
        if not wanted:
            return None
        return Video(tuple(clips), "" if clips else self._why_none or "`screenrecord` left no playable file.")
