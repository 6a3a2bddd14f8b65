"""Show the labels that rule files add, remove or change; with gold labels, what that did to F1."""

import argparse
from collections.abc import Iterator

from rolelogic.commands import options, selection
from rolelogic.errors import RolelogicError
from rolelogic.formats.atomic import output_file


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help="a file, a folder or -")
    options.add_model(parser)
    parser.add_argument("--summary", action="store_true", help="only the totals")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    options.add_reading(parser)
    selection.add_cache(parser)


def run(args: argparse.Namespace) -> int:
    from rolelogic.inspection.cases import Subject, groups, page
    from rolelogic.inspection.changes import Edit
    from rolelogic.inspection.comparison import Comparison
    from rolelogic.inspection.rules import added_files
    from rolelogic.inspection.tasks import open_task
    from rolelogic.models.progress import progress

    if not args.rules:
        raise RolelogicError("error: name the rules to compare with --rules FILE")
    options.refuse_overwriting(args.output, [*args.inputs, *args.rules])
    task, parse = open_task(args.model, args.rules, args.encoding), selection.parser_of(args)
    loaded = task.loaded
    added = added_files(loaded, args.rules)
    comparison = Comparison(
        task, Edit(loaded.sources, added, task.EVIDENCE, loaded.weights, loaded.compiled.queries)
    )
    with output_file(args.output) as stream:
        with progress("comparing", "sentences") as advance:

            def affected() -> Iterator[Subject]:
                for given in args.inputs:
                    subjects = task.annotated(given, args.input_format, args.encoding, parse)
                    for group in groups(subjects):
                        yield from comparison.affected(group)
                        advance(len(group))

            for group in groups(affected()):
                text = page(comparison.lines(group))
                stream.write("" if args.summary else text)
        stream.write(page(comparison.summary()))
    if comparison.conflicts:
        raise selection.conflicts(comparison.conflicts)
    return 0
