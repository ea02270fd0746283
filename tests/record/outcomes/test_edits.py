from replay import describe_effect, verify
from replay.evidence.effects.describe import effect_for
from replay.evidence.effects.effect import Act, Transition
from replay.evidence.effects.verify import findings_of
from replay.record.outcomes.edits import differences, edited
from tests.evidence.drawing import button_of_row, rows

TEAS = ["Green tea", "Black tea", "Oolong", "Rooibos"]


def test_a_text_in_another_row_is_one_doubtful_edit_that_mends_the_step():
    before, recorded, moved = (
        rows(TEAS, notes=dict.fromkeys(names, "1 in cart")) for names in ([], ["Oolong"], ["Rooibos"])
    )
    effect = describe_effect(before, recorded, step=Act("tap", button_of_row(2)))
    live = Transition(before, moved, button_of_row(2))
    (difference,) = differences(findings_of(effect, live), effect.outcome, effect.outcome, live)
    assert (difference.now.new, difference.doubt) == ("{text: 1 in cart, row: Rooibos}", "a text is in another row")
    mended = effect_for(Transition(before, recorded, button_of_row(2), edited(effect.outcome, [difference.now])))
    assert not verify(mended, before, moved, point=live.point).unchecked
