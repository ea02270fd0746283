import threading
from pathlib import Path

import pytest
from PIL import Image

from replay.cli.main import main
from replay.scenario.settings import load_settings
from replay.scenario.snapshots.store import SnapshotStore

POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"
SNAPSHOTS = Path("snapshots/checkout")


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """`status, text = check({"a.yaml": ...}, "--prune")`, with the files written under scenarios/."""
    monkeypatch.chdir(tmp_path)

    def check(files, *arguments):
        for name, text in files.items():
            Path("scenarios", name).parent.mkdir(parents=True, exist_ok=True)
            Path("scenarios", name).write_text(text)
        return main(["check", *arguments]), "".join(capsys.readouterr())

    return check


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_only_what_no_step_names_is_pruned(check, checkout):
    before, first = names(SNAPSHOTS), checkout.read_text().partition("    snapshot: ")[2].split()[0]
    (SNAPSHOTS / "notes.txt").write_text("mine")
    (SNAPSHOTS / f".{'0' * 32}.part").write_text("left by a killed command")
    assert check({checkout.name: f"steps: [tap: OK]\n# {first}"}, "--prune")[0] == 0
    store = SnapshotStore(SNAPSHOTS)
    assert names(SNAPSHOTS) == sorted(["notes.txt", *(path.name for path in store.files(first))]) != before


@pytest.mark.parametrize("target", ["snapshots/shared", "elsewhere"])
def test_snapshots_behind_a_link_are_in_use(check, checkout, target):
    before = names(SNAPSHOTS)
    SNAPSHOTS.symlink_to(SNAPSHOTS.rename(target).absolute())
    assert check({}, "--prune")[0] == 0
    assert names(SNAPSHOTS) == before


@pytest.mark.parametrize("other", ["checkout.yml", "renamed.yaml", "checkout.draft"])
def test_snapshots_that_another_file_needs_are_in_use(check, checkout, other):
    before = names(SNAPSHOTS)
    checkout.rename(checkout.with_name(other))
    assert check({checkout.name: "steps: [tap: OK]"}, "--prune", str(checkout))[0] == 0
    assert names(SNAPSHOTS) == before


def test_pruning_waits_for_a_step_that_is_being_saved(check, checkout):
    text, before = checkout.read_text(), names(SNAPSHOTS)
    checkout.write_text("steps: [tap: OK]")
    pruning = threading.Thread(target=main, args=(["check", "--prune"],))
    with SnapshotStore.of(load_settings(checkout), checkout).locked():
        pruning.start()
        pruning.join(1)
        checkout.write_text(text)
    pruning.join()
    assert names(SNAPSHOTS) == before


def test_linked_folders_are_checked_once_and_a_broken_link_is_named(check, tmp_path):
    (tmp_path / "team").mkdir()
    (tmp_path / "team/theirs.yaml").write_text("steps: [tap: OK]")
    check({"real/ours.yaml": "steps: [tap: OK]"})
    for name, target in {"team": "../team", "alias": "real", "here": ".", "up": ".."}.items():
        Path("scenarios", name).symlink_to(target)
    assert check({}) == (0, "2 files, 2 steps: no errors\n")
    for name in ("loop", "loop.yaml"):
        (link := Path("scenarios", name)).symlink_to(name)
        for arguments in ([], [str(link)]):
            status, text = check({}, *arguments)
            assert status == 2 and f"{link}: is a link that leads nowhere" in text
        link.unlink()


@pytest.mark.parametrize(
    ("step", "warning"),
    [
        ("assert_not_visible: Order #123", 'only "Order"; write "Order #123"'),
        ("type: &amp co", "`&amp` is read as an anchor"),
        ('tap: {regex: "\\bOK"}', "\\b is a control character"),
        ("tap: Order # the last one", None),
        ('tap: "Order #123" #1', None),
        ('tap: {regex: "\\\\bOK"}', None),
        ("tap: &ok OK\n  - tap: *ok", None),
    ],
)
def test_yaml_that_says_something_else_is_pointed_out(check, step, warning):
    status, text = check({"a.yaml": f"steps:\n  - {step}\n"})
    assert status == 0
    assert warning in text and "a.yaml:2:" in text if warning else "note" not in text


def test_a_column_or_argument_that_nothing_uses_is_pointed_out(check):
    files = {
        "flows/inner.yaml": "variables: {product: Lamp}\nsteps: [tap: '${product}']",
        "flows/outer.yaml": "steps: [run: inner.yaml]",
        "a.yaml": "data: [{Product: Mug}]\nsteps: [run: flows/outer.yaml]",
        "b.yaml": "steps: [{run: flows/outer.yaml, arguments: {product: Mug}}]",
    }
    assert "nothing uses" not in check(files)[1]
    text = check({name: files[name].replace("roduct", "rodcut") for name in ("a.yaml", "b.yaml")})[1]
    assert 'nothing uses the column "Prodcut"; did you mean "product"?' in text
    assert 'nothing uses the argument "prodcut"; did you mean "product"?' in text


@pytest.mark.parametrize(
    ("step", "file"),
    [
        ("tap: {id: a, below: {image: a.png}}", "scenarios/a.png"),
        ("install: a.apk", "scenarios/a.apk"),
        ("assert_screenshot: home", "snapshots/a/baselines/home/phone.png"),
    ],
)
def test_a_file_that_git_lfs_has_not_fetched_is_named(check, step, file):
    Path(file).parent.mkdir(parents=True)
    Path(file).write_text(POINTER)
    status, text = check({"a.yaml": f"steps:\n  - {step}"})
    assert status == 2 and "is a Git LFS pointer" in text


@pytest.mark.parametrize(("size", "limit"), [((8000, 10), "4,096"), ((20_000, 10_000), "50,000,000")])
def test_a_picture_past_a_limit_is_told_the_limit(check, tmp_path, size, limit):
    Image.new("1", size).save(tmp_path / "a.png")
    status, text = check({"a.yaml": "steps: [tap: {image: ../a.png}]"})
    assert status == 2 and f"limit of {limit} pixels" in text


def test_a_second_check_opens_no_snapshot_and_still_finds_each_change(check, checkout, monkeypatch, tmp_path):
    monkeypatch.setenv("REPLAY_STATE_DIR", str(tmp_path / "state"))
    text = "steps:" + checkout.read_text().partition("steps:")[2].partition("snapshot: tap-")[0]
    text = checkout.read_text()[: checkout.read_text().index(text) + len(text) + len("snapshot: tap-01234567\n")]
    checkout.write_text(text)
    first = check({})
    with monkeypatch.context() as patch:
        patch.delattr(SnapshotStore, "verify")
        assert check({}) == first
    assert first[0] == 0 and "confirmed" in first[1]

    files = SnapshotStore(SNAPSHOTS).files(text.split()[-1])
    for file in files:
        content = file.read_bytes()
        file.write_bytes(b"{" + content[1:][::-1])
        assert check({})[0] == 2, file
        file.write_bytes(content)
    checkout.write_text(text.replace("tap: ", "tap: {text: Elsewhere} # "))
    assert "was edited" in check({})[1] == check({})[1]
    checkout.write_text(text)
    (tmp_path / "state" / "checked.json").write_text('{"cut": [[1')
    assert check({}) == first


def test_a_target_is_looked_for_again_only_once_it_is_edited_or_masked(check, checkout, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(SnapshotStore, "load")
        assert "13 recorded targets confirmed" in check({})[1]
    text = checkout.read_text()
    checkout.write_text(text.replace("{text: Add, row: Desk Lamp}", "{text: Add}"))
    assert "Add was edited" in check({})[1]
    checkout.write_text(text)
    Path("pyproject.toml").write_text('[tool.android-replay.privacy]\nmask_text = ["Desk Lamp"]\n')
    assert main(["redact"]) == 0
    assert "13 recorded targets confirmed" not in check({})[1]


@pytest.mark.parametrize("rows", ["rows.csv", "[{a: 1}, {a: 2}, {a: 3}]"])
def test_a_table_past_the_limit_of_rows_is_refused(check, monkeypatch, rows):
    files = {"a.yaml": f"data: {rows}\nsteps: [tap: '${{a}}']", "rows.csv": "a\n1\n\n2\n3\n"}
    monkeypatch.setattr("replay.base.limits.TABLE_ROWS", 3)
    assert check(files)[0] == 0
    monkeypatch.setattr("replay.base.limits.TABLE_ROWS", 2)
    status, text = check(files)
    assert status == 2 and "more than the limit of" in text
