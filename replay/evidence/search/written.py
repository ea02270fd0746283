"""Locating a written target: every field holds, literally, for exactly one control."""

from dataclasses import replace

from replay.base.errors import Ambiguous, NotFound
from replay.evidence import thresholds
from replay.evidence.controls import control_of, shown_boxes
from replay.evidence.search.match import Match
from replay.evidence.search.scrolling import cut_part
from replay.evidence.selectors.css import require_answer
from replay.evidence.selectors.naming import candidate
from replay.evidence.selectors.select import find_choices, names_a_node
from replay.evidence.selectors.target import Target, show
from replay.evidence.touch import clear_point, taker_of
from replay.screen import Node, Rect, Screen


def written_matches(target: Target, screen: Screen, *, every: bool = False) -> list[Match]:
    """Every control that fits, reachable or not. Raises NotFound, or for drawn twins Ambiguous unless `every`."""
    if target.image is not None or target.ocr is not None:
        matches = _drawn_matches(target, screen, every)
    elif names_a_node(target):
        matches = [_match(target, node, screen) for node in find_choices(target, screen)]
    elif target.point is not None:
        matches = [Match(point=screen.bounds.centre, box=screen.bounds, evidence=(), explanation="the screen")]
    else:
        raise NotFound("the target names no control", expected=show(target))
    if not matches:
        require_answer(target, screen)
        raise NotFound(f"nothing on the screen is {show(target)}")
    return [at_point(match, target.point) for match in matches] if target.point else matches


def ambiguity(target: Target, matches: list[Match], screen: Screen) -> Ambiguous:
    nodes = [match.node for match in matches[: thresholds.CANDIDATES_SHOWN] if match.node]
    return Ambiguous(
        f"{len(matches)} controls are {show(target)}",
        candidates=[candidate(node, screen) for node in nodes],
        pixels_may_help=screen.pixels is None,
    )


def region_of(within: Target | None, screen: Screen) -> Rect | None:
    """The box of the one node in which pixels are to be searched."""
    if within is None:
        return None
    matches = written_matches(within, screen)
    if len(matches) > 1:
        raise ambiguity(within, matches, screen)
    return matches[0].box


def _match(target: Target, node: Node, screen: Screen) -> Match:
    box = shown_boxes(screen)[node]
    control = control_of(node, screen)
    return Match(
        point=clear_point(control, box.centre, screen) if control else box.centre,
        box=box,
        node=node,
        taker=taker_of(node, screen),
        explanation=f"the only control that is {show(target)}",
        cut=cut_part(node, screen),
    )


def _drawn_matches(target: Target, screen: Screen, every: bool) -> list[Match]:
    if screen.pixels is None:
        raise NotFound(f"{show(target)} needs a screenshot, and there is none", pixels_may_help=True)
    from replay.evidence.vision import written

    region = region_of(target.within, screen)
    if target.index is None and not every:
        try:
            if target.image is not None:
                return [written.find_image(target.image, screen, region)]
            return [written.find_text(target.ocr or "", screen, region)]
        except Ambiguous as tie:
            numbered = enumerate(tie.candidates)
            tie.candidates = tuple(replace(one, selector=show(replace(target, index=index))) for index, one in numbered)
            raise
    if target.image is not None:
        found = written.all_images(target.image, screen, region)
    else:
        found = written.all_texts(target.ocr or "", screen, region)
    if target.index is None:
        return found
    return [found[target.index]] if -len(found) <= target.index < len(found) else []


def at_point(match: Match, point: tuple[float, float]) -> Match:
    explanation = f"the point at {point[0]:.0%} across and {point[1]:.0%} down {match.explanation}"
    return replace(match, point=match.box.at(*point), evidence=(*match.evidence, "point"), explanation=explanation)
