from benchmarks.outline import line_for, targets
from replay.agent.views import View
from replay.screen import Screen


def test_the_outline_of_a_real_screen_is_short_and_holds_its_labelled_targets(shared):
    shares = []
    for name, labelled in targets(shared / "screens").items():
        tree = shared / "screens" / "captures" / f"{name}.xml"
        view = View(screen := Screen.load(tree), screen, 1)
        shares.append(len(view.outline.encode()) / tree.stat().st_size)
        assert [target for target in labelled if line_for(target, view) is None] == [], name
    assert sorted(shares)[len(shares) // 2] <= 0.1
