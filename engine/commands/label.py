"""Find the semantic roles of each sentence's predicates, or its biomedical events."""

import argparse
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from rolelogic.commands import options
from rolelogic.errors import RolelogicError
from rolelogic.syntax.document import Document
from rolelogic.tasks.dispatch import (
    TABLE,
    Labelling,
    LabelOptions,
    statement_task,
    task_named,
    task_of,
)

if TYPE_CHECKING:
    from rolelogic.runs.isolation import Job, Labelled

_HTML = "html"
# The other options decide the bytes of the output, and must stay the same for --resume.
_INCIDENTAL = ("run", "inputs", "model", "rules", "output", "jobs", "cluster", "resume")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help="a file, a folder or -")
    options.add_model(parser)
    parser.add_argument(
        "--format",
        metavar="F",
        default="text",
        help="text (default), jsonl, tsv, html, brat; props for roles; bionlp, table for events",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a file; for brat and bionlp a folder (default: standard output)",
    )
    parser.add_argument(
        "--given-triggers",
        action="store_true",
        help="for events: take the triggers from the T lines of each text's .a2 or .ann",
    )
    for name, text in (
        ("--dictionary", "names to find: tab-separated name, type and identifier"),
        ("--role-rules", "for --format table: add a rule file to the roles that it draws on"),
    ):
        parser.add_argument(name, metavar="FILE", action="append", default=[], help=text)
    parser.add_argument(
        "--min-score",
        metavar="X",
        type=_finite,
        help="leave out the statements, events or role arguments that score less",
    )
    options.add_reading(parser)
    options.add_jobs(parser)
    parser.add_argument(
        "--resume", action="store_true", help="go on with an unfinished run into the same -o"
    )
    parser.add_argument(
        "--cluster", metavar="ADDRESS", help="label on the workers of this Dask scheduler"
    )


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a finite number")
    return number


@dataclass(frozen=True, slots=True)
class _Job:
    """A worker also writes its batch as text, which is quicker to send back than frames."""

    task: str
    labeller: Labelling[Any]
    format: str

    def __call__(self, batch: Sequence[Document]) -> "Labelled":
        task, labels = task_named(self.task), self.labeller.label(batch)
        sentences = sum(len(task.sentences(document)) for document in labels.documents)
        writer = task.streams.get(self.format) or task.folders[self.format]
        return "".join(map(writer.write, labels.documents)), sentences, labels.conflicts


def run(args: argparse.Namespace) -> int:
    from rolelogic.formats.inputs import files_of
    from rolelogic.runs.batches import Input
    from rolelogic.runs.plan import Plan
    from rolelogic.runs.run import execute

    name = _task_name(args)
    task = task_named(name)
    options.refuse_overwriting(
        args.output, [*args.inputs, *args.rules, *args.dictionary, *args.role_rules]
    )
    files = files_of(args.inputs, args.input_format)
    wanted = LabelOptions(
        args.model,
        args.rules,
        args.given_triggers,
        args.encoding,
        args.dictionary,
        args.min_score,
        args.role_rules,
    )
    labeller = task.labeller(wanted)
    job, header, footer = _writing(args, name, labeller)
    plan = Plan(
        Input(args.inputs, files, args.input_format, args.encoding, _division(args, name)),
        job,
        name,
        labeller.models,
        {key: value for key, value in vars(args).items() if key not in _INCIDENTAL},
        header,
        footer,
        task.folders[args.format].unpack if args.format in task.folders else None,
        args.jobs,
        args.cluster,
        partial(task.portable, wanted),
    )
    return execute(plan, args.output, args.resume)


def _task_name(args: argparse.Namespace) -> str:
    """Of the task that writes this model's labels in this format, if there is one."""
    from rolelogic.models.folder import ModelFolder

    model = ModelFolder.open(args.model)
    task, name = task_of(model), model.manifest.task
    if args.format == TABLE:
        return statement_task(model)
    if args.role_rules:
        raise RolelogicError(f"error: --role-rules is for --format {TABLE}; use --rules")
    formats = [*task.streams, *task.folders, _HTML, *[TABLE] * (name == "events")]
    if args.format not in formats:
        problem = f"{name} cannot be written as {args.format!r}"
        raise RolelogicError(f"error: {problem}; choose --format from {', '.join(formats)}")
    if args.format in task.folders and args.output in (None, "-"):
        problem = f"{args.format} has files for each document"
        raise RolelogicError(f"error: {problem}; name their folder with -o")
    return name


def _division(args: argparse.Namespace, name: str) -> Callable[[Document], Iterable[Document]]:
    """Of a long text. The standoff of events, given or written, numbers things of the whole."""
    from rolelogic.formats import dictionaries
    from rolelogic.syntax.pieces import pieces

    if args.given_triggers or (name == "events" and args.format in task_named(name).folders):
        return lambda document: [document]
    names = cache(partial(dictionaries.read, args.dictionary, args.encoding))
    return partial(pieces, named=lambda piece: names().under(piece))


def _writing(
    args: argparse.Namespace, name: str, labeller: Labelling[Any]
) -> tuple["Job", str, str]:
    """The job of the workers, and what comes before its texts and after them."""
    if args.format == _HTML:
        from rolelogic.inspection.tasks import inspecting
        from rolelogic.pages import report

        job = report.Job(inspecting(name, labeller, args.min_score))
        return job, *report.frame(f"rolelogic: {name}")
    stream = task_named(name).streams.get(args.format)
    return _Job(name, labeller, args.format), stream.header if stream else "", ""
