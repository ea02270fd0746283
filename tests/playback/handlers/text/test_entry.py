"""Typing as a user does it, on virtual phones."""

import pytest

from replay.base.traits import Configuration

CODES = "- launch:\n- open_link: shop://codes\n"


@pytest.mark.parametrize("profile", ["samsung", "xiaomi"])
def test_enter_is_the_keyboards_own_key(on, profile):
    play, phone = on(profile)
    result, _ = play("- launch:\n- {type: secret, into: {id: password}, enter: true}")
    assert (result.failure, phone.actions[-1].target, phone.keyboard_shown) == (None, "key:action", False)


def test_boxes_hidden_fields_and_flutter_fields_take_their_text(on):
    play, phone = on()
    steps = [("1234", "code_1"), ("9876", "pin"), ("SPRING", "voucher"), ("4321", "pin")]
    result, _ = play(CODES + "".join(f"- {{type: '{text}', into: {{id: {name}}}}}\n" for text, name in steps))
    boxes = {f"code-{digit}": digit for digit in "1234"}
    assert (result.failure, phone.shop.fields, phone.strays) == (None, boxes | {"pin": "4321", "voucher": "SPRING"}, [])


def test_a_code_that_does_not_fit_or_does_not_arrive_fails(on):
    play, phone = on()
    assert "has 4 boxes, and the text has 3" in play(CODES + "- {type: '123', into: {id: code}}")[0].failure.reason
    edit = phone.shop.edit
    phone.shop.edit = lambda key, text: edit(key, text.replace("3", "8"))
    result, _ = play("- {type: '1234', into: {id: code}, timeout: 1}")
    assert "do not show what was typed" in result.failure.reason


def test_an_app_that_stays_upright_fails_under_a_landscape_configuration(device, play):
    result = play("- launch:", configuration=Configuration(rotation=1))
    assert "does not turn as the configuration asks" in result.failure.reason


def test_a_keyboard_that_was_put_away_is_brought_back_for_its_action_key(on):
    play, phone = on()
    steps = "- launch:\n- tap: {id: password}\n- hide_keyboard\n- {type: secret, into: {id: password}, enter: true}"
    result, _ = play(steps)
    assert (result.failure, phone.actions[-1].target, phone.strays) == (None, "key:action", [])
