"""The options by which `explain`, `ground`, `diff` and `serve` choose what to look at."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rolelogic.commands import options
from rolelogic.errors import RolelogicError

if TYPE_CHECKING:
    from rolelogic.inspection.cases import Parse, Subject, Task


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help="a file, a folder or -")
    options.add_model(parser)
    parser.add_argument(
        "--sentence",
        metavar="N",
        type=int,
        action="append",
        default=[],
        help="only sentence N of each document, counted from 0; may be repeated",
    )
    parser.add_argument(
        "--trigger", metavar="WORD", help="only the predicates of this word or lemma"
    )
    options.add_reading(parser)


def add_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-cache", action="store_true", help="neither read nor keep parses in the user's cache"
    )


def parser_of(args: argparse.Namespace) -> "Parse":
    from rolelogic.inspection.parses import ParseCache, parse

    return parse if args.no_cache else ParseCache()


def subjects(args: argparse.Namespace, task: "Task") -> Iterator["Subject"]:
    from rolelogic.formats.inputs import read_documents
    from rolelogic.inspection.parses import parse
    from rolelogic.tasks.roles.labeller import batches

    found = False
    documents = read_documents(args.inputs, input_format=args.input_format, encoding=args.encoding)
    for batch in batches(documents):
        for subject in task.subjects(batch, parse):
            if not args.sentence or subject.sentence.number in args.sentence:
                found = True
                yield subject
    if args.sentence and not found:
        numbers = " or ".join(map(str, args.sentence))
        raise RolelogicError(f"error: no document has a sentence {numbers}; they count from 0")


def no_trigger(args: argparse.Namespace) -> RolelogicError:
    advice = "`label` shows the predicates"
    return RolelogicError(f"error: no predicate has the word or lemma {args.trigger!r}; {advice}")


def conflicts(count: int) -> RolelogicError:
    return RolelogicError(f"error: hard rules contradict each other in {count} sentence(s)")
