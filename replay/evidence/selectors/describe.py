"""What the recorder keeps of a touch."""

from dataclasses import replace

from replay.base.collector import collector_paused
from replay.base.errors import NotFound
from replay.evidence.controls import Control
from replay.evidence.risk import is_risky
from replay.evidence.selectors.authorship import key_digests
from replay.evidence.selectors.naming import labelled_selector, selector_for
from replay.evidence.selectors.target import Recording, Target
from replay.evidence.touch import control_at, is_surface, node_at
from replay.screen import Point, Screen


@collector_paused()
def describe(screen: Screen, x: int, y: int) -> Target:
    """A selector that is unique on the screen and has the label to check, backed by the screen itself."""
    point = x, y
    if not screen.bounds.holds(point):
        raise NotFound(f"the point {x}, {y} is outside the screen of {screen.size[0]} × {screen.size[1]}")
    control = touched_control(screen, point)
    return _recorded(labelled_selector(control, screen) if control else _describe_gap(screen, point), screen, point)


def describe_drawn(words: str, screen: Screen, point: Point) -> Target:
    """A target for the words that are drawn at the point, whatever the tree has there."""
    return _recorded(Target(drawn=words), screen, point)


def _recorded(target: Target, screen: Screen, point: Point) -> Target:
    return replace(target, recording=Recording(screen, point, frozenset(key_digests(target).values())))


def written_keys(target: Target) -> list[str]:
    """The keys of a recorded target that a person wrote or changed."""
    derived = target.recording.derived if target.recording else frozenset()
    return [key for key, digest in key_digests(target).items() if digest not in derived and key != "drawn"]


def touched_control(screen: Screen, point: Point) -> Control | None:
    """The control that took the touch, or None where the tree has a gap."""
    control = control_at(screen, point)
    return None if control is None or is_surface(control, screen) else control


def risky_control_at(screen: Screen, point: Point) -> Control | None:
    """The control that takes a touch at the point, if that touch is risky."""
    control = touched_control(screen, point)
    return control if control and is_risky(control, screen) else None


def _describe_gap(screen: Screen, point: Point) -> Target:
    name, control = _name_of_spot(screen, point), control_at(screen, point)
    if name is None and control and control.interactive:
        # Nothing was aimed at but the surface itself, as when a scrim is touched to close a sheet.
        return selector_for(control.node, screen)
    return Target(drawn=name or ("empty spot" if screen.pixels else "spot"), within=_surface(screen, point))


def _surface(screen: Screen, point: Point) -> Target | None:
    surface = node_at(screen, point)
    within = selector_for(surface, screen) if surface else None
    return within if within and (within.id or within.desc or within.role == "web") else None


def _name_of_spot(screen: Screen, point: Point) -> str | None:
    if screen.pixels is not None:
        from replay.evidence.vision.spot import describe_spot

        try:
            return describe_spot(screen, point).name
        except NotFound:
            return None
    return None
