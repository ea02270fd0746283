"""The grey blocks that a page draws in the place of what it is still loading."""

import cv2
import numpy as np

from replay.evidence import thresholds
from replay.evidence.vision import foreground
from replay.screen import Rect
from replay.screen.pixels import Pixels


def plain_blocks(pixels: Pixels, area: Rect, dp: float) -> list[Rect]:
    """The shapes in the area that have nothing drawn on them, and are only a shade off their ground."""
    rgb = foreground.crop(pixels, area)
    if min(rgb.shape[:2]) < thresholds.BLOCK_DP[1] * dp:
        return []
    # At one pixel for each dp, compression is averaged out, and a shimmer is still too gradual to be an edge.
    small = cv2.resize(rgb, None, fx=1 / dp, fy=1 / dp, interpolation=cv2.INTER_AREA)
    slope = foreground.slope(small)
    stats = cv2.connectedComponentsWithStats((slope < thresholds.BLOCK_SHADES[0]).astype(np.uint8), connectivity=4)[2]
    blocks = []
    for left, top, width, height, filled in stats[1:].tolist():
        box = Rect(left, top, left + width, top + height)
        if not _is_block(box.grow(1), small.shape[1]) or filled < thresholds.BLOCK_FILL * box.area:
            continue
        core, whole = (foreground.part(slope, box.grow(by)).max() for by in (-(min(width, height) // 6), 2))
        if core < thresholds.BLOCK_SHADES[0] and whole <= thresholds.BLOCK_SHADES[1]:
            blocks.append(foreground.shifted(Rect(*(round(side * dp) for side in box)), area.left, area.top))
    return blocks


def _is_block(box: Rect, page_width: int) -> bool:
    narrowest, lowest = thresholds.BLOCK_DP
    return box.width >= narrowest and box.height >= lowest and box.left >= 0 and box.right <= page_width
