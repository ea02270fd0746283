"""Whether what stands around a region on one screen also stands around a region on another."""

from functools import cached_property

import numpy as np

from replay.evidence import thresholds
from replay.evidence.vision.foreground import Array
from replay.evidence.vision.region_set import RegionSet
from replay.evidence.vision.regions import DP


class Surroundings:
    """The similarity and arrangement of two screens' regions. Build it once both have all their regions."""

    def __init__(self, recorded: RegionSet, live: RegionSet) -> None:
        self.recorded, self.live = recorded.regions, live.regions
        self.similarity = self.recorded.similarity(self.live)
        self._sizes = np.array(recorded.segments.size, float), np.array(live.segments.size, float)

    @cached_property
    def landmarks(self) -> dict[int, int]:
        """The recorded regions that have one clear counterpart, and which it is."""
        if not self.similarity.size:
            return {}
        near_best = self.similarity >= np.maximum(
            self.similarity.max(axis=1, keepdims=True) - 0.08, thresholds.LANDMARK
        )
        alone = (near_best.sum(axis=1, keepdims=True) == 1) & (near_best.sum(axis=0) == 1)
        return {int(old): int(live) for old, live in np.argwhere(near_best & alone)}

    @cached_property
    def scale(self) -> float:
        """How much larger things are drawn on the live screen, beyond what its density explains."""
        ratios = [self.live.sizes[live].max() / self.recorded.sizes[old].max() for old, live in self.landmarks.items()]
        return float(np.median(ratios)) if len(ratios) >= 2 else 1.0

    def at_any_size(self, region: int) -> Array:
        """The region's similarity to each live one, for a picture that is drawn larger or smaller than the rest."""
        return np.asarray(self.recorded.similarity(self.live, sized=False)[region])

    def neighbours(self, region: int) -> tuple[Array, Array]:
        """The nearest recorded regions and their distances in dp. Those in its row count as near, however far along."""
        boxes = self.recorded.boxes
        gaps = np.maximum(boxes[:, :2], boxes[region, :2]) - np.minimum(boxes[:, 2:], boxes[region, 2:])
        across, down = np.clip(gaps, 0, None).T / DP
        off_level = np.abs(self.recorded.centres[:, 1] - self.recorded.centres[region, 1]) / DP
        in_row = (down <= 2) & (off_level <= 20)
        distances = np.where(in_row, 0.08 * across + 0.3 * off_level, np.hypot(0.5 * across, down) + 4)
        apart = np.flatnonzero((gaps > -2).any(axis=1))
        nearest = apart[np.argsort(distances[apart], kind="stable")[: thresholds.NEIGHBOURS]]
        return nearest, distances[nearest]

    def arrangement(self, region: int, candidate: int, neighbours: Array) -> Array:
        """For each neighbour and live region, whether that lies to the candidate as the neighbour did to the region."""
        old = self.scale * _offsets(self.recorded.boxes[neighbours], self.recorded.boxes[region])[:, np.newaxis]
        new = _offsets(self.live.boxes, self.live.boxes[candidate])[np.newaxis]
        spare = self._sizes[1][0] - self.scale * self._sizes[0][0]
        # Two things may be tied to opposite edges, and then any spare width goes between them.
        stretched = (
            old[..., 0] + np.sign(old[..., 0]) * np.clip(np.abs(old[..., 0]) * 4 / self._sizes[0][0], 0, 1) * spare
        )
        low, high = np.minimum(old[..., 0], stretched), np.maximum(old[..., 0], stretched)
        across = np.abs(new[..., 0] - np.clip(new[..., 0], low, high)) / (8 * DP + 0.2 * np.abs(old[..., 0]))
        across = np.where(np.sign(old[..., 1:2, 0]) * new[..., 1:2, 0] < -8 * DP, across + 1, across)
        down = np.abs(new[..., 1] - old[..., 1]) / (7 * DP + 0.17 * np.abs(old[..., 1]))
        fit = np.exp(-0.5 * (across.min(axis=2) ** 2 + down.min(axis=2) ** 2))
        fit[:, candidate] = 0
        return np.asarray(fit)

    def support(self, region: int, candidate: int) -> float:
        """The weighted share of the region's neighbours that are found around the candidate."""
        neighbours, distances = self.neighbours(region)
        if not len(neighbours):
            return 0.0
        similarity = self.similarity[neighbours]
        floor = np.maximum(similarity.max(axis=1, keepdims=True) - 0.25, 0.5)
        found = (self.arrangement(region, candidate, neighbours) * np.clip((similarity - floor) / 0.2, 0, 1)).max(
            axis=1
        )
        return float(np.average(found, weights=1 / (distances + 12) ** 1.5))

    def displacement(self, region: int) -> Array:
        """How many dp each live region is from the region's own place, tied to an edge, the middle or a proportion."""
        old_size, new_size = self._sizes
        old, new = _lines(self.recorded.boxes[region]), _lines(self.live.boxes)
        places = [self.scale * old + tie * (new_size - self.scale * old_size) for tie in (0, 0.5, 1)]
        misses = np.abs(new - np.array([*places, old * new_size / old_size])[:, np.newaxis]).min(axis=(0, 2))
        return np.asarray(np.hypot(*misses.T) / DP)


def _lines(boxes: Array) -> Array:
    """The start, middle and end of boxes, each as x and y: text of another length keeps one of the three."""
    start, end = boxes[..., :2], boxes[..., 2:]
    return np.stack([start, (start + end) / 2, end], axis=-2)


def _offsets(boxes: Array, origin: Array) -> Array:
    return np.asarray(_lines(boxes) - _lines(origin))
