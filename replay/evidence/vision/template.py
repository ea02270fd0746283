"""A tester's picture file, and where a screenshot shows it. Nothing says at what density the file was cut."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from PIL import Image

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.evidence import thresholds
from replay.evidence.vision import foreground
from replay.evidence.vision.foreground import Array
from replay.evidence.vision.similarity import close_fit, colours_clash, matching_places
from replay.screen import Rect
from replay.screen.pixels import Pixels

_MARGIN = 8
_SMALLEST_SIDE = 12
_TRIAL_PLACES = 2


@dataclass(frozen=True, eq=False)
class Template:
    rgb: Array
    box: Rect
    """What is drawn in it."""

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            rgb = _flattened(Pixels.load(path, limits.TEMPLATE_SIDE))
        except BadFile as error:
            raise BadFile(error.problem, Place(path)) from None
        mask = foreground.ink_mask(foreground.contrast(rgb, foreground.border_colour(rgb)))
        if np.count_nonzero(mask) < thresholds.BLANK_PIXELS:
            raise BadFile("is blank, so there is nothing in it to look for", Place(path))
        padded = np.pad(rgb, ((_MARGIN, _MARGIN), (_MARGIN, _MARGIN), (0, 0)), mode="edge")
        return cls(padded, foreground.shifted(foreground.extent(mask), _MARGIN, _MARGIN))

    def places(self, screen: Array, area: Rect) -> list[tuple[Rect, float]]:
        """Each box that shows the picture and how well: at the file's own size, or else at the size that fits best."""
        if area.empty:
            return []
        if found := self._places_at(1.0, screen, area):
            return found
        trials = [
            place for scale in self._scales(area) for place in self._places_like(scale, screen, area)[:_TRIAL_PLACES]
        ]
        trials.sort(key=lambda place: -self._fit(screen, place))
        best = max((self._settled(screen, place) for place in trials[:6]), key=lambda pair: pair[1], default=None)
        if best is None or best[1] < thresholds.SAME_DRAWING:
            return []
        return self._places_at(best[0].width / self.box.width, screen, area)

    def _places_at(self, scale: float, screen: Array, area: Rect) -> list[tuple[Rect, float]]:
        settled = (self._settled(screen, place) for place in self._places_like(scale, screen, area))
        wanted = foreground.part(self.rgb, self.box.grow(2))
        return [
            (place, fit)
            for place, fit in settled
            if fit >= thresholds.SAME_DRAWING and not colours_clash(wanted, foreground.part(screen, place.grow(2)))
        ]

    def _scales(self, area: Rect) -> list[float]:
        shorter, longer = sorted((self.box.width, self.box.height))
        least = max(1 / thresholds.WIDEST_SCALE, _SMALLEST_SIDE / longer)
        most = min(thresholds.WIDEST_SCALE, area.width / self.box.width, area.height / self.box.height)
        # The ends of a long picture fall out of step sooner.
        step = min(0.1, max(0.03, 0.4 * shorter / longer))
        return np.exp(np.arange(np.log(most), np.log(least), -step)).tolist()  # type: ignore[no-any-return]

    def _places_like(self, scale: float, screen: Array, area: Rect) -> list[Rect]:
        return matching_places(self.rgb, self.box, screen, area, scale, thresholds.COARSE_FIT)

    def _fit(self, screen: Array, place: Rect) -> float:
        return close_fit(self.rgb, self.box, screen, place)

    def _settled(self, screen: Array, place: Rect) -> tuple[Rect, float]:
        """The place, made a little larger or smaller if that fits better."""
        sizes = (_scaled(place, 1 + change) for change in (0, -0.02, 0.02, -0.045, 0.045))
        return max(((box, self._fit(screen, box)) for box in sizes), key=lambda pair: pair[1])


def _scaled(box: Rect, factor: float) -> Rect:
    width, height = max(1, round(box.width * factor)), max(1, round(box.height * factor))
    left, top = box.left + (box.width - width) // 2, box.top + (box.height - height) // 2
    return Rect(left, top, left + width, top + height)


def _flattened(pixels: Pixels) -> Array:
    """The picture's RGB pixels. A clear background becomes black or white, whichever shows the icon."""
    opaque = pixels.rgb
    alpha = np.asarray(Image.open(io.BytesIO(pixels.encoded or b"")).convert("RGBA"))[..., 3:] / 255
    if alpha.min() == 1:
        return opaque
    light = (cv2.cvtColor(opaque, cv2.COLOR_RGB2GRAY) * alpha[..., 0]).sum() > 128 * alpha.sum()
    return np.asarray(opaque * alpha + (0 if light else 255) * (1 - alpha)).astype(np.uint8)
