"""The conditions that a run needs, and the configurations that a matrix asks for."""

from dataclasses import replace

from replay.base.errors import DeviceError, Skipped
from replay.base.traits import Configuration, DeviceInfo, modern_tag
from replay.device.adb import outputs
from replay.device.adb.link import Link
from replay.device.android.automator.client import LOG_TAGS
from replay.device.android.system.apps import checked_package
from replay.device.android.system.packages import is_installed
from replay.device.android.system.settings import ANIMATIONS, AUTO_ROTATE, FONT_SCALE, ROTATION, DeviceSettings
from replay.screen import Screen

OLDEST_SDK = 24
_APP_LANGUAGES_SDK = 33
# Before Android 8, the longest name that a property may have.
_LONG_NAMES_SDK, _LONGEST_NAME = 26, 31

# On any charger, and for half an hour on the battery.
_AWAKE = {"global/stay_on_while_plugged_in": "7", "system/screen_off_timeout": "1800000"}
_QUIET_LOG = {f"prop/log.tag.{tag}": "W" for tag in LOG_TAGS}
_STILL = dict.fromkeys(ANIMATIONS, "0")

_QUESTIONS = (
    ("getprop",),
    ("wm", "size"),
    ("wm", "density"),
    ("am", "get-config"),
    ("settings", "get", "system", "font_scale"),
    ("settings", "get", "secure", "long_press_timeout"),
    ("settings", "get", "secure", "navigation_mode"),
    # Gesture navigation on Xiaomi, and on vivo.
    ("settings", "get", "global", "force_fsg_nav_bar"),
    ("settings", "get", "secure", "navigation_gesture_on"),
)


def read_traits(link: Link) -> DeviceInfo:
    answers = link.each(lambda words: link.run(*words).text, _QUESTIONS)
    getprop, size, density, config, font_scale, long_press, navigation, *vendors_gestures = answers
    properties = outputs.parse_properties(getprop)
    if (pixels := outputs.parse_size(size)) is None:
        raise DeviceError(f"{link.name} does not tell the size of its screen; restart it")
    physical, override = outputs.parse_density(density)
    locale = outputs.parse_locale(config) or properties.get("persist.sys.locale") or properties.get("ro.product.locale")
    return DeviceInfo(
        model=properties.get("ro.product.model", ""),
        manufacturer=properties.get("ro.product.manufacturer", ""),
        sdk=int(outputs.parse_number(properties.get("ro.build.version.sdk", ""), 0)),
        size=pixels,
        density=override or physical or 160,
        locale=modern_tag(locale or ""),
        dark=outputs.parse_dark(config),
        font_scale=outputs.parse_number(font_scale, 1.0),
        gesture_navigation=navigation.strip() == "2" or any(outputs.parse_number(on, 0) for on in vendors_gestures),
        long_press_seconds=outputs.parse_number(long_press, 400) / 1000,
    )


class Configurator:
    def __init__(self, link: Link, settings: DeviceSettings, traits: DeviceInfo) -> None:
        self.traits = traits
        self.refused: list[str] = []
        """Settings that the device would not let us change, and that a run can do without."""
        self._link = link
        self._settings = settings
        self._own_traits = traits
        self._frozen: dict[str, str] = {}
        self._configured: dict[str, str] = {}
        self._upright_activity: str | None = None

    def prepare(self, *, steady: bool) -> None:
        fits = [key for key in _QUIET_LOG if len(key.removeprefix("prop/")) <= _LONGEST_NAME]
        quiet = _QUIET_LOG if self.traits.sdk >= _LONG_NAMES_SDK else {key: _QUIET_LOG[key] for key in fits}
        wanted = _AWAKE | quiet | (_STILL if steady else {})
        self._settings.fetch([*wanted, AUTO_ROTATE, ROTATION] if steady else wanted)
        self.refused += self._settings.change(wanted)

    @property
    def turns_freely(self) -> bool:
        return self._settings.fetch([AUTO_ROTATE])[AUTO_ROTATE] == "1"

    def freeze(self, rotation: int) -> None:
        """Lock the rotation, so that a bumped phone cannot turn between a reading and the touch."""
        self._frozen = _held_at(rotation)
        # In this order, or the screen would turn to the rotation that was last locked.
        for key, value in self._frozen.items():
            self.refused += self._settings.change({key: value})

    def rotate(self, rotation: int) -> None:
        self._configured |= _held_at(rotation)
        self._hold_rotation()

    def follow(self, screen: Screen, natural_size: tuple[int, int] | None) -> bool:
        """Learn from a reading. True if the rotation that was asked for had been undone, and is now set again."""
        if natural_size and natural_size != self.traits.size:
            self._own_traits = replace(self._own_traits, size=natural_size)
            self.traits = replace(self.traits, size=natural_size)
        if self._configured.get(ROTATION, str(screen.rotation)) == str(screen.rotation):
            self._upright_activity = None
            return False
        if screen.activity == self._upright_activity:
            return False
        self._upright_activity = screen.activity
        return self._hold_rotation()

    def set_dark(self, dark: bool) -> None:
        self._configured["night"] = "yes" if dark else "no"
        self._require({"night": self._configured["night"]})
        self.traits = replace(self.traits, dark=dark)

    def configure(self, configuration: Configuration, package: str) -> None:
        if configuration.language and self.traits.sdk < _APP_LANGUAGES_SDK:
            raise Skipped(f"{self._link.name} cannot set an app's language, which needs Android 13 or later")
        wanted = _values(configuration, package)
        dropped = self._configured.keys() - wanted.keys()
        self._configured |= wanted
        self._settings.restore(dropped - self._frozen.keys())
        self._settings.forget(ROTATION)
        # A step may still install the app, and its language then follows before it starts.
        later = {f"locale/{package}"} if configuration.language and not is_installed(self._link, package) else set()
        now = {key: value for key, value in wanted.items() if key not in later}
        self._require({key: value for key, value in self._frozen.items() if key in dropped} | now)
        self._configured = wanted
        own = self._own_traits
        self.traits = replace(
            own,
            font_scale=configuration.font_scale or own.font_scale,
            dark=own.dark if configuration.dark is None else configuration.dark,
            density=configuration.density or own.density,
            locale=modern_tag(configuration.language or own.locale),
        )

    def renew(self) -> None:
        """Set the app's language and the rotation again.

        Clearing or installing an app loses its language, and the rotation may be lost when it leaves the front.
        """
        for key, value in self._configured.items():
            if key.startswith("locale/"):
                self._settings.forget(key)
                if is_installed(self._link, key.removeprefix("locale/")):
                    self._require({key: value})
        self._hold_rotation()

    def _hold_rotation(self) -> bool:
        """Set the configured rotation, and return whether it had been undone.

        Android moves the lock back whenever a launcher forces the screen upright.
        """
        if ROTATION not in self._configured:
            return False
        self._settings.forget(ROTATION)
        undone = self._settings.fetch([ROTATION])[ROTATION] != self._configured[ROTATION]
        self._require(_held_at(int(self._configured[ROTATION])))
        return undone

    def _require(self, values: dict[str, str]) -> None:
        if refused := self._settings.change(values):
            names = ", ".join(f"{key} to {values[key]}" for key in refused)
            raise DeviceError(f"{self._link.name} refused to set {names}; `replay doctor` may name the fix")


def _held_at(rotation: int) -> dict[str, str]:
    return {ROTATION: str(rotation % 4), AUTO_ROTATE: "0"}


def _values(configuration: Configuration, package: str) -> dict[str, str]:
    values = {} if configuration.rotation is None else _held_at(configuration.rotation)
    if configuration.font_scale:
        values[FONT_SCALE] = str(float(configuration.font_scale))
    if configuration.dark is not None:
        values["night"] = "yes" if configuration.dark else "no"
    if configuration.density:
        values["density"] = str(configuration.density)
    if configuration.language:
        values[f"locale/{checked_package(package)}"] = modern_tag(configuration.language)
    return values
