from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay import Screen, Target, locate
from replay.base import limits
from replay.base.errors import BadFile
from replay.screen.hierarchy import parse_hierarchy, write_hierarchy

BUTTON = 'class="android.widget.Button" text="Tea &amp; cake" clickable="true" bounds="[10,20][110,80]"'
FRAME = 'class="android.widget.FrameLayout" bounds="[0,0][720,1280]"'
PLAIN = f'<hierarchy rotation="0"><node {FRAME}><node {BUTTON}/></node></hierarchy>'
DECLARED = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>"
BAR = '<window layer="2"><hierarchy><node text="12:30" bounds="[600,0][720,20]"/></hierarchy></window>'
TEXTS = {
    "uiautomator dump": f"{DECLARED}{PLAIN}UI hierchary dumped to: /dev/tty\n",
    "warnings first": f"WARNING: linker: unused DT entry\r\n{DECLARED}\r\n{PLAIN}",
    "appium": f'<hierarchy width="720" height="1280"><android.widget.Button {BUTTON} displayed="true"/></hierarchy>',
    "all windows": f'<displays><display id="0">{BAR}<window layer="1">{PLAIN}</window></display></displays>',
    "a stray ampersand": PLAIN.replace("&amp;", "&"),
    "a control character": PLAIN.replace('clickable="true"', 'clickable="true" hint="&#0;\x01&#55357;"'),
    "impossible bounds": PLAIN.replace("</node>", '<node text="x" bounds="[2147483647,9][-2147483648,-1]"/></node>'),
    "as deep as React Native": PLAIN.replace(f"<node {FRAME}>", f"<node {FRAME}>" * 400).replace(
        "</node>", "</node>" * 400
    ),
}
FORMS = {name: text.encode() for name, text in TEXTS.items()} | {
    "a byte order mark": PLAIN.encode("utf-8-sig"),
    "saved by PowerShell": (DECLARED + PLAIN).encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_tools_hierarchy_loads(tmp_path, form):
    (tmp_path / "dump.uix").write_bytes(FORMS[form])
    assert locate(Target(text="Tea & cake"), Screen.load(tmp_path / "dump.uix")).point == (60, 50)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"ERROR: could not get idle state.", "no <hierarchy>"),
        (PLAIN[:-30].encode(), "not a whole hierarchy"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
        (b"<hierarchy>" + b"<node/>" * (limits.TREE_NODES + 1) + b"</hierarchy>", "limit of 100,000 nodes"),
        (b"<hierarchy>" + b"<node>" * 600 + b"</node>" * 600 + b"</hierarchy>", "limit of 500"),
    ],
    ids=["an error", "cut short", "LFS", "too many nodes", "too deep"],
)
def test_what_is_no_hierarchy_is_named(tmp_path, content, cause):
    (tmp_path / "dump.xml").write_bytes(content)
    with pytest.raises(BadFile, match=f"dump.xml: .*{cause}"):
        Screen.load(tmp_path / "dump.xml")


def test_no_entity_is_resolved(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE hierarchy [<!ENTITY file SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    (root,), _ = parse_hierarchy(f'{doctype}<hierarchy><node text="&file;"/></hierarchy>'.encode())
    assert root.text == "&file;"


def test_what_is_written_reads_back():
    roots, rotation = parse_hierarchy(PLAIN.encode())
    again, _ = parse_hierarchy(write_hierarchy(roots, rotation))
    assert again[0].appearance() == roots[0].appearance()


@given(st.binary(max_size=60), st.integers(0, len(PLAIN)))
def test_arbitrary_bytes_load_or_are_refused(noise, at):
    for content in (noise, PLAIN.encode()[:at] + noise + PLAIN.encode()[at:]):
        with suppress(BadFile):
            roots, _ = parse_hierarchy(content)
            assert all(len(part.bounds) == 4 for root in roots for part in root.walk())
