"""Open the workbench in a browser: text, a rule editor, and labels that follow each edit."""

import argparse
import logging
import secrets
import signal
import sys
from contextlib import closing
from itertools import islice
from pathlib import Path

from rolelogic.commands import options, selection
from rolelogic.errors import RolelogicError

_PORT, _LAST_PORT = 8642, 65535
_DOCUMENTS = 2000
_EXAMPLE = (
    "The kinase was activated in the absence of zinc. "
    "TNF-alpha induces the phosphorylation of STAT3 in T cells, but does not bind IL-6."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The last file named with --rules is the one that is edited; it may be new."
    parser.add_argument("inputs", metavar="INPUT", nargs="*", help="documents to choose from")
    options.add_model(parser)
    parser.add_argument(
        "--port", type=_port, default=_PORT, help=f"0 takes any free one (default: {_PORT})"
    )
    parser.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=options.positive,
        default=10,
        help="stop rules that run longer (default: 10)",
    )
    options.add_reading(parser)
    selection.add_cache(parser)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > _LAST_PORT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {_LAST_PORT}")
    return int(text)


def run(args: argparse.Namespace) -> int:
    from waitress.server import create_server

    from rolelogic.formats import plain
    from rolelogic.formats.inputs import read_documents
    from rolelogic.pages.rule_file import RuleFile
    from rolelogic.pages.server import LARGEST, LOOPBACK, application
    from rolelogic.pages.session import Setup
    from rolelogic.pages.worker import Worker

    log = logging.getLogger("rolelogic")
    file = RuleFile(Path(args.rules[-1])) if args.rules else None
    if file:
        file.read()
    found = read_documents(args.inputs, input_format=args.input_format, encoding=args.encoding)
    documents = list(islice(found, _DOCUMENTS + 1)) if args.inputs else []
    if len(documents) > _DOCUMENTS:
        log.warning("warning: the workbench offers only the first %d documents", _DOCUMENTS)
    documents = documents[:_DOCUMENTS] or [plain.document("example", _EXAMPLE)]
    setup = Setup(
        args.model, args.rules[:-1], file.path if file else None, not args.no_cache, args.encoding
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with closing(Worker(setup, args.time_limit)) as worker:
        if problem := worker.ask(documents[0], "labels", "").get("error"):
            raise RolelogicError(problem)
        token = secrets.token_urlsafe(24)
        app = application(worker, file, documents, token)
        try:
            server = create_server(
                app, host=LOOPBACK, port=args.port, max_request_body_size=2 * LARGEST
            )
        except OSError as error:
            problem = f"cannot listen on port {args.port}: {error.strerror}"
            raise RolelogicError(f"error: {problem}; choose another with --port") from None
        port = getattr(server, "effective_port", args.port)
        log.info(
            "The workbench is at %s (Ctrl-C stops it)", f"http://{LOOPBACK}:{port}/?token={token}"
        )
        server.run()
    return 0
