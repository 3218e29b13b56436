from functools import partial

from benchmarks.faults import Plan, run
from tests.fakes.process import ForkedRedraft


def test_kills_and_outages_lose_double_reorder_and_strand_nothing(database_url, tmp_path):
    workers = 3 if database_url.startswith("postgres") else 0
    plan = Plan(24, chats=6, kills=3, workers=workers, fault_rate=0.15, outage=7, patience=180)
    launch = partial(ForkedRedraft, constants={"storage.database.Database.silent_seconds": 5})
    result = run(plan, tmp_path, database_url, launch)
    assert (result.lost, result.answered_twice, result.out_of_order) == (0, 0, 0)
    assert (result.statuses_left, result.wrongly_deleted) == (0, 0)
    assert result.telegram_faults and result.model_faults and result.calls_in_the_outage
