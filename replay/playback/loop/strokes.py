"""Where a finger can travel without meeting the keyboard or starting one of the system's edge gestures."""

from replay.base.errors import Conflict
from replay.evidence.search.scrolling import axis_of
from replay.scenario.steps import Direction
from replay.screen import Node, Point, Rect, Screen

# The back gesture's side strips reach about 30 dp; the shade and the home gesture start within the bars.
_SIDE_DP = 40
_TOP_DP = 48
_BOTTOM_DP = 56
# Twice Android's touch slop: anything shorter may be taken for a tap.
_SHORTEST_DP = 16
# Where across a container a scroll is tried. The far edge is left to fast-scroll handles.
_LANES = (0.5, 0.25, 0.75, 0.03)
_STEPS: dict[Direction, Point] = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def free_area(screen: Screen, box: Rect, direction: Direction) -> Rect:
    """The part of the box in which a stroke this way may begin and end."""
    dp = screen.dp
    width, height = screen.size
    if direction in ("left", "right"):
        safe = Rect(round(_SIDE_DP * dp), 0, width - round(_SIDE_DP * dp), height)
    else:
        safe = Rect(0, round(_TOP_DP * dp), width, height - round(_BOTTOM_DP * dp))
    area = box.clip(safe)
    if screen.keyboard and screen.keyboard.overlaps(area):
        area = area._replace(bottom=screen.keyboard.top)
    return area


def stroke_across(screen: Screen, box: Rect, direction: Direction, share: float) -> tuple[Point, Point]:
    """A stroke through the middle of the box, as long as this share of it or as the free area allows."""
    area = free_area(screen, box, direction)
    across, down = _STEPS[direction]
    wanted, room = (box.width, area.width) if across else (box.height, area.height)
    half = min(round(wanted * share), room - 2) // 2
    if area.empty or 2 * half < _SHORTEST_DP * screen.dp:
        raise Conflict(f"there is no room to swipe {direction}: so short a stroke would be a tap")
    x, y = area.centre
    return (x - across * half, y - down * half), (x + across * half, y + down * half)


def stroke_to_edge(screen: Screen, start: Point, direction: Direction) -> tuple[Point, Point]:
    """A stroke from this point to a tenth of the screen before its edge."""
    across, down = _STEPS[direction]
    x, y = screen.bounds.at(0.5 + 0.4 * across, 0.5 + 0.4 * down)
    if (x - start[0]) * across + (y - start[1]) * down < _SHORTEST_DP * screen.dp:
        raise Conflict(f"there is no room to swipe {direction}: so short a stroke would be a tap")
    return start, (x, start[1]) if across else (start[0], y)


def stroke_through(
    screen: Screen, container: Node, box: Rect, direction: Direction, share: float
) -> tuple[Point, Point]:
    """A stroke that scrolls the container: it starts clear of the things in it that would take it for themselves."""
    area = free_area(screen, box, direction)
    start, end = stroke_across(screen, area if not area.empty else box, direction, share)
    vertical = direction in ("up", "down")
    inner = (node for node in container.walk() if node is not container)
    greedy = [node.bounds for node in inner if _takes_strokes(node, vertical, screen)]
    for lane in _LANES:
        x, y = area.at(lane, lane)
        stroke = ((x, start[1]), (x, end[1])) if vertical else ((start[0], y), (end[0], y))
        if not any(bounds.holds(stroke[0]) for bounds in greedy):
            return stroke
    return start, end


def _takes_strokes(node: Node, vertical: bool, screen: Screen) -> bool:
    if node.role == "slider" or node.class_name.endswith(("NumberPicker", "SurfaceView", "TextureView")):
        return True
    return node.scrollable and vertical == (axis_of(node, screen) == "vertical")
