"""The numbers of linux/input-event-codes.h that matter here, and the labels that getevent prints for them."""

EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
SYN_REPORT, SYN_MT_REPORT, SYN_DROPPED = 0, 2, 3
ABS_X, ABS_Y, ABS_PRESSURE = 0x00, 0x01, 0x18
MT_SLOT, MT_TOUCH_MAJOR, MT_X, MT_Y, MT_TOOL, MT_TRACKING_ID, MT_PRESSURE = 0x2F, 0x30, 0x35, 0x36, 0x37, 0x39, 0x3A
TOOL_PALM = 2
BTN_MOUSE, BTN_TOUCH = 0x110, 0x14A
UP, DOWN, REPEAT = 0, 1, 2
SHIFTS = (42, 54)
CAPS_LOCK = 58

TYPES = {"EV_SYN": EV_SYN, "EV_KEY": EV_KEY, "EV_ABS": EV_ABS}
VALUES = {"UP": UP, "DOWN": DOWN, "REPEAT": REPEAT, "MT_TOOL_FINGER": 0, "MT_TOOL_PEN": 1, "MT_TOOL_PALM": TOOL_PALM}
# On old kernels the highest tool type is the pen's, and on newer ones nothing reports it.
VALUES["MT_TOOL_MAX"] = 1

# The rows of a US keyboard: the first key's code, then each key plain and shifted.
_ROWS = (
    (2, "1234567890-=", "!@#$%^&*()_+"),
    (16, "qwertyuiop[]", "QWERTYUIOP{}"),
    (30, "asdfghjkl;'`", 'ASDFGHJKL:"~'),
    (43, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
    (57, " ", " "),
    (71, "789-456+1230.", "789-456+1230."),
)
CHARACTERS = {
    first + offset: pair
    for first, plain, shifted in _ROWS
    for offset, pair in enumerate(zip(plain, shifted, strict=True))
}

# Each key's label, code, and name as a scenario presses it. The meanings are those of Android's Generic.kl.
_KEYS = (
    ("KEY_ESC", 1, "escape"),
    ("KEY_BACKSPACE", 14, "backspace"),
    ("KEY_TAB", 15, "tab"),
    ("KEY_ENTER", 28, "enter"),
    ("KEY_SPACE", 57, "space"),
    ("KEY_KPENTER", 96, "enter"),
    # Generic.kl makes this "move to the line's start", but phones with a home button remap it.
    ("KEY_HOME", 102, "home"),
    ("KEY_UP", 103, "up"),
    ("KEY_LEFT", 105, "left"),
    ("KEY_RIGHT", 106, "right"),
    ("KEY_DOWN", 108, "down"),
    ("KEY_DELETE", 111, "delete"),
    ("KEY_VOLUMEDOWN", 114, "volume_down"),
    ("KEY_VOLUMEUP", 115, "volume_up"),
    ("KEY_POWER", 116, "power"),
    ("KEY_MENU", 139, "menu"),
    ("KEY_BACK", 158, "back"),
    ("KEY_PLAYPAUSE", 164, "play_pause"),
    ("KEY_HOMEPAGE", 172, "home"),
    ("KEY_CAMERA", 212, "camera"),
    ("KEY_SEARCH", 217, "search"),
    ("KEY_MEDIA", 226, "play_pause"),
    ("KEY_SELECT", 353, "center"),
    ("KEY_APPSELECT", 580, "recents"),
    ("KEY_RECENT", 254, "recents"),
)
KEY_NAMES = {code: name for _, code, name in _KEYS}

_PUNCTUATION = {"MINUS": 12, "EQUAL": 13, "LEFTBRACE": 26, "RIGHTBRACE": 27, "SEMICOLON": 39, "APOSTROPHE": 40}
_PUNCTUATION |= {"GRAVE": 41, "BACKSLASH": 43, "COMMA": 51, "DOT": 52, "SLASH": 53}
_PUNCTUATION |= {"KPMINUS": 74, "KPPLUS": 78, "KPDOT": 83}
_MODIFIERS = {"LEFTSHIFT": 42, "RIGHTSHIFT": 54, "CAPSLOCK": CAPS_LOCK, "LEFTCTRL": 29, "RIGHTCTRL": 97}
_MODIFIERS |= {"LEFTALT": 56, "RIGHTALT": 100, "LEFTMETA": 125, "RIGHTMETA": 126}
MODIFIERS = frozenset(_MODIFIERS.values())
_KEYPAD_START = 71

CODES = {
    "SYN_REPORT": SYN_REPORT,
    "SYN_MT_REPORT": SYN_MT_REPORT,
    "SYN_DROPPED": SYN_DROPPED,
    "ABS_X": ABS_X,
    "ABS_Y": ABS_Y,
    "ABS_PRESSURE": ABS_PRESSURE,
    "ABS_MT_SLOT": MT_SLOT,
    "ABS_MT_TOUCH_MAJOR": MT_TOUCH_MAJOR,
    "ABS_MT_POSITION_X": MT_X,
    "ABS_MT_POSITION_Y": MT_Y,
    "ABS_MT_TOOL_TYPE": MT_TOOL,
    "ABS_MT_TRACKING_ID": MT_TRACKING_ID,
    "ABS_MT_PRESSURE": MT_PRESSURE,
    "BTN_TOUCH": BTN_TOUCH,
    "BTN_MOUSE": BTN_MOUSE,
    "BTN_LEFT": BTN_MOUSE,
}
CODES |= {label: code for label, code, _ in _KEYS}
CODES |= {f"KEY_{label}": code for label, code in (_PUNCTUATION | _MODIFIERS).items()}
CODES |= {
    f"KEY_{'KP' if code >= _KEYPAD_START else ''}{plain.upper()}": code
    for code, (plain, _) in CHARACTERS.items()
    if plain.isalnum()
}


def is_button(code: int) -> bool:
    """Whether the code is a button of a mouse, pad or panel. These share a range with keys, and are not keys."""
    return 0x100 <= code < 0x160 or code >= 0x2C0
