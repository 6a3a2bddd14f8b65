"""The options that several commands share."""

import argparse
import os
from collections.abc import Iterable
from pathlib import Path

from rolelogic.errors import input_error
from rolelogic.models.workers import all_cores


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def add_model(parser: argparse.ArgumentParser) -> None:
    """`args.model` and `args.rules`."""
    parser.add_argument(
        "--model", default="roles", help="roles (the default), events, or a folder made by train"
    )
    parser.add_argument(
        "--rules",
        metavar="FILE",
        action="append",
        default=[],
        help="add a rule file to the model; may be repeated",
    )


def add_reading(parser: argparse.ArgumentParser) -> None:
    """`args.input_format` and `args.encoding`."""
    parser.add_argument("--input-format", metavar="F", help="default: recognised by content")
    parser.add_argument("--encoding", default="utf-8", help="of the input (default: utf-8)")


def add_jobs(parser: argparse.ArgumentParser) -> None:
    """`args.jobs`."""
    parser.add_argument(
        "--jobs",
        metavar="N",
        type=positive,
        default=all_cores(),
        help="worker processes (default: all cores)",
    )


def refuse_overwriting(output: str | None, inputs: Iterable[str]) -> None:
    """A slip in `-o` must not cost the user an input, or the annotation that lies beside it."""
    if output is None or not (os.path.isfile(output) or os.path.isdir(output)):
        return
    for given in filter(os.path.exists, inputs):
        if any(os.path.samefile(output, path) for path in (given, Path(given).resolve().parent)):
            raise input_error(output, None, f"this would overwrite {given}; choose another -o")
