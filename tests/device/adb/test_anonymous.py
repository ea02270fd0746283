import base64
import io
import json
from dataclasses import replace

import pytest
from PIL import Image

from replay.device.adb.anonymous import anonymous
from replay.device.android.windows import parse_window_state

SERVER = '{"method": "any"}'
TREE = """<?xml version='1.0' ?><node text="Maren &amp; Co" tooltip='Maren "M"' checked="true" class="a.B"/>"""
WINDOWS = """  Window #1 Window{1f u0 Call Maren?}:
    mSurface=Surface(name=Call Maren?)/@0x1 intent={dat=tel:Maren}
  Window #2 Window{2f u0 Maren}:
  Window #3 Window{3f u0 com.a.b/com.a.b.Main}:"""
QUEUE = """  Device 7: Maren's buds
  RecentQueue: length=1
    KeyEvent(deviceId=1, keyCode=Maren), policyFlags=0x0, age=12ms
  PendingEvent: <none>
  InboundQueue: <empty>
  Connections: Maren"""


@pytest.mark.parametrize(
    ("request_", "answer", "kept"),
    [
        ("getprop", "[net.hostname]: [Maren]\n[ro.product.model]: [P1]\n", "[ro.product.model]: [P1]"),
        ("settings --user 0 get secure android_id", "Maren\n", "xxxxx"),
        ("dumpsys account", "Account {name=Maren}", "xxxxxxx "),
        ("dumpsys window windows", WINDOWS, "u0 com.a.b/com.a.b.Main}"),
        ("dumpsys input", QUEUE, "length=1\n    KeyEvent, age=12ms\n  PendingEvent: <none>"),
        ("getevent -lp", 'add device 1\n  name: "Maren"\nadd device 2\n  name: "ts"\n ABS_MT_SLOT', '"ts"'),
        ("logcat -d", " 17.250  10  11 I Maren: hello Maren\nMaren", " 17.250  10  11 I xxxxx: "),
        (SERVER, json.dumps([{"result": TREE}, {"result": "Maren paid"}]), r"checked=\"true\" class=\"a.B\""),
        (SERVER, json.dumps({"error": {"data": "java.lang.IllegalStateException: Maren"}}), "IllegalStateException"),
        (SERVER, '{"result": "Maren', "xxxxxx"),
    ],
)
def test_private_text_goes_and_the_form_stays(request_, answer, kept):
    cleaned = anonymous(request_, answer)
    assert "Maren" not in cleaned
    assert kept in cleaned


def test_a_screenshot_leaves_only_its_size():
    shot = io.BytesIO()
    Image.new("RGB", (30, 50), "white").save(shot, "JPEG")
    cleaned = json.loads(anonymous(SERVER, json.dumps({"result": base64.encodebytes(shot.getvalue()).decode()})))
    picture = Image.open(io.BytesIO(base64.b64decode(cleaned["result"])))
    assert (picture.size, picture.getextrema()) == ((30, 50), (0, 0))


def test_real_window_dumps_say_the_same_but_for_their_titles(shared):
    def untitled(dump):
        state = parse_window_state(dump)
        return replace(state, glance=None, windows=[replace(window, title="") for window in state.windows])

    dumps = [path.read_text() for path in (shared / "android" / "samples").glob("*dumpsys-window*")]
    assert dumps
    assert [untitled(anonymous("dumpsys window windows", dump)) for dump in dumps] == list(map(untitled, dumps))
