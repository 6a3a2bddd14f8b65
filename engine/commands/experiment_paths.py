"""Compare learned path grammars with n-grams at finding the arguments of events."""

import argparse
from pathlib import Path

from rolelogic.errors import RolelogicError, input_error


def configure(parser: argparse.ArgumentParser) -> None:
    corpus = "a folder of .txt files, each with its .conllu, and its .a1 and .a2 or its .ann"
    parser.add_argument("corpus", metavar="CORPUS", help=corpus)
    parser.add_argument("--test", metavar="CORPUS", required=True, help="the same, to score on")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="for the tables")
    parser.add_argument(
        "--grammar",
        metavar="FILE",
        action="append",
        help="a Lark file, or unigram, unidirectional or bidirectional; may be repeated "
        "(default: those three)",
    )
    parser.add_argument(
        "--negative", metavar="FILE", default="negative", help="a Lark file for the other paths"
    )
    parser.add_argument(
        "--role", action="append", help="a role to find; may be repeated (default: Theme, Cause)"
    )
    parser.add_argument(
        "--iterations", metavar="N", type=int, default=2000, help="of the sampler (default: 2000)"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the sampler (default: 0)")
    parser.add_argument("--encoding", default="utf-8", help="of the corpora (default: utf-8)")


def run(args: argparse.Namespace) -> int:
    from rolelogic.formats.atomic import output_file, output_folder
    from rolelogic.formats.standoff_events import read_corpus
    from rolelogic.paths.structure import POSITIVE, Structure, load_structure
    from rolelogic.syntax.events import CORE_ROLES

    if not (0 < args.iterations < 2**31 and 0 <= args.seed < 2**31):
        raise RolelogicError("error: --iterations starts at 1 and --seed at 0; both end below 2^31")
    positives: dict[str, Structure] = {}
    for source in args.grammar or POSITIVE:
        if Path(source).stem in positives:
            raise input_error(source, None, "another --grammar has this name; rename one")
        positives[Path(source).stem] = load_structure(source)
    negative = load_structure(args.negative)
    featured = "unidirectional" if "unidirectional" in positives else next(iter(positives))
    training, test = (list(read_corpus([c], args.encoding)) for c in (args.corpus, args.test))

    # Numba and scikit-learn are slow to load, so faults in the input are reported first.
    from rolelogic.experiments.path_report import write_report
    from rolelogic.experiments.path_study import study
    from rolelogic.paths.adaptor import Sampling
    from rolelogic.paths.experiment import Setup

    setup = Setup(positives, negative, featured, Sampling(args.iterations, seed=args.seed))
    with output_folder(args.output, stale=["grammars/*/*.pcfg"]) as folder:
        report = write_report(study(training, test, args.role or CORE_ROLES, setup), folder)
    with output_file(None) as stream:
        stream.write(report)
    return 0
