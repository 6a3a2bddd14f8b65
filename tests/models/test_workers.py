import math
import os
import time

import pytest

from rolelogic.errors import RolelogicError
from rolelogic.models.workers import Workers


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order(jobs):
    with Workers(jobs) as workers:
        assert list(workers.map(math.isqrt, [k * k for k in range(20)])) == list(range(20))


def test_a_worker_that_dies_is_an_error_with_advice():
    with Workers(2) as workers, pytest.raises(RolelogicError, match="--jobs"):
        list(workers.map(os._exit, [1] * 5))


def test_a_slow_batch_holds_up_no_other(tmp_path):
    def job(number):
        """The first batch waits until the sixth is done."""
        (tmp_path / str(number)).touch()
        deadline = time.monotonic() + 20
        while not (number or (tmp_path / "5").exists() or time.monotonic() > deadline):
            time.sleep(0.01)
        return os.getpid()

    with Workers(2) as workers:
        first, *others = workers.map(job, range(6))
    assert first not in others
