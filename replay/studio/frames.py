"""One reading of the screen, as the page is shown it."""

import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from replay.scenario.privacy.masking import mask_screen, scrubber
from replay.scenario.privacy.secrets import Secrets
from replay.scenario.settings import Privacy
from replay.screen import Screen

_LONGEST_SIDE = 1800
_QUALITY = 88


@dataclass(eq=False)
class Frame:
    number: int
    live: Screen
    """The screen as it was read. Nothing of it goes to the page unmasked."""
    privacy: Privacy
    secrets: Secrets

    @cached_property
    def shown(self) -> Screen:
        """The screen, masked as a snapshot would be.

        It keeps its pixels and status bar, which a person needs to act.
        """
        return mask_screen(self.live, replace(self.privacy, keep="screens", status_bar=True), self.secrets)

    @cached_property
    def picture(self) -> bytes | None:
        if self.shown.pixels is None:
            return None
        image = self.shown.pixels.image
        if max(image.size) > _LONGEST_SIDE:
            image = image.copy()
            image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        encoded = io.BytesIO()
        image.save(encoded, "JPEG", quality=_QUALITY)
        return encoded.getvalue()

    @cached_property
    def scrub(self) -> Callable[[str], str]:
        """A function that takes masked text out of a message, which may quote the live screen."""
        return scrubber(self.privacy, self.secrets, [self.live])
