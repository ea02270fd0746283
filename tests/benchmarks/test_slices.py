"""A short seeded slice of each long run in benchmarks/."""

import pytest

from benchmarks import random_sessions, soak
from replay.virtual.shop.data import PASSWORD


@pytest.mark.parametrize("seed", range(6))
def test_seeded_faults_bring_no_false_pass_wrong_touch_doubled_action_or_hang(seed):
    outcome = soak.soak(soak.plan_for(seed, faulty=True))
    assert outcome.offences == [], outcome


@pytest.mark.parametrize("seed", [2, 11])
def test_a_random_session_is_right_or_marked(seed, tmp_path, monkeypatch):
    monkeypatch.setenv("PASSWORD", PASSWORD)
    outcome = random_sessions.run_session(seed, tmp_path)
    assert outcome.steps > 0 and outcome.problem == ""
