"""Find who does what to whom in biomedical text, by rules that you can read and edit."""

import argparse
import atexit
import gc
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from rolelogic.errors import RolelogicError
from rolelogic.models.pool import RARELY

# A command's module is imported only when it is called, so its summary stands here.
COMMANDS = {
    "label": "find the semantic roles or the events in text or trees",
    "train": "mine rules and learn weights from a corpus with roles or events",
    "evaluate": "score predicted roles or events against the gold",
    "check": "find the faults in rule files, and run their examples",
    "ground": "show the facts, candidates and ground formulae",
    "explain": "say why a label was given, or why not",
    "diff": "show what a rule file changes",
    "serve": "open the workbench, which relabels text as you edit a rule",
    "mine": "propose rules from a corpus with roles",
    "infer": "solve a Markov logic program of your own",
    "experiment roles": "compare the configurations of the thesis",
    "experiment paths": "compare path grammars with n-grams",
}
_INTERRUPTED, _BROKEN_PIPE = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Work is shared out among processes; threads in the linear algebra would only compete.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    gc.set_threshold(RARELY)
    atexit.register(gc.freeze)  # A last collection would only delay the exit.
    log, handler = logging.getLogger("rolelogic"), logging.StreamHandler()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        try:
            args = _parser(arguments).parse_args(arguments)
        finally:
            sys.stdout.flush()  # of --help, so that a closed pipe is met here
        status: int = args.run(args)
        return status
    except RolelogicError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return _BROKEN_PIPE
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("rolelogic", description=__doc__)
    groups = {"": parser.add_subparsers(metavar="COMMAND", required=True)}
    for command, summary in COMMANDS.items():
        group, _, name = command.rpartition(" ")
        if group not in groups:
            chooser = groups[""].add_parser(group, help="run the experiments of the papers")
            groups[group] = chooser.add_subparsers(metavar="NAME", required=True)
        own = groups[group].add_parser(name, help=summary)
        words = command.split()
        if list(arguments[: len(words)]) == words:
            module = import_module(f"rolelogic.commands.{'_'.join(words)}")
            own.description = module.__doc__
            own.set_defaults(run=module.run)
            module.configure(own)
    return parser
