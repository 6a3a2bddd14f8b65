"""Compare the five configurations of the thesis on resamples of a corpus with roles."""

import argparse
import logging

from rolelogic.commands import options
from rolelogic.errors import RolelogicError


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = "CoNLL columns, PropBank pointers or brat; a file, a folder or -"
    parser.add_argument("corpora", metavar="CORPUS", nargs="+", help=kinds)
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="for tables and plot")
    parser.add_argument(
        "--resamples",
        metavar="N",
        type=options.positive,
        default=30,
        help="splits into training and test documents (default: 30)",
    )
    parser.add_argument(
        "--documents",
        metavar="N",
        type=options.positive,
        help="use only this many documents, drawn at random (default: all)",
    )
    parser.add_argument("--seed", type=int, default=0, help="of both draws (default: 0)")
    parser.add_argument(
        "--all-predicates", action="store_true", help="nouns and adjectives too, not only verbs"
    )
    options.add_reading(parser)
    options.add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    from rolelogic.evaluation import resampling
    from rolelogic.evaluation.roles import verbal_only
    from rolelogic.experiments.role_study import Plan, study
    from rolelogic.formats.atomic import output_file, output_folder
    from rolelogic.tasks.roles.corpus import read_sentences

    log = logging.getLogger("rolelogic")
    sentences = read_sentences(args.corpora, args.input_format, args.encoding)
    kind = "propositions" if args.all_predicates else "verbal propositions"
    if not args.all_predicates:
        sentences = [sentence for sentence in map(verbal_only, sentences) if sentence.frames]
    documents = resampling.by_document(sentences)
    units = resampling.subset(documents, args.documents or len(documents), args.seed)
    sentences = [sentence for unit in units for sentence in unit]
    if len(sentences) < 2:
        raise RolelogicError(f"error: training and testing take two sentences with {kind} or more")
    heading = (
        f"{args.resamples} resample(s) of {sum(len(s.frames or ()) for s in sentences):,} {kind} "
        f"in {len(units):,} of {len(documents):,} document(s), with seed {args.seed}."
    )
    if len(units) < resampling.FEWEST_DOCUMENTS:
        units = resampling.in_blocks(units)
        heading += f"\nWith so few documents, {len(units)} blocks of sentences stand in for them."
    with output_folder(args.output) as folder:
        log.info("%s", heading)
        results = study(Plan(units, args.resamples, args.seed), args.jobs)

        from rolelogic.experiments.role_report import write_report  # Matplotlib is slow to load.

        report = write_report(results, heading, folder)
    with output_file(None) as stream:
        stream.write(report)
    return 0
