"""A field with no id and no hint, as in Compose, where the password field was."""

import pytest

from replay.record.privacy.secrets import SecretRegistry
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.settings import Privacy
from replay.scenario.steps import OpenLink
from tests.evidence.drawing import node, screen, text

SIGN_IN = ("Welcome", "Your account", "Stay signed in", "Sign in", "Help", "Imprint")


def page(labels, **facts):
    field = node("EditText", (40, 20, 680, 100), focused=True, **facts)
    lines = (text(label, (40, 100 * place, 680, 100 * place + 60)) for place, label in enumerate(labels, 2))
    return field, screen(field, *lines)


@pytest.mark.parametrize(
    ("labels", "is_secret"),
    [(SIGN_IN, True), (SIGN_IN[:1], True), (("Payment", "Total", "Place order", "Help"), False)],
    ids=["revealed", "revealed above a keyboard", "another page"],
)
def test_it_is_the_password_in_the_clear_only_on_the_same_page(labels, is_secret):
    registry = SecretRegistry(Privacy())
    registry.look_at(page(SIGN_IN, password=True)[1])
    assert registry.is_secret(*page(labels, text="Ada Test")) == is_secret


@pytest.mark.parametrize(
    ("url", "written"),
    [
        ("app://in?a=${first}&b=Tok/31zzYq&c=${$}{x}", "app://in?a=${first}&b=${env:SECRET}&c=${$}{x}"),
        ("app://in?b=Tok%2F31zzYq", "${env:SECRET}"),
        ("app://in?b=other", "app://in?b=other"),
    ],
    ids=["beside variables", "spelt another way", "none"],
)
def test_a_secret_in_a_script_s_step_becomes_a_variable(url, written):
    registry = SecretRegistry(Privacy(), RunSecrets(["Tok/31zzYq"]))
    assert registry.referring(OpenLink(url=url)).url == written
