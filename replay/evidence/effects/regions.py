"""The parts of a page that an outcome names under `any` and `lists`."""

from collections.abc import Iterable

from replay.evidence.align import Alignment
from replay.evidence.page import Page
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target
from replay.screen import Node


def nodes_in(targets: Iterable[Target], page: Page) -> set[Node]:
    """The nodes that the selectors pick, and all inside them."""
    picked = (node for target in targets for node in find_all(target, page.screen))
    return {part for node in picked for part in node.walk()}


def live_nodes_in(target: Target, recorded: Page, live: Page, pairs: Alignment) -> set[Node]:
    """The same on the live page. A build without the ids has the region where its recorded texts now stand."""
    is_by_place = target.id is None and not (target.text or target.desc or target.label)
    if found := set() if is_by_place else nodes_in([target], live):
        return found
    region = nodes_in([target], recorded)
    inside = [one for one in pairs.old if one.node in region]
    if any(one.feed for one in inside):
        # Its rows may all be others, so it is any list that holds no text from elsewhere on the recorded page.
        others = {new.feed for old, new in pairs.same.items() if old.node not in region}
        return {part for feed in {one.feed for one in live.items} - others if feed for part in feed.walk()}
    has_ids = any(one.id for one in pairs.same.values())
    if not is_by_place and (has_ids or target.id is None):
        return set()
    twins = (twin for one in inside if (twin := pairs.same.get(one) or pairs.replaced.get(one)))
    return {twin.node for twin in twins} | nodes_in([target], live)
