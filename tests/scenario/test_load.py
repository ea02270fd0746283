"""Scenarios, tables and settings as people really save them."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.base import limits
from replay.base.errors import BadFile, UsageError
from replay.scenario.check.preflight import preflight
from replay.scenario.load import load_scenario, parse_scenario
from replay.scenario.paths import scenario_path
from replay.scenario.settings import load_settings
from replay.scenario.tables import read_table
from replay.scenario.variables import bind_variables
from replay.scenario.write import dump_step

CLEAN = """\
app: com.example.shop
steps:
  - launch: clear
  - tap: {text: 買い物かご, row: Чай}
  - type: Zoë
    into: {id: name}
"""
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "no final line end": lambda text: text.rstrip().encode(),
}


def parse(text):
    return parse_scenario(text, Path("flow.yaml"))


def steps_of(scenario):
    return [dump_step(step) for step in scenario.steps]


@pytest.mark.parametrize("way", SAVED)
def test_how_a_file_was_saved_makes_no_difference(tmp_path, way):
    folder = tmp_path / "my tests (ñ) [1]"
    folder.mkdir()
    files = {
        "flow.yaml": CLEAN,
        "rows.csv": "name;code\nZoë;007\n",
        "pyproject.toml": "[tool.android-replay]\nTimeout = 3\n",
    }
    for name, text in files.items():
        (folder / name).write_bytes(SAVED[way](text))
    assert steps_of(load_scenario(folder / "flow.yaml")) == steps_of(parse(CLEAN))
    assert read_table(folder / "rows.csv") == ({"name": "Zoë", "code": "007"},)
    assert load_settings(folder).timeout == 3


def test_keys_may_have_any_letter_case():
    shouted = CLEAN.replace("steps", "Steps").replace("tap: {text", "TAP: {Text")
    assert steps_of(parse(shouted)) == steps_of(parse(CLEAN))


@pytest.mark.parametrize("typed", ["NO", "on", "007", "1.10", "12:30", "null", "~", "0x1F", "1e3", "2024-01-02"])
def test_unquoted_text_stays_as_it_was_typed(typed):
    tap, entry = parse(f"steps:\n  - tap: {typed}\n  - type: {typed}\n").steps
    assert (tap.target.text, entry.text) == (typed, typed)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("steps:\n\t- tap: OK\n", "2:1", "tab"),
        ("steps:\n  - tap: OK\n    timeout: 1\n    timeout: 2\n", "4:5", "twice"),
        ("format:\u00a01\nsteps: [tap: OK]\n", "1:1", "no-break space"),
        ("steps:\n  - tap: {txet: OK}\n", "2:11", "`text`"),
        ("steps:\n  - tap: OK\n    timeout: soon\n", "3:14", "number"),
        ("format: 2\nsteps:\n  - hover: OK\n", "1:9", "newer"),
        ("steps: !!python/object/apply:os.getcwd []\n", "1:8", "tags are not read"),
        ("steps: " + "[" * 100 + "]" * 100, "1:", "nested deeper"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)), "", "aliases"),
        ("steps:\n  - tap: OK\n    snapshot: ../../outside\n", "3:15", "snapshot"),
    ],
)
def test_a_fault_is_named_with_its_place(text, place, cause):
    with pytest.raises(BadFile) as error:
        parse(text)
    assert str(error.value).startswith(f"flow.yaml:{place}") and cause in str(error.value)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"flow.yaml": "steps: [run: other.yaml]", "other.yaml": "steps: [run: flow.yaml]"}, "run each other"),
        ({"flow.yaml": "steps:\n  - type: ${env:REPLAY_TEST_UNSET}"}, "REPLAY_TEST_UNSET"),
        ({"flow.yaml": "steps:\n  - tap: OK\n    snapshot: tap-00000000"}, "snapshot is missing"),
        ({"flow.yaml": "data: rows.csv\nsteps: [tap: OK]", "rows.csv": "```csv\na,b\n1,2\n```"}, "code fence"),
        ({"flow.yaml": "#" * (limits.SCENARIO_BYTES + 1)}, "larger than the limit"),
        ({"flow.yaml": "steps: [tap: OK]", "pyproject.toml": "[tool.android-replay]\ntimout = 3"}, "`timeout`"),
    ],
)
def test_what_would_go_wrong_is_told_before_the_first_step(tmp_path, files, cause):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(BadFile, match=cause):
        preflight(load_scenario(tmp_path / "flow.yaml"), load_settings(tmp_path))


@pytest.mark.parametrize("name", ["../out", "a/../../out", "/etc/out", "C:\\out", "con", "a\0b", ""])
def test_a_name_cannot_reach_outside_its_folder(tmp_path, name):
    with pytest.raises(UsageError, match="cannot name a scenario"):
        scenario_path(load_settings(tmp_path), name)


@given(
    st.text(max_size=12) | st.sampled_from(list("[]{}:,&*-\n\"'#|>?%")), st.integers(0, len(CLEAN)), st.integers(0, 9)
)
def test_a_damaged_scenario_is_refused_or_survives_being_written_again(noise, at, lost):
    written = []
    with suppress(BadFile):
        scenario = parse(CLEAN[:at] + noise + CLEAN[at + lost :])
        written = steps_of(scenario)
    if written:
        assert steps_of(parse("steps:\n" + "".join(written))) == written


@given(st.binary(max_size=80))
def test_arbitrary_bytes_are_a_table_or_are_refused(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "noise.csv"
    path.write_bytes(b"a,b\n" + content)
    with suppress(BadFile):
        assert all(row for row in read_table(path))


def test_wide_text_needs_no_latin_start_and_a_code_page_is_never_guessed(tmp_path):
    table = tmp_path / "rows.csv"
    table.write_bytes("商品\n緑茶\n".encode("utf-16-le"))
    assert read_table(table) == ({"商品": "緑茶"},)
    table.write_bytes("q\nCafés\n".encode("cp1252"))
    with pytest.raises(BadFile, match=r"rows.csv:2:4: is not UTF-8"):
        read_table(table)


def test_a_point_is_two_fractions():
    assert parse("steps:\n  - tap: {point: [0.5, 1]}").steps[0].target.point == (0.5, 1)
    with pytest.raises(BadFile, match="takes two fractions"):
        parse("steps:\n  - tap: {point: 0.5}")


@pytest.mark.parametrize(
    ("name", "text", "cells"),
    [
        ("a.csv", "q,n\n  lamp, 1\n", ["  lamp"]),
        ("a.csv", 'q, n\nlamp, "1, 2"\n', ["lamp"]),
        ("a.csv", 'q\nlamp\n""\n\nmug\n', ["lamp", "", "mug"]),
        ("a.csv", "q,n\nlamp,1\n,\n", ["lamp"]),
        ("a.csv", "q\n${x}\n${oops\n${env:WORD}\n${$}{env:WORD}\n", ["${x}", "${oops", "sesame", "${env:WORD}"]),
        ("a.tsv", 'q\tn\n"Best" lamp\t1\n"two\nlines"\t2\n12" rule\t3\n', ['"Best" lamp', "two\nlines", '12" rule']),
        ("a.tsv", 'q\n"Best" lamp\n', ['"Best" lamp']),
    ],
)
def test_cells_are_taken_as_they_stand(tmp_path, monkeypatch, name, text, cells):
    monkeypatch.setenv("WORD", "sesame")
    (tmp_path / name).write_text(text)
    scenario = parse_scenario(f"data: {name}\nsteps: [tap: OK]", tmp_path / "flow.yaml")
    assert [bind_variables(scenario, row)["q"] for row in scenario.data] == cells


@pytest.mark.parametrize("table", ["tool.replay", "android-replay", "tool.android-reply", "tools.android-replay"])
def test_a_misnamed_table_is_not_ignored(tmp_path, table):
    (tmp_path / "pyproject.toml").write_text(f"[{table}.privacy]\nmask_text = ['a']\n")
    with pytest.raises(BadFile, match=r"name it \[tool.android-replay\]"):
        load_settings(tmp_path)
    (tmp_path / "pyproject.toml").write_text(f"[{table}]\ncassettes = 'of another tool'\n")
    assert load_settings(tmp_path).root == tmp_path


def test_a_missing_space_and_deep_nesting_are_named(tmp_path):
    with pytest.raises(BadFile, match="space after the colon: `text: Add`"):
        parse("steps:\n  - tap: {text:Add}")
    (tmp_path / "pyproject.toml").write_text("a = " + "[" * 5000 + "]" * 5000)
    with pytest.raises(BadFile, match="limit of 50"):
        load_settings(tmp_path)
