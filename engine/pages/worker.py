"""A session in a process of its own, so that a rule which runs away can be stopped."""

import faulthandler
import gc
import logging
import os
import signal
import threading
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any

from rolelogic.errors import RolelogicError
from rolelogic.models.pool import RARELY
from rolelogic.pages.session import Reply, Session, Setup
from rolelogic.syntax.document import Document

_IDLE = 0.4  # seconds without a request, after which garbage is collected
_GRACE = 5  # seconds past the limit at which a process ends itself, as its server must be gone


class Worker:
    """Requests take turns. `limit` is the seconds that the edited rules may take for one."""

    def __init__(self, setup: Setup, limit: float) -> None:
        self._setup, self._limit = setup, limit
        self._lock = threading.Lock()
        self._start()

    def _start(self) -> None:
        context = get_context("spawn")
        self._pipe, other = context.Pipe()
        arguments = other, self._setup, self._limit
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        other.close()

    def close(self) -> None:
        self._process.kill()
        self._process.join()

    def ask(self, document: Document | str, action: str, rules: str, *arguments: str) -> Reply:
        """As `Session.answer`. A reply with `error` says why there is no answer."""
        with self._lock:
            try:
                self._pipe.send((document, action, rules, *arguments))
                reply: Reply | None = self._pipe.recv()  # None: the model and the text are ready
                if reply is None and self._pipe.poll(self._limit):
                    reply = self._pipe.recv()
                if reply is not None:
                    return reply
                problem = f"The rules ran for more than {self._limit:g} s and were stopped."
            except (EOFError, OSError):
                problem = "The rules were stopped, as their process died; memory may have run out."
            self.close()
            self._pipe.close()
            self._start()
        advice = "Look for a recursion without end, or for conditions that share no variable."
        return {"error": f"{problem} {advice}", "stopped": True}


def _serve(pipe: Connection, setup: Setup, limit: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server.
    gc.disable()  # A collection in the middle of a request would double its time.
    session, frozen = None, False
    with suppress(RolelogicError):  # it is raised again for the first request
        session = Session(setup)
    with open(os.devnull, "w") as nowhere, suppress(EOFError, OSError):
        while True:
            document, *request = pipe.recv()
            reply: Any
            try:
                session = session or Session(setup)
                session.read(document)
                pipe.send(None)
                faulthandler.dump_traceback_later(limit + _GRACE, exit=True, file=nowhere)
                reply = session.answer(*request)
            except RolelogicError as error:
                reply = {"error": str(error)}
            except Exception as error:
                logging.getLogger("rolelogic").exception("a fault in rolelogic")
                reply = {"error": f"A fault in rolelogic, which the terminal shows: {error!r}"}
            faulthandler.cancel_dump_traceback_later()
            pipe.send(reply)
            if not pipe.poll(_IDLE) or gc.get_count()[0] > RARELY:
                gc.collect()
                if not frozen:  # the model and the parser, which later collections then pass over
                    gc.freeze()
                    frozen = True
