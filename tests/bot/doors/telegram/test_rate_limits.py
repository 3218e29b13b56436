import random

import pytest

from bot.doors.telegram.rate_limits import Pace, backoff


@pytest.mark.parametrize(
    ("pace", "window", "most"),
    [(Pace.overall(), 1, 30), (Pace.of_chat(-5), 60, 20), (Pace.of_chat(5), 60, 62)],
)
def test_sending_flat_out_stays_just_within_the_limits(pace, window, most):
    now, sends = 1000.0, 0
    while (now := max(now, pace.ready_at())) < 1000 + window - 1e-6:
        pace.spend(now)
        sends += 1
    assert most - 1 <= sends <= most


@pytest.mark.parametrize(("lateness", "rate"), [(0.002, 28.9), (0.02, 28.5), (0.06, 28)])
def test_late_timers_cost_little_of_the_overall_rate_and_never_break_the_limit(lateness, rate):
    pace, chance, now, sends = Pace.overall(), random.Random(1), 1000.0, []
    while len(sends) < 400:
        if pace.ready_at() > now:
            now = pace.ready_at() + chance.uniform(0, lateness)
        pace.spend(now)
        sends.append(now)
    assert len(sends) / (now - 1000) > rate
    assert min(last - first for first, last in zip(sends, sends[30:], strict=False)) > 1.03


def test_progress_waits_where_a_reply_would_not():
    pace = Pace.of_chat(5)
    pace.spend(1000)
    assert pace.ready_at() <= 1000 < pace.ready_at(can_wait=True)


def test_the_wait_doubles_up_to_half_a_minute():
    assert [backoff(failures) for failures in (1, 2, 3, 7, 5000)] == [0.5, 1, 2, 30, 30]
