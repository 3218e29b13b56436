import threading
from functools import partial

from storage.database import WriteQueue


def test_urgent_work_passes_the_line_and_cancelled_work_is_left_out():
    writers, begun, go_on, done = WriteQueue(1), threading.Event(), threading.Event(), []
    writers.submit(lambda: begun.set() or go_on.wait(30), urgent=False)
    assert begun.wait(30)
    line = {
        name: writers.submit(partial(done.append, name), urgent=name == "urgent")
        for name in ("first", "cancelled", "second", "urgent")
    }
    line["cancelled"].cancel()
    go_on.set()
    writers.shutdown()
    assert done == ["urgent", "first", "second"]
