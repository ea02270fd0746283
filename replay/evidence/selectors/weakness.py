"""Why a recorded target may not last, and what would mend that in the app."""

from replay.base.errors import Refusal
from replay.evidence.search.locate import resolve
from replay.evidence.selectors.target import Target
from replay.evidence.stability import is_volatile

_GIVE_ID = "an android:id (in Compose a testTag, with testTagsAsResourceId)"


def weakness(target: Target) -> str | None:
    """One sentence that names the fix, or None for a sound target."""
    if refusal := own_refusal(target):
        return f"a replay will refuse it even on this very screen ({refusal.reason}); give the control {_GIVE_ID}"
    if target.drawn is not None:
        return "only its pixels identify it, as the UI tree has nothing there; expose it to accessibility services"
    if target.point is not None:
        return f"it is a bare point; give the control {_GIVE_ID}"
    if target.index is not None:
        return "only its position tells it from its twins; give each a contentDescription that names its item"
    if any(isinstance(text, str) and is_volatile(text) and not target.id for text in (target.text, target.row)):
        return f"it is named by a value that may change; give it {_GIVE_ID}"
    if not (target.id or target.text or target.desc or target.hint or target.label or target.css):
        return f"it has no id and no label; give it a contentDescription or {_GIVE_ID}"
    return None


def own_refusal(target: Target) -> Refusal | None:
    """Why a recorded target is not found on the screen that it was recorded on. None if it is found."""
    try:
        if target.recording:
            resolve(target, target.recording.screen)
    except Refusal as refusal:
        return refusal
    return None
