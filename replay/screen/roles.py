"""Roles: what a widget is, whichever library's class draws it."""

from functools import lru_cache

# The first ending that fits wins, so longer names come before the ones that they end in.
_ROLE_BY_ENDING = (
    (("EditText", "AutoCompleteTextView"), "field"),
    (("Switch", "SwitchCompat", "SwitchMaterial", "ToggleButton"), "switch"),
    (("CheckBox", "CheckedTextView"), "checkbox"),
    (("RadioButton",), "radio"),
    (("Button",), "button"),
    (("SeekBar", "RatingBar", "Slider"), "slider"),
    (("ProgressBar",), "progress"),
    (("Spinner",), "dropdown"),
    (("$Tab", "TabView"), "tab"),
    (("TextView", "Chronometer", "TextClock"), "text"),
    (("ImageView", ".Image"), "image"),
    (("WebView",), "web"),
    (("RecyclerView", "ListView", "GridView", "ScrollView", "ViewPager"), "list"),
)

ROLES = (*(role for _, role in _ROLE_BY_ENDING), "view")


@lru_cache(maxsize=4096)
def role_of(class_name: str, *, checkable: bool, scrollable: bool) -> str:
    for endings, role in _ROLE_BY_ENDING:
        if class_name.endswith(endings):
            return role
    if checkable:
        return "checkbox"
    return "list" if scrollable else "view"
