import pytest

from replay import virtual
from replay.virtual.android.system import System
from replay.virtual.android.touch import glide, hold, lift


def looks_after(monkeypatch, profile, track, moments):
    """For each moment after the gesture, whether the screen is drawn as it is once at rest. No time passes."""
    now = [100_000.0]
    monkeypatch.setattr(System, "uptime", lambda _: now[0])
    monkeypatch.setattr("replay.virtual.android.bars.time.strftime", lambda *_: "12:00")
    with virtual.start(profile) as phone:
        with phone._system as system:
            system.launch(phone.shop, extras={"guest": "true"})
        now[0] += 5
        for offset, points in lift(track(phone)):
            with system:
                system.touches.frame(points, now[0] + offset, True)
        began, scenes = now[0], []
        for moment in (*moments, 5):
            now[0] = began + moment
            with system:
                scenes.append((system.scene.dump(), system.scene.frame))
    assert len({tree for tree, _ in scenes}) == 1
    return [frame == scenes[-1][1] for _, frame in scenes[:-1]]


def tap(phone):
    return hold(phone.where("add:Desk Lamp").centre, 0.02)


def scroll(phone):
    return glide([((300, 1200), (300, 900))], 0.3, 10) + hold((300, 900), 0.3, 0.3)


@pytest.mark.parametrize(
    ("profile", "track", "at_rest"),
    [
        ("full-hd", tap, [False, True, True]),
        ("full-hd", scroll, [False, False, True]),
        ("phone", tap, [True] * 3),
        ("phone", scroll, [True] * 3),
    ],
)
def test_a_ripple_and_a_scroll_bar_fade_and_only_one_profile_has_them(monkeypatch, profile, track, at_rest):
    assert looks_after(monkeypatch, profile, track, (0.2, 0.45, 0.6)) == at_rest
