"""One reading: the page source, the windows, the app in front and a screenshot, asked for side by side."""

import base64
import binascii
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from replay.base.deadline import Deadline
from replay.base.errors import BadFile, DeviceError
from replay.base.traits import DeviceInfo, modern_tag
from replay.device.android.lockscreen import Locked
from replay.device.android.screenshots import fit, whole_picture
from replay.device.android.system.clipboard import CLOSE_DIALOGS, shows_preview
from replay.device.appium.failures import Refused
from replay.device.appium.logs import SessionLog
from replay.device.appium.session import Session
from replay.device.appium.windows import WindowList, with_windows
from replay.device.failures import NoAnswer
from replay.evidence.system import is_system
from replay.evidence.typed import dumped_forms
from replay.screen import Node, Screen, Window
from replay.screen.hierarchy import parse_hierarchy
from replay.screen.pixels import Pixels

SETTINGS = {
    "enableMultiWindows": True,
    # Each command would wait up to 10 s for a screen that a clock or a video keeps moving.
    "waitForIdleTimeout": 0,
    "waitForSelectorTimeout": 0,
    # The most that it takes. Its default of 70 drops the deeper nodes of React Native and web pages.
    "snapshotMaxDepth": 500,
    "allowInvisibleElements": False,
    "ignoreUnimportantViews": False,
    "enableNotificationListener": True,
}
# The server keeps a toast in the page source for 3.5 s, and has no command to forget it.
_TOAST_SECONDS = 4.0
_TOAST = "android.widget.Toast"
_TRIES_TO_UNLOCK = 3


class Source(NamedTuple):
    roots: list[Node]
    rotation: int
    toast: str


class Reader:
    def __init__(self, session: Session, log: SessionLog, *, black_is_secure: bool) -> None:
        self._session = session
        self._log = log
        self._black_is_secure = black_is_secure
        self._workers = ThreadPoolExecutor(4, "replay-appium")
        self.traits = DeviceInfo()
        self.android_id = ""
        self.lists_windows = True
        """Whether `mobile: listWindows` is usable. It came in 6.5, at first with no kinds and no order."""
        self._secure = False
        self._toast = ""
        self._old_toast = ""

    def prepare(self) -> None:
        """Apply our settings and read the phone's traits.

        Each new session needs this, since its phone may be another.
        """
        session = self._session
        session.insist(lambda: session.call("POST", "/appium/settings", {"settings": SETTINGS}))
        self.lists_windows, self._secure, self._toast, self._old_toast = True, False, "", ""
        self.traits = replace(session.insist(self._traits), font_scale=self._font_scale(), dark=self.is_dark())
        try:
            self.lists_windows = all("type" in one and "layer" in one for one in self.windows() or [{}])
        except (Refused, NoAnswer):
            self.lists_windows = False

    def close(self) -> None:
        self._workers.shutdown(wait=False, cancel_futures=True)

    def read(self, *, pixels: bool) -> Screen:
        unlocks = iter(range(_TRIES_TO_UNLOCK))

        def attempt() -> Screen:
            screen = self._read_once(pixels)
            if all(is_system(root, screen) for root in screen.roots) and self._session.mobile("isLocked"):
                if next(unlocks, None) is None:
                    raise Locked(f"{self._session.name} stays on its lock screen. {Locked.fix}")
                self._session.mobile("unlock", lasting=self._session.timeouts.call)
                raise NoAnswer("the screen keeps locking")
            if not screen.roots:
                raise NoAnswer("the UI tree was empty")
            return screen

        return self._session.insist(attempt)

    def source(self) -> Source:
        try:
            tops, rotation = parse_hierarchy(str(self._session.call("GET", "/source")).encode(errors="replace"))
        except BadFile as error:
            raise NoAnswer(f"the UI tree {error.problem.partition(':')[0]}") from None
        for node in (node for top in tops for node in top.walk()):
            node.text, node.desc, node.hint = map(_as_over_adb, (node.text, node.desc, node.hint))
        toast = " ".join(top.text for top in tops if top.class_name == _TOAST)
        return Source([top for top in tops if top.class_name != _TOAST], rotation, toast)

    def source_with_no_toast(self) -> tuple[Source, bool]:
        """The source just before an action, and whether a toast was waited out, which could pass for its effect."""
        deadline, waited = Deadline(_TOAST_SECONDS), False
        while (source := self._session.insist(self.source)).toast and not deadline.passed:
            waited = True
            time.sleep(0.2)
        self._toast, self._old_toast = "", source.toast
        return source, waited

    def picture(self) -> Pixels | None:
        """A screenshot; None if Android refuses it, as it does for a secure window up to Android 11."""
        try:
            return whole_picture(base64.b64decode(str(self._session.call("GET", "/screenshot"))))
        except binascii.Error:
            raise NoAnswer("the screenshot was garbled") from None
        except NoAnswer as failure:
            if "'secure' flag" in str(failure):
                return None
            raise

    def windows(self) -> WindowList | None:
        return (self._session.mobile("listWindows", skipScreenshots=True) or []) if self.lists_windows else None

    def is_dark(self) -> bool:
        """Whether night mode is set to `yes`. With `auto`, Android does not tell which theme is in effect."""
        with suppress(Refused, NoAnswer):
            return bool(self._session.mobile("getUiMode", mode="night") == "yes")
        return False

    def _read_once(self, pixels: bool) -> Screen:
        # Only a screenshot tells that a window is no longer secure.
        shot = self._workers.submit(self.picture) if pixels or self._secure else None
        listed = self._workers.submit(self.windows)
        front = [self._workers.submit(self._session.mobile, f"getCurrent{part}") for part in ("Package", "Activity")]
        roots, rotation, toast = self.source()
        package, activity = (str(part.result() or "") for part in front)
        self._old_toast = self._old_toast if toast == self._old_toast else ""
        self._toast = toast if toast and not self._old_toast else self._toast
        width, height = self.traits.size
        screen = Screen(
            roots,
            (height, width) if rotation % 2 else (width, height),
            rotation,
            density=self.traits.density,
            package=package,
            activity=package + activity if activity.startswith(".") else activity,
            toast=self._toast,
        )
        screen = with_windows(screen, listed.result(), self._log.culprit)
        if shows_preview(roots, screen.windows):  # Its text would pass for the app's.
            with suppress(Refused):
                self._session.mobile("broadcast", action=CLOSE_DIALOGS)
            raise NoAnswer("Android's preview of the clipboard does not go away")
        screen = self.pictured(screen, shot.result()) if shot and roots else screen
        return screen if pixels else screen.with_pixels(None)

    def pictured(self, screen: Screen, picture: Pixels | None) -> Screen:
        """The screen with the picture, or else marked as secure."""
        if picture and picture.size != screen.size:
            if picture.size == screen.size[::-1]:
                raise NoAnswer("the screen keeps turning")
            if (size := self._traits().size) != self.traits.size:  # It was folded or unfolded.
                self.traits = replace(self.traits, size=size)
                raise NoAnswer("the screen keeps changing its size")
            picture = fit(picture, screen.size)
        self._secure = picture is None or (self._black_is_secure and is_blacked_out(picture, screen))
        if not self._secure:
            return screen.with_pixels(picture)
        # Which window is the secure one is not known. A wallpaper covers nothing.
        return replace(screen, windows=(*screen.windows, Window("", "", screen.bounds, "wallpaper", secure=True)))

    def _traits(self) -> DeviceInfo:
        info, turned = self._session.mobile("deviceInfo"), self.source().rotation % 2
        try:
            width, height = map(int, info["realDisplaySize"].split("x"))
            self.android_id = str(info.get("androidId", ""))
            return DeviceInfo(
                model=info["model"],
                manufacturer=info["manufacturer"],
                sdk=int(info["apiVersion"]),
                size=(height, width) if turned else (width, height),
                density=int(info["displayDensity"]),
                locale=_tag(info["locale"]),
            )
        except (TypeError, KeyError, ValueError, AttributeError):
            raise DeviceError(f"{self._session.name} does not answer as Appium's UiAutomator2 driver does") from None

    def _font_scale(self) -> float:
        """The font scale; 1 with a driver older than 6.6, which does not tell it."""
        with suppress(Refused, NoAnswer, LookupError, TypeError):
            metrics = {one["id"]: one["metrics"] for one in self._session.mobile("listDisplays")}[0]
            return float(round(metrics["scaledDensity"] / metrics["density"], 2))
        return 1.0


def _as_over_adb(text: str) -> str:
    """The text as a dump over adb gives it, with two dots for an emoji, so that recordings fit both back ends."""
    return text if text.isascii() else dumped_forms(text)[1]


def _tag(locale: str) -> str:
    """A Java locale as a BCP 47 tag. Java writes zh_CN_#Hans for zh-Hans-CN, and may put extensions for the script."""
    plain, _, rest = locale.partition("_#")
    language, *others = plain.split("_")
    script = [part for part in rest.split("_")[:1] if len(part) == 4 and part.isalpha()]
    return modern_tag("-".join(filter(None, [language, *script, *others[:1]])))


def is_blacked_out(picture: Pixels, screen: Screen) -> bool:
    """Whether the picture is black under all of the app's texts, as a secure window is since Android 12.

    The bars and the keyboard are drawn over the black, so what they cover is left out.
    """
    covers = [root.bounds for root in screen.roots if is_system(root, screen)]
    boxes = [
        node.bounds.clip(screen.bounds)
        for node in screen.nodes
        if node.text and not is_system(node, screen) and not any(cover.overlaps(node.bounds) for cover in covers)
    ]
    return bool(boxes) and all(box.empty or picture.crop(box).getbbox() is None for box in boxes)
