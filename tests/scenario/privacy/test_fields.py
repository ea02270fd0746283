import pytest

from replay.evidence.selectors.target import Target
from replay.scenario.privacy.fields import is_secret_field, secret_fields, variable_name
from replay.scenario.settings import Privacy
from replay.screen import Screen
from tests.results.samples import element, screen_of


def field(**attributes):
    return element("EditText", (10, 100, 390, 150), **attributes)


def judge(*elements, privacy=Privacy()):  # noqa: B008
    screen = screen_of(*elements)
    node = [node for node in screen.nodes if node.role == "field"][-1]
    return variable_name(node) if is_secret_field(node, screen, privacy) else None


@pytest.mark.parametrize(
    ("attributes", "variable"),
    [
        ({"password": "true"}, "PASSWORD"),
        ({"id": "etNewPassword", "text": "shown in clear"}, "PASSWORD"),
        ({"hint": "Passwort"}, "PASSWORD"),
        ({"text": "•••••x"}, "PASSWORD"),
        ({"id": "card_number"}, "CARD_NUMBER"),
        ({"text": "Card number"}, "CARD_NUMBER"),
        ({"text": "4111 1111 1111 1111"}, "CARD_NUMBER"),
        ({"hint": "CVC", "password": "true"}, "CVV"),
        ({"id": "otp3"}, "ONE_TIME_CODE"),
        ({"desc": "Enter the 6-digit code"}, "ONE_TIME_CODE"),
        ({"hint": "请输入验证码"}, "ONE_TIME_CODE"),
        ({"hint": "PIN"}, "PIN"),
        ({"text": "4111 1111 1111 1112"}, None),
        ({"id": "shipping_address"}, None),
        ({"id": "passenger_name"}, None),
        ({"hint": "Name on card"}, None),
        ({"hint": "Promo code"}, None),
        ({"id": "note", "text": "change the password on Friday"}, None),
    ],
)
def test_by_what_the_field_says_of_itself(attributes, variable):
    assert judge(field(**attributes)) == variable


def test_by_the_label_before_within_or_around_it():
    label = element("TextView", (10, 70, 200, 100), text="Card number")
    assert judge(label, field()) == "CARD_NUMBER"
    assert judge(element("EditText", (10, 100, 390, 150), label)) == "CARD_NUMBER"
    assert judge(element("LinearLayout", (10, 90, 390, 160), field(), id="cvv_layout")) == "CVV"


def test_a_heading_does_not_name_a_field_that_has_a_hint():
    assert judge(element("TextView", (10, 70, 200, 100), text="Reset password"), field(hint="Email")) is None


def test_a_declared_field_never_reads_a_variable_of_the_shell():
    assert judge(field(id="user"), privacy=Privacy(secret_fields=(Target(id="user"),))) == "SECRET_USER"


def test_no_field_of_the_real_captures_is_taken_for_a_secret(shared):
    trees = [tree for tree in (shared / "screens" / "captures").glob("*.xml") if b"EditText" in tree.read_bytes()]
    assert len(trees) > 20
    assert [tree.name for tree in trees if secret_fields(Screen.load(tree), Privacy())] == []
