"""Find the most probable world of a Markov logic program, in our notation, Alchemy's or Tuffy's."""

import argparse
import gc
import os
import sys
from typing import TYPE_CHECKING

from rolelogic.commands import options
from rolelogic.errors import RolelogicError
from rolelogic.formats.atomic import output_file

if TYPE_CHECKING:
    from rolelogic.inference.effort import Effort
    from rolelogic.tasks.networks.inference import Inference

_INTERRUPTED = 130


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("program", metavar="PROGRAM", help="a .mln file, or a folder made by train")
    parser.add_argument("evidence", metavar="EVIDENCE", nargs="*", help=".db files, read as one")
    parser.add_argument(
        "-q",
        "--query",
        metavar="PREDICATE",
        action="append",
        default=[],
        help="names with commas between, an atom such as 'Topic(p, Sport)', or a file of them",
    )
    add_worlds(parser)
    add_time_limit(parser)
    parser.add_argument(
        "--rules", metavar="FILE", action="append", default=[], help="add a file to the program"
    )
    parser.add_argument(
        "--inferred-only", action="store_true", help="leave out the atoms that the evidence gives"
    )
    parser.add_argument("--encoding", default="utf-8", help="of the evidence (default: utf-8)")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")


def add_worlds(parser: argparse.ArgumentParser) -> None:
    """`args.open` and `args.closed`."""
    for name, meaning in (("open", "are unknown"), ("closed", "are false")):
        parser.add_argument(
            f"--{name}",
            metavar="PREDICATE",
            action="append",
            default=[],
            help=f"of a Markov logic program: its atoms outside the evidence {meaning}",
        )


def add_time_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=_seconds,
        help="for the whole run (default: until the best world is proved, or the search stalls)",
    )


def _seconds(text: str) -> float:
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")


def run(args: argparse.Namespace) -> int:
    from rolelogic.tasks.networks.supervision import effort_for, supervised

    effort = effort_for(args.time_limit)
    if args.output and os.path.isfile(args.output):
        options.refuse_overwriting(args.output, [args.program, *args.evidence, *args.rules])
    inference: Inference | None = None

    def abandon() -> None:
        """The main thread is held in Prolog or in the solver, and cannot be made to return."""
        status = 1
        try:
            status = _report(inference, effort, args)
        except RolelogicError as error:
            print(error, file=sys.stderr)
        finally:
            os._exit(_INTERRUPTED if effort.interrupted else status)

    with supervised(effort, abandon):
        from rolelogic.tasks.networks import inference as network_inference
        from rolelogic.tasks.networks.posing import Network, Question

        network = Network(args.program, args.rules)
        database = network.database(args.evidence, args.encoding)
        posed = network.pose([database], Question(args.query, args.open, args.closed))
        inference = network_inference.Inference(posed, network.weights)
        inference.run(effort)
    gc.freeze()  # or the collections at exit would take a second past the limit
    return _report(inference, effort, args)


def _report(inference: "Inference | None", effort: "Effort", args: argparse.Namespace) -> int:
    from rolelogic.tasks.networks.supervision import no_world

    outcome = effort.outcome
    if inference is None:
        raise no_world()
    from rolelogic.tasks.networks.inference import verdict

    atoms = inference.true_atoms(outcome, not args.inferred_only)
    with output_file(args.output) as stream:
        stream.write("".join(f"{inference.posed.atom(*atom)}\n" for atom in atoms))
        stream.flush()
    print(verdict(outcome, effort), file=sys.stderr, flush=True)
    return _INTERRUPTED if effort.interrupted and not outcome.optimal else 0
