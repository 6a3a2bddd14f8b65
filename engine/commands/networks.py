"""What `train`, `ground`, `explain` and `check` do when they are given a Markov logic program."""

import argparse
import logging
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rolelogic.commands import infer, options
from rolelogic.errors import RolelogicError
from rolelogic.formats.atomic import output_file

if TYPE_CHECKING:
    from rolelogic.language.diagnostics import Diagnostic
    from rolelogic.language.program import Weighted
    from rolelogic.tasks.networks.inference import Inference


def add_query(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--query",
        metavar="PREDICATE",
        action="append",
        default=[],
        help="of a Markov logic program, as for infer",
    )


def is_program(path: str) -> bool:
    """Whether this is a rule file, or a folder that was trained from one."""
    from rolelogic.models.folder import MANIFEST, MARKOV_LOGIC, ModelFolder

    if (Path(path) / MANIFEST).is_file():
        return ModelFolder.open(path).manifest.task == MARKOV_LOGIC
    return Path(path).suffix.lower() == ".mln"


def given(args: argparse.Namespace) -> bool:
    """For `ground` and `explain`: the program is the model, or the first input."""
    return is_program(str(args.model)) or is_program(args.inputs[0])


def refuse_options(args: argparse.Namespace, *names: str) -> None:
    """For any other model."""
    _refuse(args, names, "applies only")


def train(args: argparse.Namespace) -> int:
    from rolelogic.tasks.networks import training as network_training
    from rolelogic.tasks.networks.posing import Network, Question

    _refuse(args, ["adapt", "folds", "keep_schema", "input_format"])
    network = Network(args.model, args.rules)
    paths = [
        str(path)
        for name in map(Path, args.corpora)
        for path in (sorted(name.glob("*.db")) if name.is_dir() else ()) or [name]
    ]
    databases = [network.database([path], args.encoding) for path in paths]
    data = [{"corpus": Path(path).name} for path in paths]
    target = Path(args.output)
    counts = network_training.train(
        network, databases, Question(args.query), target, args.epochs, data
    )
    notes = [
        f"Trained {target} on {counts['gold']:,} true atoms in {len(paths):,} database(s).",
        "Every formula had a weight, so all were learned anew." * network.relearns,
        f"Training left out {counts['forbidden']:,} that break a hard formula."
        * bool(counts["forbidden"]),
        f"The weights are listed in {target / network_training.WEIGHTS_TABLE}.",
    ]
    logging.getLogger("rolelogic").info("%s", " ".join(filter(None, notes)))
    return 0


def ground(args: argparse.Namespace) -> int:
    from rolelogic.inspection.listing import names
    from rolelogic.inspection.networks import SHOWN_GROUNDINGS, ground_lines
    from rolelogic.language.formulae import And, mentions

    _refuse(args, ["export", "show", "sentence", "trigger", "input_format"])
    inference = _inference(args, [args.query] if args.query else [])

    def chosen(formula: "Weighted") -> bool:
        used = not args.predicate or mentions(And((formula.guard, formula.core)), args.predicate)
        return used and (not args.rule or any(names(rule, formula.place) for rule in args.rule))

    most = 0 if args.summary else None if args.all else SHOWN_GROUNDINGS
    _write(args.output, ground_lines(inference, chosen, most))
    return 0


def explain(args: argparse.Namespace) -> int:
    from rolelogic.inspection.networks import explain_lines
    from rolelogic.tasks.networks.inference import verdict
    from rolelogic.tasks.networks.supervision import effort_for, supervised

    _refuse(args, ["fact", "sentence", "trigger", "input_format"])
    effort = effort_for(args.time_limit)
    asked = ["{}({})".format(*args.why_not)] if args.why_not else []
    inference = _inference(args, [*args.query, *asked])
    with supervised(effort):
        outcome = inference.run(effort)
    _write(args.output, explain_lines(inference, outcome, args.all))
    print(verdict(outcome, effort), file=sys.stderr)
    return 0


def to_check(args: argparse.Namespace) -> list[str]:
    """For `check`: the model if it is a program, or the files if each is one by itself."""
    if is_program(args.model):
        return [args.model]
    if not args.files or args.rules or args.model != "roles":
        return []
    from rolelogic.models.folder import ModelFolder
    from rolelogic.tasks.networks.posing import stands_alone

    model = ModelFolder.open(args.model).sources
    alone = (
        is_program(f) if Path(f).is_dir() else stands_alone(Path(f), model) for f in args.files
    )
    return args.files if all(alone) else []


def faults(program: str, programs: Sequence[str], args: argparse.Namespace) -> list["Diagnostic"]:
    """Without evidence, so a constant or a predicate that only the evidence has goes unchecked."""
    from rolelogic.language.diagnostics import RuleError
    from rolelogic.tasks.networks.posing import Network

    try:
        network = Network(program, [*args.rules, *(f for f in args.files if f not in programs)])
        return network.warnings(network.outline())
    except RuleError as error:
        return error.diagnostics


def configure_inspection(parser: argparse.ArgumentParser, solves: bool) -> None:
    infer.add_worlds(parser)
    if solves:
        add_query(parser)
        infer.add_time_limit(parser)


def _refuse(args: argparse.Namespace, names: Iterable[str], scope: str = "does not apply") -> None:
    for name in names:
        if getattr(args, name, None):
            option = "--" + name.replace("_", "-")
            raise RolelogicError(f"error: {option} {scope} to a Markov logic program")


def _inference(args: argparse.Namespace, query: Sequence[str]) -> "Inference":
    from rolelogic.tasks.networks.inference import Inference
    from rolelogic.tasks.networks.posing import Network, Question

    program, *evidence = [args.model] * is_program(str(args.model)) + args.inputs
    options.refuse_overwriting(args.output, [program, *evidence, *args.rules])
    network = Network(program, args.rules)
    database = network.database(evidence, args.encoding)
    posed = network.pose([database], Question(query, args.open, args.closed))
    return Inference(posed, network.weights)


def _write(output: str | None, lines: Iterable[str]) -> None:
    with output_file(output) as stream:
        stream.writelines(f"{line}\n" for line in lines)
