from itertools import count

from replay.base import terminal


def test_a_short_job_is_silent_and_a_long_one_tells_its_count(monkeypatch, capsys):
    assert list(terminal.with_progress("abc", "reading")) == ["a", "b", "c"]
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(terminal, "time", type("Clock", (), {"monotonic": count().__next__}))
    assert sum(terminal.with_progress(range(15), "reading")) == 105
    assert capsys.readouterr().err == "reading: 1 of 15\nreading: 11 of 15\n"
