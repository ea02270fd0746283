import tomllib

import pytest

from replay import Regex, Target
from replay.scenario.privacy.declare import declare
from replay.scenario.settings import load_settings

OLD = Target(id="avatar")
LAYOUTS = {
    "no file": (None, ()),
    "another tool only": ("# ours\n[tool.ruff]\nline-length = 120  # wide", ()),
    "no privacy table": ("[tool.android-replay]\ntimeout = 3\n\n[tool.ruff]\nfix = true\n", ()),
    "a list": ('[tool.android-replay.privacy]\nmask = [\n  {id = "avatar"},  # a face\n]\n', (OLD,)),
    "a lone selector": ('[tool.android-replay.privacy]\nmask = {id = "avatar"}\n', (OLD,)),
    "tables": ('[[tool.android-replay.privacy.mask]]\nid = "avatar"\n', (OLD,)),
    "another letter case": ('[Tool.Android_Replay.Privacy]\r\nMask = [{id = "avatar"}]\r\n', (OLD,)),
    "inline tables": ("tool = {android-replay = {timeout = 3}}\n", ()),
    "dotted keys": ('[tool.android-replay]\nprivacy.keep = "crops"\ntimeout = 3\n', ()),
    "dotted from the top": ("tool.android-replay.timeout = 3\n\n[project]\nname = 'a'\n", ()),
    "tables apart": ("[tool.android-replay]\ntimeout = 3\n[project]\nname = 'a'\n[tool.ruff]\nfix = true\n", ()),
}


@pytest.mark.parametrize("new", [Target(text='Zoë "Z"'), Target(id=Regex(r"card\d"), within=Target(id="wallet"))])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_mask_is_added_and_nothing_else_changes(tmp_path, layout, new):
    (text, masks), file = LAYOUTS[layout], tmp_path / "pyproject.toml"
    if text:
        file.write_bytes(text.encode())
    before = load_settings(tmp_path)
    for _ in range(2):
        declare(load_settings(tmp_path), "mask", new)
    after, saved = load_settings(tmp_path), file.read_bytes().decode()
    assert after.privacy.mask == (*masks, new)
    assert (after.timeout, after.privacy.keep) == (before.timeout, before.privacy.keep)
    if text:
        old, now = tomllib.loads(text), tomllib.loads(saved)
        assert (old.get("project"), old.get("tool", {}).get("ruff")) == (
            now.get("project"),
            now.get("tool", {}).get("ruff"),
        )
        assert (saved.count("#"), "\r\n" in saved) == (text.count("#"), "\r\n" in text)
