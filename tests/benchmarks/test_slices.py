"""A short seeded slice of each long run in benchmarks/."""

import pytest

from benchmarks import advice, random_sessions, soak
from replay.virtual.shop.data import PASSWORD
from tests.browser import (
    browser,  # noqa: F401
    page,  # noqa: F401
)

pytestmark = pytest.mark.benchmark


@pytest.mark.parametrize("seed", range(6))
def test_seeded_faults_bring_no_false_pass_wrong_touch_doubled_action_or_hang(seed):
    outcome = soak.soak(soak.plan_for(seed, faulty=True))
    assert outcome.offences == [], outcome


@pytest.mark.parametrize("seed", [2, 11])
def test_a_random_session_is_right_or_marked(seed, tmp_path, monkeypatch):
    monkeypatch.setenv("PASSWORD", PASSWORD)
    outcome = random_sessions.run_session(seed, tmp_path)
    assert outcome.steps > 0 and outcome.problem == ""


@pytest.mark.parametrize(
    ("spec", "steps", "offered"),
    [("phone+twin", 7, ["replay run", "replay inspect", "{"]), ("phone+redesign", 2, ["replay review"])],
)
def test_what_a_report_offers_to_paste_works(spec, steps, offered, tmp_path, page):  # noqa: F811
    offers = advice.try_offers(spec, tmp_path, page, steps=steps, timeout=5)
    assert [offer for offer in offers if not offer.kept] == []
    assert all(any(offer.text.startswith(start) for offer in offers) for start in offered)
