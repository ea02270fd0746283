"""Real pages in real Chromium. The whole flow, with a finger, pixels and faults, is benchmarks/webview.py."""

from contextlib import ExitStack
from dataclasses import replace
from textwrap import dedent

import pytest

from replay.device import actions
from replay.device.pool import DevicePool
from replay.record.session import RecordingSession
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings
from replay.screen.hierarchy import write_hierarchy
from replay.virtual.ui.view import View
from tests.device.webview import flows, rig


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    if rig.PROGRAM is None:
        pytest.skip("Chromium is not on PATH")
    started = rig.Chromium(tmp_path_factory.mktemp("chromium"))
    yield started
    started.close()


@pytest.fixture
def show(chromium):
    with ExitStack() as stack:

        def show(*pages, profile="phone", **options):
            phone = stack.enter_context(chromium.phone(profile, *pages, **options))
            device = stack.enter_context(DevicePool()).attach(phone, name=f"virtual:{profile}")
            phone.launch()
            return device, phone

        yield show


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "scenarios").mkdir()
    return replace(load_settings(tmp_path), pixels="never", timeout=20)


@pytest.fixture
def play(settings):
    def play(device, steps, **changes):
        """The failure's message, or None."""
        path = settings.scenarios / "written.yaml"
        path.write_text(f"app: {rig.PACKAGE}\nsteps:\n{dedent(steps)}")
        failure = flows.play(device, settings, path, **changes).failure
        return failure and failure.message

    return play


def test_a_page_gives_what_a_user_sees_and_each_touch_reaches_its_element(chromium, show, play):
    device, phone = show(f"layout.html?site={chromium.other_site}")
    page, screen = phone.web.pages[0], device.read(pixels=False)
    said = {node.text or node.desc or node.hint for node in screen.nodes}
    assert said >= {"Total $5.00 with tax", "Close", "LATER", "Send news", "In shadow", "Note", "Saved", "•" * 10}
    assert said.isdisjoint({"Not laid out", "Clear", "Invisible", "Folded away", "Last", "Far below"})
    assert {node.id for node in screen.nodes if node.password} == {"code", "secret"}
    assert flows.PASSWORD.encode() not in write_hierarchy(screen.roots, 0)

    steps = """
        - {assert_text: {css: p > .sum}, equals: $5.00}
        - assert_visible: Total $5.00 with tax
        - {assert_state: LATER, enabled: false}
        - {tap: {css: "a[href$=terms]"}, expect: nothing}
        - {tap: Chip, expect: nothing}
        - {tap: {css: "#shadow"}, expect: nothing}
        - {set: {css: "input:not([type=password])#news"}, to: off}
        - {tap: {css: ".strip > :last-of-type:is(button)"}, expect: nothing}
        - {type: "Zoë's \\\\ 日本", into: {css: "#note"}}
        - {tap: Send, expect: {appears: {css: "#answer:not(:empty)"}}}
    """
    assert play(device, steps) is None
    assert page.evaluate("touched") == ["terms", "chip", "shadow", "", "news", "last", "Sent Zoë's \\ 日本"]

    page.send("Emulation.setPageScaleFactor", pageScaleFactor=2)
    page.evaluate("touched = [], host.scrollIntoView({block: 'center', inline: 'center'})")
    assert page.evaluate("visualViewport.scale === 2 && visualViewport.offsetLeft > 0")
    assert play(device, "- {tap: In shadow, expect: nothing}", pixels="check") is None
    assert page.evaluate("touched") == ["shadow"]
    assert "not a CSS selector" in play(device, "- assert_not_visible: {css: 'p >'}")


def test_each_webview_gets_its_own_page_and_css_replaces_the_nodes_of_accessibility(show, play):
    device, phone = show("frame.html", "frame.html")
    phone.web.published = [View("android.widget.TextView", text="From accessibility")]
    texts = [node.text for node in device.read(pixels=False).nodes]
    assert (texts.count("From accessibility"), texts.count("Send")) == (1, 1)
    steps = """
        - {type: upper, into: {css: "#note", index: 0}}
        - {type: lower, into: {css: "#note", index: 1}}
    """
    assert play(device, steps) is None
    assert [page.evaluate("note.value") for page in phone.web.pages] == ["upper", "lower"]


def test_without_devtools_nothing_is_absent_by_css(show, play):
    device, phone = show("frame.html", debuggable=False)
    assert "`css` needs DevTools" in play(device, "- assert_not_visible: {css: '#send'}", timeout=0.1)
    assert phone.web.sockets_opened == 0


def test_a_recording_has_selectors_replays_on_another_size_and_catches_faults(chromium, show, settings):
    device, phone = show("booking.html")
    path = settings.scenarios / "book.yaml"
    session = RecordingSession.start(device, settings, path, rig.PACKAGE)
    for selector in ("#next", "[data-to^=Gull]"):
        session.act(actions.Tap(flows.place_of(phone, selector)), session.look())
    targets = [step.target for step in load_scenario(path).steps[1:]]
    assert [(one.id, one.text, one.row) for one in targets] == [
        ("next", "Show trips", None),
        (None, "Choose", "Gull Rock"),
    ]

    device, phone = show("booking.html", profile="small")
    page = phone.web.pages[0]
    assert flows.play(device, settings, path).status == "passed"
    assert page.evaluate("booked[3]") == "Gull Rock"
    for fault, reason in (("cover", "is under the element div#offer"), ("message", "No seats are left")):
        phone.web.urls[page] = f"{chromium.site}/booking.html?fault={fault}"
        scenario = path.read_text()
        last = "Show trips}\n" if fault == "cover" else "Gull Rock}\n"
        path.write_text(scenario.replace(last, f"{last}    timeout: 2\n"))
        assert reason in flows.play(device, settings, path).failure.message
        path.write_text(scenario)
