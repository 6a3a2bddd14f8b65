"""Watching over a long search: Ctrl-C, the time limit, and progress.

Prolog and the solver run for seconds without returning to Python, and so without seeing a signal.
A second thread does see it, through the file descriptor that Python's own handler writes to.
"""

import logging
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rolelogic.errors import RolelogicError
from rolelogic.inference.effort import NEVER, Effort

PATIENCE = 20.0  # seconds; it stands in for a time limit where none is given
_RESERVE = 0.6  # seconds of the limit, for starting Python and for reporting
_GRACE = 0.4  # for the search to stop by itself
_TICK, _FIRST_REPORT, _QUIET = 0.1, 1.0, 5.0


def effort_for(time_limit: float | None) -> Effort:
    if time_limit is None:
        return Effort(NEVER, PATIENCE)
    return Effort(time.monotonic() + time_limit - min(_RESERVE, time_limit / 10))


def no_world() -> RolelogicError:
    problem = "the run stopped with no world that is known to satisfy every hard formula"
    return RolelogicError(f"error: {problem}; allow it more time")


@contextmanager
def supervised(effort: Effort, abandon: Callable[[], object] | None = None) -> Iterator[None]:
    """Ctrl-C ends the search, and not the program. `abandon` is for one that does not stop."""
    listening, calling = socket.socketpair()
    calling.setblocking(False)
    listening.settimeout(_TICK)
    watcher = threading.Thread(target=_watch, args=(effort, listening, abandon), daemon=True)
    main = threading.current_thread() is threading.main_thread()
    if main:
        handler = signal.signal(signal.SIGINT, lambda *_: setattr(effort, "interrupted", True))
        descriptor = signal.set_wakeup_fd(calling.fileno())
    watcher.start()
    try:
        yield
    finally:
        if main:
            signal.set_wakeup_fd(descriptor)
            signal.signal(signal.SIGINT, handler)
        calling.close()
        watcher.join()
        listening.close()


def _watch(effort: Effort, signals: socket.socket, abandon: Callable[[], object] | None) -> None:
    said, reported, stop = "", effort.started, NEVER
    while True:
        with suppress(TimeoutError):
            if not (numbers := signals.recv(64)):
                return
            effort.interrupted |= signal.SIGINT in numbers
        now = time.monotonic()
        if effort.over():
            stop = min(stop, now + _GRACE)
        if now > stop and abandon:
            abandon()
        news = _state(effort)
        if now - reported > (_QUIET if news == said else _FIRST_REPORT):
            logging.getLogger("rolelogic").info("%5.0f s  %s", now - effort.started, news)
            said, reported = news, now


def _state(effort: Effort) -> str:
    outcome = effort.outcome
    if outcome.world is None:
        return effort.doing
    return f"{effort.doing}: best so far {outcome.cost:.2f}, none below {outcome.bound:.2f}"
