"""An app's own PIN pad is recorded as one secret, and nothing that is stored says which keys were touched."""

import gzip
import json
import os

import pytest
from PIL import ImageFont

from replay.device.actions import DoubleTap, LongPress, OpenLink, Tap
from replay.record.events import Question, StepWritten
from replay.record.recorder import Recorder
from replay.record.terminal import Commands
from replay.scenario.privacy.secrets import MASK
from replay.scenario.steps import Launch
from replay.virtual.shop.pad import PIN
from tests.evidence.drawing import button, node, repainted, screen, text


def box(key):
    place = "1234567890<".index(key)
    left, top = 40 + 220 * (place % 3), 500 + 100 * (place // 3)
    return left, top, left + 200, top + 80


def at(key):
    return box(key)[0] + 100, box(key)[1] + 40


def pad(*shown, title="Welcome", keys="1234567890", kind="TextView", **facts):
    boxes = (node(kind, (40 + 160 * n, 200, 180 + 160 * n, 280), text=one, **facts) for n, one in enumerate(shown))
    return screen(
        text(title, (40, 60, 680, 120)), *boxes, *(button(key, box(key)) for key in keys), button("Erase", box("<"))
    )


def field(*shown, **facts):
    return pad(*shown, kind="EditText", **(facts or {"password": True}))


HOME = screen(text("Your accounts", (40, 60, 680, 120)))


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setattr(os, "environ", {name: value for name, value in os.environ.items() if "PIN" not in name})


@pytest.fixture
def recorder(project):
    return Recorder.begin(project.settings, project.path, "app", Launch(), project.news.append)


def enter(recorder, keys, *screens):
    for key, before, after in zip(keys, screens, screens[1:], strict=False):
        recorder.record(Tap(at(key)), before, after)


def is_asked(project):
    return any(isinstance(event, Question) for event in project.news)


@pytest.mark.parametrize(
    ("action", "before", "after", "kind"),
    [
        (Tap, field(""), field("•"), "secret"),
        (LongPress, field(""), field("•"), "secret"),
        (DoubleTap, field(""), field("••"), "secret"),
        (Tap, field("", ""), field("•", ""), "secret"),
        (Tap, pad("○○○○"), pad("●○○○"), "secret"),
        (Tap, field("", id="pin"), field("7", id="pin"), "secret"),
        (Tap, field("", keys="279", password=True), field("•", keys="279", password=True), "secret"),
        (Tap, pad(title="Enter your PIN"), pad(title="Enter your PIN"), "secret"),
        (Tap, pad(), pad(), "unsure"),
        (Tap, pad("", title="Your PIN"), pad("7", title="Your PIN"), "unsure"),
        (Tap, pad("$1"), pad("$17"), "plain"),
        (Tap, field("1", id="amount"), field("17", id="amount"), "plain"),
        (Tap, pad(keys="1234567"), pad("Size 7", keys="1234567"), "plain"),
        (Tap, pad("•", keys="1234567"), pad("•", "•", keys="1234567"), "plain"),
    ],
)
def test_what_a_pad_is_taken_for(project, recorder, action, before, after, kind):
    recorder.record(action(at("7")), before, after)
    assert project.kinds[1] == ("tap" if kind == "plain" else "type")
    assert recorder.variables == ({} if kind == "plain" else {"PIN": "77" if action is DoubleTap else "7"})
    assert is_asked(project) == bool(recorder.pads.question) == (kind == "unsure")


def test_the_files_are_the_same_whatever_the_pin(project):
    def files(pin):
        recorder = Recorder.begin(project.settings, project.path, "app", Launch(), project.news.append)
        enter(recorder, pin, field(""), field("•"), field("••"), field("•••"), HOME)
        assert recorder.variables == {"PIN": pin}
        return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}

    assert files("7291") == files("3058")
    assert project.kinds == ["launch", "type"] and "Your accounts" in project.path.read_text()
    assert len({event.entry.step.caption for event in project.news if isinstance(event, StepWritten)}) == 2


@pytest.mark.parametrize("page", [field, lambda _: pad(title="PIN")], ids=["counted", "drawn dots"])
def test_an_erased_digit_is_no_part_of_it(recorder, page):
    enter(recorder, "73<2", *map(page, ("", "•", "••", "•", "••")))
    assert recorder.variables == {"PIN": "72"} and len(recorder.steps) == 2


@pytest.mark.parametrize(("again", "variables"), [("72", {"PIN": "72"}), ("721", {"PIN": "72", "PIN_2": "721"})])
def test_a_pad_that_begins_anew_takes_another_step(project, recorder, again, variables):
    enter(recorder, "72" + again, *map(field, ("", "•", "", "•", "••", "•••")))
    assert project.kinds == ["launch", "type", "type"] and recorder.variables == variables


def test_a_page_that_comes_late_is_what_the_entry_expects(project, recorder):
    enter(recorder, "72", field(""), field("•"), field("••"))
    recorder.amend(HOME)
    assert "Your accounts" in project.path.read_text() and recorder.variables == {"PIN": "72"}


def test_a_field_that_grows_late_turns_the_tap_into_a_secret(project, recorder):
    before = field("", keys="279", password=True)
    recorder.record(Tap(at("7")), before, before)
    recorder.amend(field("•", keys="279", password=True))
    assert project.kinds == ["launch", "type"] and not recorder.writer.store.references()


def test_a_key_with_no_label_keeps_no_place(project, recorder):
    def page(shown):
        return screen(
            node("EditText", (40, 200, 680, 280), text=shown, password=True), node("View", box("7"), clickable=True)
        )

    recorder.record(Tap(at("7")), page(""), page("•"))
    assert "place_not_kept" in project.path.read_text() and not recorder.writer.store.references()


def test_a_drawn_digit_keeps_its_place_only_once_the_tester_says_that_it_is_no_secret(project, recorder):
    def draw(pen):
        for key in "1234567890":
            pen.text(at(key), key, "black", ImageFont.load_default(56), anchor="mm")

    before = repainted(screen(node("View", (0, 400, 720, 1000)), drawn=True), draw)
    recorder.record(Tap(at("7")), before, HOME)
    assert is_asked(project) and not recorder.writer.store.references()
    recorder.pads.answer(is_secret=False)
    assert project.steps[1].target.drawn and not project.marked


def test_the_next_step_does_not_show_the_digits(recorder):
    pages = [pad(*digits, title="Your PIN") for digits in ("", "7", "72")]
    enter(recorder, "72", *pages)
    recorder.pads.answer(is_secret=True)
    recorder.seal()
    recorder.record(OpenLink("app://home"), pages[-1], HOME)
    before = recorder.writer.store.load(recorder.steps[-1].snapshot).before
    assert [one.text for one in before.nodes if one.bounds.top == 200] == [MASK, MASK]
    assert recorder.steps[1].review is None


def test_digits_that_are_no_secret_are_written_out_once_the_tester_says_so(project, recorder):
    enter(recorder, "7291", *[pad()] * 5)
    assert "7291" not in project.path.read_text() and project.marked == [2]
    recorder.pads.answer(is_secret=False)
    enter(recorder, "5", pad(), pad())
    assert project.steps[1].text == "7291" and project.kinds[2] == "tap" and not recorder.variables
    assert recorder.scrub("7291") == "7291" and not recorder.pads.question


@pytest.mark.parametrize(("kind", "waits"), [("", True), ("/dots", False), ("/bare", True)])
def test_a_finger_s_pin_replays_on_another_phone(project, kind, waits):
    with project.recording() as do:
        do(project.device.perform, OpenLink(f"shop://pad{kind}"))
        project.live.wait_until_ready()
        for digit in PIN:
            do(project.finger.tap_on, f"key-{digit}") if waits else project.finger.tap_on(f"key-{digit}")
        project.live.wait_until_ready()
        assert is_asked(project) == (kind == "/bare")
        if kind == "/bare":
            Commands(project.live, print).run("secret")
    assert project.kinds == ["launch", "type"] and project.live.session.recorder.variables == {"PIN": PIN}
    folder = project.settings.snapshots / "flow"
    assert not any(json.loads(path.read_text()).get("points") for path in folder.glob("*.json"))
    assert not any(PIN.encode() in gzip.decompress(path.read_bytes()) for path in folder.glob("*.gz"))

    project.path.write_text(project.path.read_text().replace("  - type", f"  - open_link: shop://pad{kind}\n  - type"))
    os.environ["PIN"] = PIN
    assert project.replay("compose").page == "catalog"
