"""The whole job, on virtual phones."""

import base64
import io
import os
import sys
from dataclasses import replace

import numpy as np
from mcp import StdioServerParameters
from PIL import Image

from replay import virtual
from replay.playback.player import Player
from replay.scenario.load import load_scenario
from replay.scenario.privacy.masking import MASK_COLOUR
from replay.scenario.settings import load_settings
from replay.virtual.shop.data import EMAIL, PASSWORD
from tests.agent.client import Agent


def in_picture(agent, phone, name):
    """Where a model that looked at the picture would point."""
    picture = Image.open(io.BytesIO(base64.b64decode(agent.picture.data)))
    return picture, [round(at * picture.width / phone.profile.size[0]) for at in phone.where(name).centre]


def test_a_checkout_recorded_over_stdio_replays_on_another_phone_and_catches_a_dead_button(root, plug_in, connect):
    phone = plug_in()
    (root / "pyproject.toml").write_text("[tool.android-replay]\n")
    words = ["-m", "replay", "mcp", "--device", phone.address, "--app", virtual.PACKAGE, "--project", str(root)]
    with Agent().connected(StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))) as agent:
        agent.do("start", name="checkout")
        assert agent.picture is None
        agent.tap("Continue as guest")
        for product in ("Desk Lamp", "Wool Blanket"):
            agent.do("act", action="tap", target=f"{{text: Add, row: {product}}}")
        agent.tap("#open_cart")
        agent.do("act", action="set", target=agent.reference("#gift_wrap"), value="on")
        agent.do("assert", check="text", target=agent.reference("#total"))
        agent.tap('"Checkout"')
        agent.do("act", action="tap", point=in_picture(agent, phone, "pin:Harbour")[1])
        agent.tap('"Continue"')
        agent.do("act", action="type", target=agent.reference("#name"), value="Test Buyer")
        agent.do("act", action="type", target=agent.reference("#email"), value="buyer@example.com")
        agent.do("act", action="hide_keyboard")
        agent.do("act", action="set", target=agent.reference("#terms"), value="on")
        assert agent.questions == []
        agent.tap("Place order")
        agent.tap('"Confirm"')
        assert "text: Thank you!" in agent.do("assert", check="visible", target=agent.reference("Thank you!"))
        assert "Saved 17 steps in scenarios/checkout.yaml" in agent.do("save")
    assert len(agent.questions) == 2 and '"Place order"' in agent.questions[0] and "Test Buyer" in agent.questions[0]
    assert not phone.server_running, "the end of the input ends the server, which tidies the phone"

    scenario, settings = load_scenario(root / "scenarios" / "checkout.yaml"), load_settings(root)
    device, small = connect("small")
    assert Player(device, settings).play(scenario).failure is None
    assert (small.page, small.strays) == (phone.page, [])
    result = Player(connect("small+dead-button")[0], replace(settings, timeout=4)).play(scenario)
    assert (result.failure.kind, result.steps[-1].title) == ("Unverified", "tap {id: pickup_continue, text: Continue}")


def test_a_covered_control_is_refused_with_what_to_try_next(serve, connect):
    device, phone = connect("phone+overlay")
    agent = serve(device, app=virtual.PACKAGE, timeout=2)
    phone.launch()
    for name in ("guest", "add:Desk Lamp", "open-cart", "gift-wrap"):
        phone.finger.tap_on(name)
        phone.wait_idle()
    agent.do("look")
    phone.actions.clear()
    told = agent.refused("act", action="tap", target=agent.reference('"Checkout"'))
    assert "(conflict)" in told and "Close what covers it" in told
    assert "give its reference" in agent.refused("act", action="tap", point=centre_of(agent, phone, "checkout"))
    assert phone.actions == []


def centre_of(agent, phone, name):
    agent.do("look", picture=True)
    return in_picture(agent, phone, name)[1]


def test_a_person_takes_over_and_the_agent_goes_on_with_no_secret_or_masked_text(serve, connect):
    os.environ["SHOP_PASSWORD"] = PASSWORD
    device, phone = connect("phone")
    agent = serve(device, app=virtual.PACKAGE, secrets=["SHOP_PASSWORD"], mask="login_email", timeout=10)
    agent.do("start", name="sign-in")
    typed = agent.do("act", action="type", target=agent.reference("#password"), secret="SHOP_PASSWORD")
    assert "${env:SHOP_PASSWORD}" in typed and phone.shop.fields["password"] == PASSWORD

    phone.finger.tap_on("login-email")
    phone.wait_idle()
    phone.finger.type(EMAIL)
    assert "A person has used the device" in agent.do("look", picture=True)
    picture, (x, y) = in_picture(agent, phone, "login-email")
    assert np.allclose(np.asarray(picture)[y, x - 150 : x + 150], MASK_COLOUR, atol=8)
    assert "review: a person used the device" in agent.do("act", action="hide_keyboard")

    agent.do("hand_over")
    old = agent.reference("#sign_in")
    phone.finger.tap_on("sign-in")
    phone.wait_idle()
    assert "tap: {id: sign_in, text: Sign in}" in agent.do("look")
    assert "older screen" in agent.refused("act", action="tap", target=old)
    agent.tap('"Add"')
    agent.do("save")
    assert not [text for text in agent.heard if PASSWORD in text or EMAIL in text]
