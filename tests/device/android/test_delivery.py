import pytest

from replay.device.android.delivery import no_input_within

DETAILED = "MotionEvent(deviceId=-1, action=UP, pointers=[0: (3.0, 4.0)]), policyFlags=0x6b000000, age={}ms"


def dump(*events, pending=" <none>"):
    head = f"length={len(events)}" if events else "<empty>"
    rows = "".join(f"    {event}\n" for event in events)
    return f"Input Dispatcher State:\n  RecentQueue: {head}\n{rows}  PendingEvent:{pending}\n  InboundQueue: <empty>\n"


@pytest.mark.parametrize(
    ("text", "quiet"),
    [
        (dump(), True),
        (dump("MotionEvent, age=2500ms", "FocusEvent(hasFocus=true), age=20ms"), True),
        (dump(DETAILED.format("2000.8").replace("2000", "2100")), True),
        (dump("MotionEvent, age=9000ms", DETAILED.format(1900)), False),
        (dump("KeyEvent, age=5ms"), False),
        (dump(*["FocusEvent(hasFocus=true), age=20ms"] * 10), False),
        (dump("MotionEvent, age=9000ms", pending="\n    MotionEvent, age=7ms"), False),
        (dump("MotionEvent, age=9000ms", pending="\n    KeyEvent, age=9000ms") + dump(), False),
        (dump("MotionEvent in a form that is not known"), False),
        ("Can't find service: input", False),
    ],
)
def test_only_a_whole_list_with_no_recent_input_is_proof(text, quiet):
    assert no_input_within(text, 2.0) == quiet
