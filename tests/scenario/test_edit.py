from dataclasses import replace

import pytest

from replay.base.errors import BadFile, Place
from replay.evidence.effects.effect import Effect
from replay.evidence.selectors.target import Target
from replay.scenario import edit
from replay.scenario.load import load_scenario
from replay.scenario.steps import DeviceFilter, DoubleTap, HideKeyboard, Press, Tap

ORIGINAL = """\
# Buys tea. 🍵
format: 1
steps:
  - launch: clear   # start clean

  # The main thing.
  - Tap:    '🍵 Save'  # was "OK"
    expect:
      # the badge
      appears: {id: cart}
    snapshot: tap-00000001
  - hide_keyboard
  - group:
    - press: back
    - press: home
# The end.
"""
BACK = Press(button="back")
GERMAN = DeviceFilter(language="de")


def add_override(place, device, step):
    with edit.editing(place.path) as draft:
        draft.add_override(place, device, step)


def insert_steps(path, index, steps):
    with edit.editing(path) as draft:
        draft.insert_steps(index, steps)


def delete_step(place):
    with edit.editing(place.path) as draft:
        draft.delete_step(place)


def truncate_steps(path, count):
    with edit.editing(path) as draft:
        draft.truncate_steps(count)


@pytest.fixture
def path(tmp_path):
    file = tmp_path / "tea.yaml"
    file.write_bytes(ORIGINAL.encode())
    return file


def text_of(path):
    return path.read_bytes().decode()


def change(path, index, **fields):
    step = load_scenario(path).steps[index]
    edit.replace_step(step.place, replace(step, **fields))


@pytest.mark.parametrize(
    ("index", "fields", "old", "new"),
    [
        (1, {"target": Target(id="save")}, "'🍵 Save'", "{id: save}"),
        (1, {"snapshot": "tap-00000002"}, "00000001", "00000002"),
        (1, {"snapshot": None}, "    snapshot: tap-00000001\n", ""),
        (1, {"risky": True}, "    expect:", "    risky: true\n    expect:"),
        (1, {"expect": Effect(appears=(Target(text="Cart"),))}, "{id: cart}", "Cart"),
        (1, {"expect": Effect()}, "expect:\n      # the badge\n      appears: {id: cart}", "expect: nothing"),
        (0, {"mode": "keep"}, "clear ", "keep "),
        (2, {"optional": True}, "- hide_keyboard\n", "- hide_keyboard:\n    optional: true\n"),
        (1, {}, "", ""),
    ],
)
def test_only_the_keys_that_differ_are_touched(path, index, fields, old, new):
    change(path, index, **fields)
    assert text_of(path) == ORIGINAL.replace(old, new)


def test_a_step_can_become_another_kind(path):
    step = load_scenario(path).steps[1]
    edit.replace_step(step.place, DoubleTap(target=step.target, expect=step.expect, snapshot=step.snapshot))
    assert text_of(path) == ORIGINAL.replace("Tap:    '🍵 Save'", "double_tap: 🍵 Save")


def test_a_nested_step_is_edited_in_place(path):
    edit.replace_step(load_scenario(path).steps[3].steps[1].place, Press(button="menu"))
    assert text_of(path) == ORIGINAL.replace("home", "menu")


@pytest.mark.parametrize(
    ("mark", "encoding", "line_end"),
    [(b"\xef\xbb\xbf", "utf-8", "\r\n"), (b"\xff\xfe", "utf-16-le", "\r\n"), (b"", "utf-16-be", "\r")],
)
def test_encoding_and_line_ends_stay(path, mark, encoding, line_end):
    path.write_bytes(mark + ORIGINAL.replace("\n", line_end).encode(encoding))
    change(path, 1, risky=True, snapshot=None)
    insert_steps(path, None, [BACK])
    wanted = ORIGINAL.replace("    expect:", "    risky: true\n    expect:").replace("    snapshot: tap-00000001\n", "")
    wanted = wanted.replace("# The end", "  - press: back\n# The end")
    assert path.read_bytes() == mark + wanted.replace("\n", line_end).encode(encoding)


def test_an_override_gives_only_what_differs_and_can_be_edited_itself(path):
    step = load_scenario(path).steps[1]
    add_override(step.place, GERMAN, replace(step, target=Target(text="Sichern")))
    added = "    overrides:\n      - device: {language: de}\n        tap: Sichern\n  - hide"
    assert text_of(path) == ORIGINAL.replace("  - hide", added)

    add_override(step.place, GERMAN, replace(step, target=Target(text="Speichern")))
    assert text_of(path) == ORIGINAL.replace("  - hide", added.replace("Sichern", "Speichern"))

    override = load_scenario(path).steps[1].overrides[0].step
    edit.replace_step(override.place, replace(override, snapshot=None))
    assert "tap: Speichern\n        without: [snapshot]\n" in text_of(path)


def test_a_new_override_wins_over_the_one_whose_place_is_given(path):
    step = load_scenario(path).steps[1]
    tablet, dark = DeviceFilter(form="tablet"), DeviceFilter(dark=True)
    add_override(step.place, GERMAN, replace(step, timeout=1))
    add_override(step.place, dark, replace(step, timeout=2))
    add_override(load_scenario(path).steps[1].overrides[0].step.place, tablet, replace(step, timeout=3))
    assert [override.device for override in load_scenario(path).steps[1].overrides] == [tablet, GERMAN, dark]


def test_overrides_go_on_inheriting_from_an_edited_step(path):
    step = load_scenario(path).steps[1]
    add_override(step.place, GERMAN, replace(step, timeout=30))
    before = text_of(path)
    change(path, 1, target=Target(text="Store"))
    assert text_of(path) == before.replace("'🍵 Save'", "Store")
    assert load_scenario(path).steps[1].overrides[0].step.target == Target(text="Store")


def test_an_inserted_step_does_not_part_a_comment_from_its_step(path):
    insert_steps(path, 1, [BACK, HideKeyboard()])
    assert text_of(path) == ORIGINAL.replace("clean\n", "clean\n  - press: back\n  - hide_keyboard\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("steps: []  # none\n", "steps:  # none\n  - press: back\n"),
        ("steps:\nteardown:\n- stop\n", "steps:\n  - press: back\nteardown:\n- stop\n"),
        ("app: a.b", "app: a.b\nsteps:\n  - press: back"),
        ("steps:\n- stop", "steps:\n- stop\n- press: back"),
        (
            "steps:\n    -\n      type: |\n        a\n\n",
            "steps:\n    -\n      type: |\n        a\n    - press: back\n\n",
        ),
        ("steps: [stop]\n", "steps: [stop, {press: back}]\n"),
        ('{"steps": []}', '{"steps": [{press: back}]}'),
        ("steps:\n- &s {tap: A}\n- *s\n", "steps:\n- &s {tap: A}\n- *s\n- press: back\n"),
    ],
)
def test_appending_to_any_layout(path, before, after):
    path.write_bytes(before.encode())
    insert_steps(path, None, [BACK])
    assert text_of(path) == after


def test_deleting_and_truncating_keep_comments_on_their_own_lines(path):
    delete_step(load_scenario(path).steps[2].place)
    assert text_of(path) == ORIGINAL.replace("  - hide_keyboard\n", "")
    truncate_steps(path, 1)
    assert text_of(path) == ORIGINAL[: ORIGINAL.index("  - Tap")] + "# The end.\n"
    truncate_steps(path, 0)
    assert load_scenario(path).steps == ()


@pytest.mark.parametrize(
    ("index", "left"), [(0, "[{tap: B}, stop]"), (1, "[{tap: A}, stop]"), (2, "[{tap: A}, {tap: B}]")]
)
def test_deleting_from_a_list_in_brackets(path, index, left):
    path.write_text("steps: [{tap: A}, {tap: B}, stop]")
    delete_step(load_scenario(path).steps[index].place)
    assert text_of(path) == f"steps: {left}"


def test_an_alias_is_edited_without_its_anchor(path):
    path.write_bytes(b"steps:\n- tap: &save {id: save}\n- tap: *save\n")
    change(path, 1, target=Target(id="store"))
    assert text_of(path) == "steps:\n- tap: &save {id: save}\n- tap: {id: store}\n"


def test_an_edit_that_would_reach_other_steps_is_refused(path):
    shared = "steps:\n- tap: &save\n    id: save\n- tap: *save\n"
    path.write_bytes(shared.encode())
    with pytest.raises(BadFile, match="cannot be made"):
        change(path, 0, target=Target(id="store"))
    assert text_of(path) == shared


def test_an_invalid_step_or_a_stale_place_changes_nothing(path):
    with pytest.raises(BadFile, match="selector is empty"):
        insert_steps(path, 0, [Tap(target=Target())])
    with pytest.raises(BadFile, match="no step starts here"):
        delete_step(Place(path, 5, 5))
    assert text_of(path) == ORIGINAL


def test_a_change_made_meanwhile_in_an_editor_is_not_overwritten(path):
    draft = edit.Draft(path)
    draft.truncate_steps(1)
    assert text_of(path) == ORIGINAL
    path.write_text("steps: [stop]")
    with pytest.raises(BadFile, match="changed by something else"):
        draft.save()
    assert text_of(path) == "steps: [stop]"
