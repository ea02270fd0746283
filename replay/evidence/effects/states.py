"""Whether a live step turned the switches, boxes and tabs that the recorded step turned, and no others."""

from dataclasses import replace

from replay.evidence.effects import proposals
from replay.evidence.effects.counterparts import counterpart
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.findings import Fault, Findings
from replay.evidence.select import STATES, state_of
from replay.evidence.show import show
from replay.evidence.target import Target
from replay.screen import Node, Screen


def has_state(target: Target) -> bool:
    return any(getattr(target, state) is not None for state in STATES)


def check_state(target: Target, node: Node, recorded: Transition, live: Transition, found: Findings) -> None:
    """For a recorded node that is in the target's state, where the target's own keys fit nothing now."""
    claim = f"{show(target)} appears"
    now = counterpart(node, recorded.after, live.after)
    if not (now and now.node and _is_in_state(target, now.node, live.after)):
        found.faults.append(Fault("a control is not in its recorded state", show(target)))
        return
    was = counterpart(now.node, live.after, live.before)
    if not (was and was.node and _is_in_state(target, was.node, live.before)):
        found.came.append(claim)
        found.drifted.extend([f"{show(target)} is known by other evidence"] * now.drift)


def check_other_switches(recorded: Transition, live: Transition, found: Findings) -> None:
    """Each box or switch that one of the steps turned, the other must have turned too."""
    for mine, theirs in ((recorded, live), (live, recorded)):
        for node in proposals.turned_switches(mine.before, mine.after):
            twin = counterpart(node, mine.after, theirs.after)
            if not (twin and twin.node) or state_of(twin.node, "checked", theirs.after) in (None, node.checked):
                continue
            was = counterpart(twin.node, theirs.after, theirs.before)
            if was and was.node and state_of(was.node, "checked", theirs.before) != node.checked:
                name = show(replace(proposals.identity(node, mine.after), checked=node.checked == (mine is recorded)))
                found.faults.append(Fault("a control is not in its recorded state", name))


def _is_in_state(target: Target, node: Node, screen: Screen) -> bool:
    return all(getattr(target, state) in (None, state_of(node, state, screen)) for state in STATES)
