"""A screenshot reduced to a fixed density and cut into regions, so that two devices can be compared."""

from weakref import WeakKeyDictionary

from replay.base.errors import NotFound
from replay.evidence import thresholds
from replay.evidence.vision.foreground import resized
from replay.evidence.vision.regions import DP, edge_mask, find_regions
from replay.evidence.vision.similarity import Thumbnails
from replay.screen import Point, Rect, Screen
from replay.screen.pixels import Pixels

_MOST_PIXELS = 4_000_000


class Segmentation:
    def __init__(self, pixels: Pixels, density: int | None) -> None:
        width, height = pixels.size
        self.scale = min(DP / pixels_per_dp(pixels.size, density), (_MOST_PIXELS / (width * height)) ** 0.5)
        """Pixels of the segmentation to one of the screen."""
        self.size = max(1, round(width * self.scale)), max(1, round(height * self.scale))
        self.rgb = resized(pixels.rgb, self.size)
        self.edges = edge_mask(self.rgb)
        self.regions = Thumbnails.of(self.rgb, find_regions(self.edges))

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, *self.size)

    def from_screen(self, box: Rect) -> Rect:
        return Rect(*(round(edge * self.scale) for edge in box)).clip(self.bounds)

    def to_screen(self, box: Rect) -> Rect:
        return Rect(*(round(edge / self.scale) for edge in box))

    def point_from_screen(self, point: Point) -> Point:
        return min(int(point[0] * self.scale), self.size[0] - 1), min(int(point[1] * self.scale), self.size[1] - 1)


_segmentations: WeakKeyDictionary[Pixels, Segmentation] = WeakKeyDictionary()


def segment(screen: Screen) -> Segmentation:
    pixels = pixels_of(screen)
    if (segments := _segmentations.get(pixels)) is None:
        segments = Segmentation(pixels, screen.density)
        # A long scenario holds on to its recorded screens, and a segmentation is megabytes.
        if len(_segmentations) >= 4:
            _segmentations.clear()
        _segmentations[pixels] = segments
    return segments


def pixels_of(screen: Screen) -> Pixels:
    if screen.pixels is None:
        raise NotFound("only pixels can show this target, and there is no screenshot", pixels_may_help=True)
    return screen.pixels


def pixels_per_dp(size: tuple[int, int], density: int | None) -> float:
    if density:
        return density / 160
    shorter, longer = sorted(size)
    tablet = shorter >= 1200 and longer < 1.65 * shorter
    return max(0.75, shorter / (thresholds.TABLET_WIDTH if tablet else thresholds.PHONE_WIDTH))
