"""The manual's examples parse, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from replay.scenario.load import parse_scenario
from replay.scenario.settings import load_settings

REPOSITORY = Path(__file__).parents[1]
PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


def blocks(language):
    found = (re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL) for page in PAGES)
    return [block for page in found for block in page if "\njobs:" not in block]


def test_the_scenarios_and_settings_are_valid(tmp_path):
    assert all(parse_scenario(block, REPOSITORY / "scenarios/catalog/example.yaml").steps for block in blocks("yaml"))
    defaults = load_settings(tmp_path)
    for block in blocks("toml"):
        (tmp_path / "pyproject.toml").write_text(block, encoding="utf-8")
        assert load_settings(tmp_path) != defaults


def test_the_guide_for_developers_names_files_that_exist():
    files = [path.as_posix() for top in ("replay", "tests", "benchmarks") for path in (REPOSITORY / top).rglob("*")]
    files += ["/replay", "/benchmarks"]
    named = re.findall(r"`([a-z_][a-z_/]*(?:\.py|/))`", (REPOSITORY / "docs/development.md").read_text("utf-8"))
    assert [name for name in named if not any(one.endswith(f"/{name}".rstrip("/")) for one in files)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / path if path else page
        assert linked.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-").lower() for heading in headings]
