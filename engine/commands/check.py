"""Report every fault in rule files at once, and run the examples in their comments."""

import argparse
import logging
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rolelogic.commands import networks, options

if TYPE_CHECKING:
    from rolelogic.language.diagnostics import Diagnostic
    from rolelogic.language.examples import Example


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="RULES",
        nargs="*",
        help="rule files to check together with the model (default: the model's own)",
    )
    options.add_model(parser)
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")


def run(args: argparse.Namespace) -> int:
    from rolelogic.language.checker import diagnose
    from rolelogic.language.examples import read_examples
    from rolelogic.models.folder import ModelFolder
    from rolelogic.tasks.dispatch import task_of

    if programs := networks.to_check(args):
        return max(_report(p, networks.faults(p, programs, args), args.strict) for p in programs)
    files = [*args.rules, *args.files]
    folder = ModelFolder.open(args.model)
    sources = folder.sources(files)
    chosen = [file.source for file in (folder.added(sources, files) if files else sources.files)]
    found = diagnose(folder.with_mined(sources), task_of(folder).evidence, {s.rank for s in chosen})
    sound = not any(d.severity == "error" for d in found)
    examples: list[Example] = []
    for source in chosen:
        own, faults = read_examples(source)
        examples += own
        found += faults
    outcome = f"{_counted(len(examples), 'example')} not run"
    if sound:
        faults, passed = _try_model(args.model, files, examples)
        seen = set(map(str, found))
        found += [fault for fault in faults if str(fault) not in seen]
        outcome = f"{passed} of {_counted(len(examples), 'example')} passed"
    return _report(_counted(len(chosen), "file"), found, args.strict, [outcome] * bool(examples))


def _report(
    subject: str, found: Iterable["Diagnostic"], strict: bool, notes: Sequence[str] = ()
) -> int:
    """Prints the faults and their sum, and gives the exit status."""
    from rolelogic.language.diagnostics import in_order

    ordered = in_order(found)
    for diagnostic in ordered:
        print(diagnostic, file=sys.stderr)
    errors = sum(d.severity == "error" for d in ordered)
    counts = _counted(errors, "error"), _counted(len(ordered) - errors, "warning")
    print(f"{subject}:", ", ".join([*counts, *notes]), flush=True)
    return int(bool(ordered if strict else errors))


def _try_model(
    model: str, files: Sequence[str], examples: Sequence["Example"]
) -> tuple[list["Diagnostic"], int]:
    """What loading the model and labelling show, and how many of the examples pass."""
    from rolelogic.language.diagnostics import Diagnostic
    from rolelogic.models.folder import ModelFolder
    from rolelogic.tasks.dispatch import LabelOptions, task_of
    from rolelogic.tasks.roles.examples import failures

    logged: list[Diagnostic] = []

    def collect(record: logging.LogRecord) -> bool:
        own = [argument for argument in record.args or () if isinstance(argument, Diagnostic)]
        logged.extend(own)
        return not own

    log = logging.getLogger("rolelogic")
    log.addFilter(collect)
    try:
        labeller = task_of(ModelFolder.open(model)).example_labeller(LabelOptions(model, files))
    finally:
        log.removeFilter(collect)
    results = [failures(labeller, example) for example in examples]
    return logged + [fault for faults in results for fault in faults], results.count([])


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
