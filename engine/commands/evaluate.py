"""Score predicted roles or events against the gold."""

import argparse

from rolelogic.commands import options


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = "props, jsonl, CoNLL columns, PropBank pointers, brat or BioNLP; a file, a folder or -"
    parser.add_argument("gold", metavar="GOLD", help=kinds)
    parser.add_argument("predicted", metavar="PREDICTED", help="the same sentences, in any of them")
    parser.add_argument(
        "--role",
        metavar="NAME",
        action="append",
        help="for events: a role to score; may be repeated (default: Theme, Cause)",
    )
    parser.add_argument("--encoding", default="utf-8", help="of both sides (default: utf-8)")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")


def run(args: argparse.Namespace) -> int:
    from rolelogic.formats.atomic import output_file
    from rolelogic.formats.standoff_events import has_events

    options.refuse_overwriting(args.output, [args.gold, args.predicted])
    with output_file(args.output) as stream:
        stream.write(_events(args) if has_events(args.gold, args.encoding) else _roles(args))
    return 0


def _events(args: argparse.Namespace) -> str:
    from rolelogic.evaluation import event_report
    from rolelogic.formats.standoff_events import read_pairs
    from rolelogic.syntax.events import CORE_ROLES

    pairs = read_pairs(args.gold, args.predicted, args.encoding)
    return event_report.report(pairs, args.role or CORE_ROLES)


def _roles(args: argparse.Namespace) -> str:
    from rolelogic.evaluation.role_files import read_pairs
    from rolelogic.evaluation.role_report import report
    from rolelogic.evaluation.roles import score

    return report(score(read_pairs(args.gold, args.predicted, args.encoding)))
