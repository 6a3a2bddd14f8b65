"""Processes of this machine as a `Pool`: pyswip has one Prolog in each."""

import gc
import multiprocessing
import pickle
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

from rolelogic.errors import RolelogicError
from rolelogic.models.pool import RARELY, Died

# A forked worker has the modules and the model at once. The libraries of macOS forbid forking.
_CONTEXT: Any = multiprocessing.get_context("spawn" if sys.platform == "darwin" else "fork")


@dataclass(slots=True)
class _Future:
    request: bytes
    reply: bytes | Died | None = None


class Processes:
    """A worker has one batch at a time, so a slow batch holds up no other, and a death costs one.

    There are no threads, which a fork could catch with a lock in their hands.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._job: Callable[[Any], Any] | None = None
        self._workers: dict[Connection, Any] = {}
        self._busy: dict[Connection, _Future] = {}
        self._queue: deque[_Future] = deque()

    def size(self) -> int:
        return self._count

    def assign(self, job: Callable[[Any], Any]) -> None:
        self.close()
        self._job = job

    def submit(self, batch: Any) -> _Future:
        self._queue.append(future := _Future(pickle.dumps(batch)))
        self._exchange(timeout=0)
        return future

    def wait(self, futures: list[_Future]) -> None:
        while any(future.reply is None for future in futures):
            self._exchange(timeout=None)

    def result(self, future: _Future) -> Any:
        self.wait([future])
        if not isinstance(future.reply, bytes):
            return future.reply
        result, error = pickle.loads(future.reply)
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        for pipe in list(self._workers):
            self._end(pipe)
        self._job = None
        self._busy.clear()
        self._queue.clear()

    def _exchange(self, timeout: float | None) -> None:
        """Take the replies that are ready, and give every idle worker the next batch."""
        ready: list[Any] = wait(list(self._busy), timeout) if self._busy else []
        for pipe in ready:
            future = self._busy.pop(pipe)
            try:
                future.reply = pipe.recv_bytes()
            except (EOFError, OSError):
                future.reply = Died()
                self._end(pipe)
        while self._queue and len(self._busy) < self._count:
            pipe = next((p for p in self._workers if p not in self._busy), None) or self._start()
            self._busy[pipe] = future = self._queue.popleft()
            with suppress(OSError):  # That it has died shows when its reply is due.
                pipe.send_bytes(future.request)
            future.request = b""

    def _start(self) -> Connection:
        try:
            ours, theirs = multiprocessing.Pipe()
            process = _CONTEXT.Process(target=_serve, args=(self._job, theirs, ours), daemon=True)
            with theirs:
                process.start()
        except OSError as error:
            problem = f"cannot start a worker: {error.strerror}"
            raise RolelogicError(f"error: {problem}; lower --jobs") from None
        self._workers[ours] = process
        return ours

    def _end(self, pipe: Connection) -> None:
        process = self._workers.pop(pipe)
        process.kill()
        process.join()
        pipe.close()


def _serve(job: Callable[[Any], Any], pipe: Connection, parents_end: Connection) -> None:
    """Until the pipe breaks, as it does however the main process ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process.
    parents_end.close()
    gc.freeze()  # A collection would copy every page that is shared with the main process.
    gc.set_threshold(RARELY)
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_attempt(job, pipe.recv()))


def _attempt(job: Callable[[Any], Any], batch: Any) -> tuple[Any, Exception | None]:
    try:
        return job(batch), None
    except Exception as error:
        error.add_note(f"In a worker: {traceback.format_exc()}")
        return None, error
