"""The workers of a Dask cluster as a `Pool`. The one module that imports `distributed`."""

import gc
import logging
import pickle
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

import distributed

from rolelogic.errors import RolelogicError
from rolelogic.models.pool import RARELY, Died
from rolelogic.models.release import release

_CONNECTING = 10  # seconds
_RECOUNT = 2  # seconds between two counts of the workers, which come and go
_PATIENCE = 15  # seconds without a result, after which an empty cluster is reported

# In a worker. Prolog's tables belong to a thread, so one does the work however many Dask has.
_thread = ThreadPoolExecutor(1)
_jobs: dict[str, "_Job"] = {}


class Cluster:
    def __init__(self, address: str) -> None:
        self._address, self._name = address, ""
        self._size, self._counted = 0, float("-inf")
        try:
            self._client = distributed.Client(address, timeout=_CONNECTING, set_as_default=False)
        except (OSError, ValueError, TypeError, AssertionError):
            problem = f"no Dask scheduler answers at {address}"
            remedy = "start `dask scheduler`, and give the address that it prints"
            raise RolelogicError(f"error: {problem}; {remedy}") from None

    def size(self) -> int:
        if time.monotonic() > self._counted + _RECOUNT:
            with self._connected():
                self._size, self._counted = len(self._client.nthreads()), time.monotonic()
        return max(self._size, 1)

    def assign(self, job: Callable[[Any], Any]) -> None:
        """The scheduler hands a plugin to every worker, also to those that join later."""
        self._withdraw()
        self._name = f"rolelogic-{uuid.uuid4().hex}"
        plugin = _Job(self._name, pickle.dumps(job), release())
        with self._connected():
            try:
                self._client.register_plugin(plugin, name=self._name)
            except ImportError as error:
                remedy = "install this release of rolelogic for the scheduler and every worker"
                raise RolelogicError(f"error: on the cluster: {error}; {remedy}") from None

    def submit(self, batch: Any) -> Any:
        # As bytes, which Dask does not search for tasks and futures.
        with self._connected():
            return self._client.submit(_run, self._name, pickle.dumps(batch), pure=False)

    def wait(self, futures: list[Any]) -> None:
        for future in futures:
            self._await(future)

    def result(self, future: Any) -> Any:
        self._await(future)
        with self._connected():
            try:
                return pickle.loads(future.result())
            except distributed.KilledWorker:  # The scheduler has tried several workers.
                return Died()

    def close(self) -> None:
        self._withdraw()
        self._client.close()

    def _await(self, future: Any) -> None:
        told = False
        with self._connected():
            while not future.done():
                with suppress(TimeoutError):
                    future.exception(_PATIENCE)
                if not (told or future.done() or self._client.nthreads()):
                    logging.getLogger("rolelogic").warning("waiting: the cluster has no workers")
                    told = True

    def _withdraw(self) -> None:
        if self._name and self._client.status == "running":
            with suppress(Exception):  # A worker that has just come or gone does not have it.
                self._client.unregister_worker_plugin(self._name)
        self._name = ""

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            lost = isinstance(error, CancelledError | distributed.comm.CommClosedError)
            if lost or self._client.status != "running":
                raise RolelogicError(f"error: lost the scheduler at {self._address}") from None
            raise


class _Job(distributed.WorkerPlugin):
    def __init__(self, name: str, pickled: bytes, sender: str) -> None:
        self.name, self._pickled, self._sender = name, pickled, sender
        self._job: Callable[[Any], Any] | None = None

    def setup(self, worker: Any) -> None:
        _jobs[self.name] = self

    def teardown(self, worker: Any) -> None:
        _jobs.pop(self.name, None)

    def run(self, batch: bytes) -> bytes:
        if self._job is None:
            if release() != self._sender:
                problem = "a worker of the cluster has another release of rolelogic"
                raise RolelogicError(f"error: {problem}; install the same one everywhere")
            gc.set_threshold(RARELY)
            self._job, self._pickled = pickle.loads(self._pickled), b""
        return pickle.dumps(self._job(pickle.loads(batch)))


def _run(name: str, batch: bytes) -> bytes:
    if name not in _jobs:  # A worker that joins may be given a task before its plugins.
        time.sleep(_RECOUNT)
    if name not in _jobs:
        problem = "a worker of the cluster did not receive the model"
        raise RolelogicError(f"error: {problem}; see that worker's log")
    return _thread.submit(_jobs[name].run, batch).result()
