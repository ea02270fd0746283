"""Settings, and the display configuration that follows from them."""

from replay.virtual.profiles import Habit, Profile
from replay.virtual.ui.view import Box


class Config:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.keyboard_id = f"{profile.keyboard}/.LatinIME"
        self.sensor_rotation = 0
        self.upright = False  # the app in front allows only the natural rotation
        self.cursor_blinks = False
        self.night_mode = "yes" if profile.night else "no"
        self.size_override: tuple[int, int] | None = None
        self.density_override: int | None = None
        self.settings = {
            "system": {"accelerometer_rotation": "1", "user_rotation": "0", "screen_off_timeout": "60000"},
            "secure": {
                "default_input_method": self.keyboard_id,
                "long_press_timeout": "400" if profile.api > 29 else "500",
            },
            # As on a new phone, animator_duration_scale is unset.
            "global": {
                "window_animation_scale": "1.0",
                "transition_animation_scale": "1.0",
                "stay_on_while_plugged_in": "0",
            },
        }
        self.settings["system"]["font_scale"] = str(profile.font_scale)
        if Habit.MIUI in profile.habits:
            self.settings["secure"]["navigation_mode"] = "0"
            self.settings["global"]["force_fsg_nav_bar"] = str(int(profile.gestures))
        elif profile.api >= 29:
            self.settings["secure"]["navigation_mode"] = "2" if profile.gestures else "0"

    def number(self, table: str, key: str, default: float) -> float:
        try:
            return float(self.settings[table][key])
        except (KeyError, ValueError):
            return default

    @property
    def rotation(self) -> int:
        if self.upright:
            return 0
        if self.number("system", "accelerometer_rotation", 0):
            return self.sensor_rotation
        return int(self.number("system", "user_rotation", 0)) % 4

    def hold_upright(self, upright: bool) -> None:
        """Force the display upright, or stop doing so. System UI then moves the rotation lock there too."""
        if upright and self.rotation and not self.number("system", "accelerometer_rotation", 0):
            self.settings["system"]["user_rotation"] = "0"
        self.upright = upright

    def freeze_rotation(self, rotation: int | None) -> None:
        """Hold the display at a rotation, or with None let it follow the sensor again."""
        self.settings["system"]["accelerometer_rotation"] = "1" if rotation is None else "0"
        if rotation is not None:
            self.settings["system"]["user_rotation"] = str(rotation)

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.size_override or self.profile.size
        return (height, width) if self.rotation % 2 else (width, height)

    @property
    def density(self) -> int:
        return self.density_override or self.profile.density

    @property
    def scale(self) -> float:
        return self.density / 160

    @property
    def font_scale(self) -> float:
        return min(max(self.number("system", "font_scale", 1), 0.5), 3)

    @property
    def night(self) -> bool:
        return self.night_mode == "yes"

    @property
    def animation_scale(self) -> float:
        return self.number("global", "animator_duration_scale", 1)

    @property
    def long_press(self) -> float:
        return self.number("secure", "long_press_timeout", 400) / 1000

    @property
    def screen(self) -> Box:
        return Box(0, 0, *self.size)

    @property
    def status_bar(self) -> Box:
        return self.screen._replace(bottom=round(self.profile.status_bar * self.scale))

    @property
    def navigation_bar(self) -> Box:
        """The bar's box: at the bottom, except that a phone's three buttons stay at the same edge of the glass."""
        screen, thickness = self.screen, round((24 if self.profile.gestures else 48) * self.scale)
        if self.profile.gestures or self.rotation % 2 == 0 or min(self.size) / self.scale >= 600:
            return screen._replace(top=screen.bottom - thickness)
        return (
            screen._replace(left=screen.right - thickness) if self.rotation == 1 else screen._replace(right=thickness)
        )

    @property
    def content(self) -> Box:
        """The screen without its bars."""
        area, bar = self.screen._replace(top=self.status_bar.bottom), self.navigation_bar
        if bar.top:
            return area._replace(bottom=bar.top)
        return area._replace(right=bar.left) if bar.left else area._replace(left=bar.right)
