"""What needs arithmetic or a decision is written in Python, with the same steps."""

from decimal import Decimal

import pytest

from replay import Android, Regex, Target

pytestmark = pytest.mark.replay_app("com.example.shop")


def dollars(text: str) -> Decimal:
    return Decimal(text.removeprefix("$"))


def test_the_total_is_the_sum_of_the_prices(android: Android) -> None:
    android.play("flows/sign_in.yaml")
    total = Decimal()
    for product in ("Stone Mug", "Canvas Tote"):
        total += dollars(android.read(Target(id="price", row=product)))
        android.play("flows/add_to_cart.yaml", product=product)

    android.tap(Target(id="open_cart"), expect={"appears": Target(id="checkout")})

    assert dollars(android.read(Target(id="total"))) == total


def test_a_copied_link_names_its_product(android: Android) -> None:
    android.launch("clear")
    android.open_link("shop://product/teapot", expect={"appears": "Teapot"})

    android.long_press(Target(id="picture"), expect={"toast": Regex("Link copied|Tautan disalin")})

    assert android.uiautomator.clipboard == "shop://product/teapot"
