"""`dumpsys` and `wm` as real devices print them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.device.adb import outputs
from replay.device.android import logs
from replay.device.android.windows import parse_window_state

KEYBOARD_WINDOW = """
  Window #0 Window{1 u0 InputMethod}:
    mAttrs={(0,0)(fillxwrap) ty=INPUT_METHOD
    Frames: parent=[0,66][1080,2424] frame=[0,1440][1080,2424]
    isVisible=true
"""


@pytest.fixture
def sample(shared):
    return lambda name: (shared / "android" / "samples" / f"{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("release", "size", "density", "status_bar", "navigation_bar"),
    [(11, (1080, 1920), 420, 63, 1794), (12, (1080, 2280), 440, 83, 2148), (13, (1080, 2280), 440, 66, 2148)],
)
def test_the_display_and_its_bars(sample, release, size, density, status_bar, navigation_bar):
    state = parse_window_state(sample(f"dumpsys-window-windows_android{release}"))
    frames = {window.kind: window.frame for window in state.windows}
    assert (state.size, state.density, state.keyboard) == (size, density, None)
    assert (frames["status bar"].bottom, frames["navigation bar"].top) == (status_bar, navigation_bar)


def test_a_not_responding_dialog_takes_every_touch(sample):
    windows = parse_window_state(sample("dumpsys-window-windows_android11")).windows
    (dialog,) = (window for window in windows if window.modal)
    assert (dialog.title, dialog.frame) == ("Application Not Responding: com.android.systemui", (28, 671, 1052, 1185))


@pytest.mark.parametrize(
    ("name", "package"),
    [
        ("window-windows_android4", "com.dtmilano.android.sampleui"),
        ("window_focus_multi-display", "eu.niko.smart.universal"),
    ],
)
def test_the_foreground_app(sample, name, package):
    assert parse_window_state(sample(f"dumpsys-{name}")).package == package


def test_vivos_additions_are_no_part_of_a_title(sample):
    dump = sample("dumpsys-window_vivo_titles").replace("}:", "}:\n    mFrame=[0,0][720,1612]\n    isVisible=true")
    titles = [window.title for window in parse_window_state(dump).windows]
    assert (len(titles), titles[8], titles[-1]) == (
        15,
        "StatusBar",
        "com.android.settings/com.android.settings.Settings",
    )


@pytest.mark.parametrize(
    ("state", "area"), [("docked", (0, 1398, 1080, 2220)), ("floating", (359, 1269, 1040, 1912)), ("hidden", None)]
)
def test_where_the_keyboard_is(sample, state, area):
    *display, region = sample(f"dumpsys-ime_api33_{state}").rstrip().splitlines()
    assert parse_window_state("\n".join([*display, KEYBOARD_WINDOW, region])).keyboard == area


def test_the_keyboard_by_the_insets_of_android_14(sample):
    shown, hidden = sample("dumpsys-window_ime-insets_new-format").strip().splitlines()
    assert [parse_window_state(line + KEYBOARD_WINDOW).keyboard for line in (shown, hidden)] == [
        (0, 1440, 1080, 2424),
        None,
    ]


def test_an_override_beats_the_physical_size_and_density(sample):
    assert [outputs.parse_size(sample(f"wm-size_{kind}")) for kind in ("plain", "override")] == [
        (1080, 1920),
        (480, 1024),
    ]
    assert outputs.parse_density(sample("wm-density_override")) == (480, 160)


@given(
    st.lists(
        st.binary(max_size=20).map(lambda noise: noise.decode("latin-1"))
        | st.sampled_from(KEYBOARD_WINDOW.splitlines(True))
    )
)
def test_any_output_parses_to_something_well_formed(pieces):
    text = "".join(pieces)
    assert not any(window.frame.empty for window in parse_window_state(text).windows)
    assert all(device.serial for device in outputs.parse_devices(text))
    assert outputs.parse_number(text, 1.0) > 0
    assert logs.find_trouble(list(logs.parse_log(text)), "com.example.shop") is None
    for parse in (outputs.parse_size, outputs.parse_density, outputs.parse_locale, outputs.parse_keyguard):
        assert parse(text) == parse(text + "\n")


def test_samsungs_flags_are_bare_hex(shared):
    frame = "\n    mFrame=[0,0][1080,2340]\n    isVisible=true\n"
    sample = (shared / "android" / "samples" / "samsung-a40-android11_edge-lighting.txt").read_text()
    (window,) = parse_window_state(sample + frame).windows
    assert (window.kind, window.touch_regions, window.modal) == ("overlay", (), False)
