"""Wake the screen, and get past a lock screen that has no PIN."""

import time

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.adb.link import Link
from replay.device.adb.outputs import Keyguard, parse_keyguard

_KEYCODE_WAKEUP = "224"
_UNLOCK_SECONDS = 5.0


class Locked(DeviceError):
    """The lock screen stays up."""

    fix = "Unlock it by hand, or set its screen lock to None or Swipe"


def unlock(link: Link) -> bool:
    """Wake and unlock the screen, and return whether that was needed. Raises Locked if it stays locked."""
    keyguard = _keyguard(link)
    if not (keyguard.asleep or keyguard.showing):
        return False
    deadline = Deadline(min(_UNLOCK_SECONDS, link.timeouts.recovery))
    while keyguard.asleep or keyguard.showing:
        if deadline.passed:
            raise Locked(f"{link.name} {_problem(keyguard)}. {Locked.fix}")
        # Both are harmless to repeat, unlike the power key or a swipe. A secure lock gives way if it is trusted.
        if keyguard.asleep:
            link.run("input", "keyevent", _KEYCODE_WAKEUP)
        else:
            link.run("wm", "dismiss-keyguard")
        time.sleep(0.1)
        keyguard = _keyguard(link)
    return True


def _keyguard(link: Link) -> Keyguard:
    return parse_keyguard(link.run("dumpsys", "window", "policy").text)


def _problem(keyguard: Keyguard) -> str:
    if keyguard.asleep:
        return "does not wake up"
    return "is locked with a PIN, pattern or password" if keyguard.secure else "stays on its lock screen"
