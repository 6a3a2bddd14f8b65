"""Running one job over many batches, in order: on one core, on several, or on a cluster."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from rolelogic.errors import RolelogicError
from rolelogic.models.pool import Died, Pool

Batch = TypeVar("Batch")
Result = TypeVar("Result")
_AHEAD = 4  # batches under way for each worker, so that the others go on beside a slow one
_FEW = 2  # batches that are done before workers would have warmed up


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """With one of `jobs`, or few batches, this process does the work, unless it is to be `apart`.

    With the address of a `cluster`, its workers do all the work.
    """

    def __init__(self, jobs: int, cluster: str | None = None, apart: bool = False) -> None:
        self._jobs, self._apart = jobs, apart or bool(cluster)
        self._pool: Pool | None = _connect(cluster) if cluster else None
        self._here: Callable[[Any], Any] | None = None  # the job, if this process does it
        self._waiting: deque[tuple[Any, Any]] = deque()

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._here = None
        self._waiting.clear()
        if self._pool:
            self._pool.close()

    def map(self, job: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
        """Each worker has a copy of `job`, which may keep a cache between its batches."""
        for result in self.attempts(job, batches):
            if isinstance(result, Died):
                raise RolelogicError(
                    "error: a worker process died; if memory ran out, lower --jobs"
                )
            yield result

    def attempts(
        self, job: Callable[[Batch], Result], batches: Iterable[Batch]
    ) -> Iterator[Result | Died]:
        """As `map`, but it goes on past a batch at which workers die again and again."""
        batches = iter(batches)
        if not self._apart:
            first = list(islice(batches, _FEW + 1 if self._jobs > 1 else 0))
            batches = chain(first, batches)
            if len(first) <= _FEW:
                self._here = job
                yield from map(job, batches)
                return
        self._here, self._waiting = None, deque()
        self._pool = pool = self._pool or _processes(self._jobs)
        pool.assign(job)
        for batch in batches:
            self._waiting.append((batch, pool.submit(batch)))
            while len(self._waiting) > _AHEAD * pool.size():
                yield self._next(pool)
        while self._waiting:
            yield self._next(pool)

    def alone(self, batch: Any) -> Any:
        """One more batch for the job of `attempts`. Nothing runs beside it to take the blame."""
        if self._here:
            return self._here(batch)
        assert self._pool
        self._pool.wait([future for _, future in self._waiting])
        result = self._pool.result(self._pool.submit(batch))
        return self._pool.result(self._pool.submit(batch)) if isinstance(result, Died) else result

    def _next(self, pool: Pool) -> Any:
        batch, future = self._waiting.popleft()
        result = pool.result(future)
        if isinstance(result, Died):
            logging.getLogger("rolelogic").warning("warning: a worker died; its batch is run again")
            return self.alone(batch)
        return result


def _processes(count: int) -> Pool:
    from rolelogic.models.processes import Processes

    return Processes(count)


def _connect(address: str) -> Pool:
    try:
        from rolelogic.models.cluster import Cluster
    except ModuleNotFoundError as error:
        if error.name != "distributed":
            raise
        remedy = "install it with `pip install distributed`, or the extra rolelogic[cluster]"
        raise RolelogicError(f"error: --cluster needs Dask distributed; {remedy}") from None
    return Cluster(address)
