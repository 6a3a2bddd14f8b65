"""Learning the weights of a user's program from databases, each of which is one example."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from rolelogic.errors import input_error
from rolelogic.formats.atomic import output_folder
from rolelogic.formats.databases import Database
from rolelogic.formats.spreadsheets import append_tsv
from rolelogic.grounding.grounder import Grounder
from rolelogic.inference.scoring import key_and_scale
from rolelogic.language import extents
from rolelogic.language.formulae import And, Variable, atoms
from rolelogic.language.program import Weighted
from rolelogic.learning.examples import Labelled, ground_examples
from rolelogic.learning.mira import Learner
from rolelogic.learning.settings import Settings
from rolelogic.models import folder, weights_file
from rolelogic.models.fingerprints import fingerprints
from rolelogic.models.progress import progress
from rolelogic.tasks.networks.posing import Network, Posed, Question

WEIGHTS_TABLE = "weights.tsv"
_UPDATES, _LEAST_EPOCHS = 30, 10  # a database gives one update in each epoch
_MOST_LISTED = 200_000  # combinations of the `+` variables of one formula


def train(
    network: Network,
    databases: Sequence[Database],
    question: Question,
    target: Path,
    epochs: int | None = None,
    data: Sequence[Mapping[str, Any]] = (),
) -> Counter[str]:
    """Write the model to `target`. Gives the counts of `learning.examples.Examples`."""
    posed = network.pose(databases, question, training=True)
    if not any(formula.learned for formula in posed.program.formulae):
        problem = "there is nothing to learn: no formula without a weight has a query predicate"
        raise input_error(network.path, None, problem)
    settings = network.folder.manifest.training if network.folder else None
    settings = settings or Settings(max(_LEAST_EPOCHS, _UPDATES // len(databases)))
    settings = replace(settings, epochs=epochs or settings.epochs)
    query = list(posed.patterns)
    manifest = folder.Manifest(folder.MARKOV_LOGIC, training=settings, data=data, query=query)
    model = folder.ModelFolder(network.path if network.folder else network.path.parent, manifest)
    folder.copies(network.sources, model.path, target)  # A refusal comes before the work.
    with output_folder(target) as draft:
        grounder = Grounder(posed.program)
        problems = dict(enumerate(map(Labelled, posed.problems, posed.true)))
        learner = Learner(grounder, [ground_examples(grounder, problems)], settings)
        if learner.counts["gold"] == learner.counts["no candidate"]:
            problem = f"there is nothing to learn: no atom of {', '.join(query)} is true"
            raise input_error(network.path, None, f"{problem} in the databases")
        with progress("learning", "steps", settings.epochs * len(learner.steps)) as advance:
            weights = learner.train(lambda: advance(1))
        encoded = weights_file.encode(weights, fingerprints(posed.program))
        folder.write(draft, target, model, network.sources, {}, (weights_file.NAME, encoded))
        rows = _table(posed, weights.global_weights)
        append_tsv(draft / WEIGHTS_TABLE, ("weight", "rule", "formula"), rows)
    return learner.counts


def _table(posed: Posed, weights: Mapping[int, float]) -> Iterator[tuple[float, str, str]]:
    """For people to read. Of a formula with `+`, only the weights that are not 0."""
    for formula in (f for f in posed.program.formulae if f.learned):
        domains = [_values(posed, formula, name) for name in formula.salts]
        if math.prod(map(len, domains)) > _MOST_LISTED:
            continue
        for row in product(*domains):
            values = dict(zip(formula.salts, row, strict=True))
            key, _ = key_and_scale(formula, [values.get(name, "0") for name in formula.variables])
            if key in weights or not values:
                place = f"{Path(formula.place.source.name).name}:{formula.place.line}"
                yield float(f"{weights.get(key, 0.0):.6g}"), place, posed.formula(formula, values)


def _values(posed: Posed, formula: Weighted, variable: str) -> list[str]:
    predicates = posed.program.predicates
    kinds = [
        kind
        for atom in atoms(And((formula.guard, formula.core)))
        if atom.predicate in predicates
        for term, kind in zip(atom.parts, predicates[atom.predicate].types, strict=True)
        if term == Variable(variable)
    ]
    rows = (r for p in posed.problems for k in kinds[:1] for r in p.facts[extents.domain(k)])
    return sorted({str(value) for (value,) in rows})
