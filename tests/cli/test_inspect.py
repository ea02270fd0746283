import json

import pytest

from replay import virtual
from replay.base import limits
from replay.cli.main import main
from replay.evidence.selectors import naming


@pytest.fixture
def inspect(capsys):
    def inspect(*arguments):
        status = main(["inspect", *map(str, arguments), "--json"])
        return status, json.loads(capsys.readouterr().out)

    return inspect


@pytest.fixture
def catalog(tmp_path):
    with virtual.start("small") as phone:
        phone.launch(guest="true")
        tree, picture = phone.capture()
    (tmp_path / "catalog.xml").write_text(tree, encoding="utf-8")
    picture.save(tmp_path / "catalog.png")
    return tmp_path / "catalog.xml"


def test_a_live_screen_is_listed_with_its_conflict_and_can_be_kept(plug_in, inspect, tmp_path):
    phone = plug_in("phone+invisible-text")
    phone.launch()
    status, listing = inspect("--device", phone.address, "--save", tmp_path)
    assert (status, phone.actions) == (0, [])
    assert [one["selector"] for one in listing["controls"] if one["conflict"]] == ["{id: guest}"]
    status, again = inspect(listing["saved"], "--select", "Continue as guest")
    assert (status, again["refusal"]) == (1, "conflict") and "select it with" not in again["message"]


def test_a_tie_offers_selectors_that_each_single_out_one(inspect, catalog):
    status, tie = inspect(catalog, "--select", "Add")
    offered = [line.partition("select it with ")[2] for line in tie["message"].splitlines() if "select it" in line]
    assert (status, tie["refusal"]) == (1, "ambiguous") and len(offered) > 2
    points = [tuple(inspect(catalog, "--select", selector)[1]["point"]) for selector in offered]
    assert len(set(points)) == len(offered)
    assert inspect(catalog, "--at", "{},{}".format(*points[0]))[1]["selector"] == offered[0]


def test_a_recorded_step_is_located_again_with_no_phone(inspect, catalog, checkout):
    line = checkout.read_text().splitlines().index("  - tap: {text: Add, row: Desk Lamp}") + 1
    status, found = inspect(catalog, "--step", f"{checkout}:{line}")
    assert (status, found["drift"]) == (0, False)
    assert "the same row" in found["explanation"]
    assert main(["inspect", str(catalog), "--step", f"{checkout}:1"]) == 2


def test_the_listing_a_match_and_a_refusal_are_printed_for_people(catalog, capsys):
    assert main(["inspect", str(catalog)]) == 0
    listing = capsys.readouterr().out
    assert "tree and pixels" in listing and "{id: search}" in listing
    assert main(["inspect", str(catalog), "--select", "{id: search}"]) == 0
    assert "touched at" in capsys.readouterr().out
    assert main(["inspect", str(catalog), "--select", "{point: [0.5, 2]}"]) == 2
    assert main(["inspect", str(catalog), "--select", "Nowhere"]) == 1
    assert capsys.readouterr().out.startswith("not found: ")


def write_buttons(path, *windows):
    """Each window is its package, its bounds, and the text and bounds of each of its buttons."""
    button = '<node class="android.widget.Button" clickable="true" package="{}" text="{}" bounds="{}"/>'
    roots = (
        f'<node package="{package}" bounds="{bounds}">{"".join(button.format(package, *one) for one in buttons)}</node>'
        for package, bounds, buttons in windows
    )
    path.write_text(f"<hierarchy>{''.join(roots)}</hierarchy>")
    return path


def test_no_offered_selector_leans_on_androids_own_buttons(inspect, tmp_path):
    app = "a.b", "[0,0][720,1500]", [("Pay", "[0,1300][300,1400]"), ("Pay", "[400,1300][700,1400]")]
    bar = "com.android.systemui", "[0,1500][720,1600]", [("Back", "[0,1500][200,1600]")]
    message = inspect(write_buttons(tmp_path / "twins.xml", app, bar), "--select", "Pay")[1]["message"]
    assert message.count("select it with {text: Pay, index: ") == 2


def test_a_pile_of_controls_is_searched_once_for_all_its_namesakes(tmp_path, monkeypatch, capsys):
    searches, find = [], naming.find_choices
    monkeypatch.setattr(naming, "find_choices", lambda target, screen: searches.append(target) or find(target, screen))
    monkeypatch.setattr(limits, "INSPECTED_CONTROLS", 5)
    pile = [("Item", f"[{at},{at}][{at + 400},{at + 900}]") for at in range(200)]
    assert main(["inspect", str(write_buttons(tmp_path / "pile.xml", ("a.b", "[0,0][720,1600]", pile)))]) == 0
    printed = capsys.readouterr().out
    assert len(searches) < 10 and "{text: Item, index: 199}" in printed and "in the first 5 controls" in printed
