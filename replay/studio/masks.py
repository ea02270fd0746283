"""What a person hides from the studio: masks, secret fields and the values of secrets."""

from contextlib import nullcontext

from replay.base.errors import UsageError
from replay.evidence.search.locate import find_all, show
from replay.evidence.selectors.target import Target
from replay.record.privacy import masks
from replay.scenario.privacy.declare import PrivacyList, declare, retract
from replay.studio.session import StudioSession


def hide(session: StudioSession, key: PrivacyList, given: Target) -> None:
    """Add a mask to the project's settings, and apply it to what the open scenario has stored so far."""
    with session.doing("Masking"), session.view.turn():
        screen = session.view.look()
        target = masks.without_private_text(key, given, screen)
        told = [f"Added {show(target)} to `{key}` in pyproject.toml."]
        if target != given:
            count = len(find_all(target, screen))
            told.append(f"Your selector held the text to hide; this one does not, and picks {count} here.")
        if session.recording:
            session.opened().seal()
            told += masks.hide(session.recording, key, target, screen)
            session.staleness.forget()  # The steps only name things in another way.
            session.forget_run()
        session.use(declare(session.settings, key, target))
        session.notify(" ".join([*told, "`replay redact` applies it to other recordings."]))


def unhide(session: StudioSession, key: PrivacyList, selector: str) -> None:
    """Remove a mask from the project's settings. `selector` is its text as the page showed it."""
    with session.doing("Saving"):
        declared = {session.scrub(show(target)): target for target in getattr(session.settings.privacy, key)}
        if selector not in declared:
            raise UsageError(f"`{key}` has no such selector")
        recording = session.recording and session.opened()
        with recording.history.correcting("the removal of a mask") if recording else nullcontext():
            session.use(retract(session.settings, key, declared[selector]))
            if recording:
                recording.recorder.settings = session.settings
                recording.recorder.reload()
        session.notify(f"Took {selector} out of `{key}` in pyproject.toml. What is stored stays masked.")


def supply_secret(session: StudioSession, name: str, value: str) -> None:
    with session.doing("Saving"):
        if not value:
            raise UsageError(f"{name} needs a value")
        session.opened().supply_secret(name, value)
        session.use(session.settings.privacy)
        session.notify(f"{name} is set until the studio ends. It is not stored.")


def answer(session: StudioSession, *, is_secret: bool) -> None:
    with session.doing("Saving"):
        session.opened().recorder.pads.answer(is_secret=is_secret)
        session.use(session.settings.privacy)
