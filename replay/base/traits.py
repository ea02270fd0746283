"""What sets one device, or one configuration of it, apart from another."""

from dataclasses import dataclass

# Java, and so Android, still reports these three by codes that ISO withdrew.
_RENAMED_LANGUAGES = {"in": "id", "iw": "he", "ji": "yi"}


@dataclass(frozen=True, kw_only=True)
class DeviceInfo:
    """A device as it is now."""

    model: str = ""
    manufacturer: str = ""
    sdk: int = 0
    size: tuple[int, int] = (0, 0)
    """In pixels, unrotated, with any override applied."""
    density: int = 160
    locale: str = ""
    """A BCP 47 tag: the app's language where one was set, or else the system's."""
    dark: bool = False
    font_scale: float = 1.0
    gesture_navigation: bool = False
    long_press_seconds: float = 0.4
    app_version: str = ""
    """The `versionName` of the app under test. Only a running test knows it."""

    @property
    def tablet(self) -> bool:
        """Android's own line: a smallest width of 600 dp."""
        return min(self.size) * 160 / self.density >= 600


@dataclass(frozen=True, kw_only=True)
class Configuration:
    """Settings to run under. None leaves a setting as the device has it."""

    font_scale: float | None = None
    dark: bool | None = None
    rotation: int | None = None
    density: int | None = None
    language: str | None = None


def modern_tag(locale: str) -> str:
    """The locale as a BCP 47 tag."""
    language, *details = locale.replace("_", "-").split("-")
    cased = (part.title() if len(part) == 4 else part.upper() if len(part) == 2 else part for part in details)
    return "-".join([_RENAMED_LANGUAGES.get(language.lower(), language.lower()), *cased])
