import pytest

from replay.scenario.privacy.personal import PersonalText, personal_texts
from tests.results.samples import button, screen_of


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("email address", "someone@mail.shop"),
        ("phone number", "+44 20 7946 0958"),
        ("phone number", "(555) 010-4477"),
        ("card number", "4111 1111 1111 1111"),
        ("bank account", "GB82 WEST 1234 5698 7654 32"),
        ("street address", "12 Mill Lane"),
        ("position", "51.50072, -0.12463"),
    ],
)
def test_personal_text_is_listed_once(kind, text):
    screen = screen_of(button(f"Yours: {text}", 100), button(text, 200))
    assert personal_texts(screen) == [PersonalText(kind, text)]


@pytest.mark.parametrize("text", ["$1,299.00", "2024-05-17 10:30", "Version 10.2.1", "tester@example.com", "3 items"])
def test_everyday_text_is_not(text):
    assert personal_texts(screen_of(button(text, 100))) == []
