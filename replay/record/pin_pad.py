"""Touches that enter a secret on the app's own buttons. They are recorded as they are, so the tester has to know."""

from replay.device import actions
from replay.record.fields import content
from replay.scenario.privacy.fields import secret_fields
from replay.scenario.settings import Privacy
from replay.screen import Screen

_WARNING = (
    "this touch added to a password or PIN. Such steps and their snapshots show which button was touched, which "
    "gives the secret away: use a test account's, or do not share this recording"
)


def pin_pad_warnings(action: actions.Action, before: Screen, after: Screen, privacy: Privacy) -> list[str]:
    """The screens are not masked. A PIN may have a box for each digit, so all secret fields count together."""
    if not isinstance(action, actions.Tap | actions.DoubleTap | actions.LongPress):
        return []
    was, now = ([len(content(node)) for node in secret_fields(screen, privacy)] for screen in (before, after))
    return [_WARNING] if len(now) == len(was) and sum(now) > sum(was) else []
