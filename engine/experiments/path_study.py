"""The path experiment on a corpus of events: a classifier for each event type and role."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rolelogic.errors import RolelogicError
from rolelogic.evaluation.roles import Counts
from rolelogic.models.progress import progress
from rolelogic.paths.classifier import FOLDS
from rolelogic.paths.experiment import HELD_OUT, Configuration, Example, Setup, compare
from rolelogic.paths.model import PathModel
from rolelogic.syntax.events import EventDocument, Schema, links, observed_schema
from rolelogic.tasks.events.link_candidates import candidates

Relation = tuple[str, str]  # an event type and a role


@dataclass(frozen=True, slots=True)
class Result:
    """One classifier on its test paths."""

    counts: Counts
    paths: int
    cost: float

    @property
    def right(self) -> int:
        return self.paths - self.counts.excess - self.counts.missed


@dataclass(frozen=True, slots=True)
class Study:
    """The results leave out a relation that has no candidate in the test."""

    training: Mapping[Relation, Sequence[Example]]
    results: Mapping[Configuration, Mapping[Relation, Result]]
    links: int  # in the test, with those that are no candidates
    featured: str
    models: Mapping[tuple[str, Relation], Sequence[PathModel]]  # of that grammar, by method


def study(
    training: Sequence[EventDocument],
    test: Sequence[EventDocument],
    roles: Collection[str],
    setup: Setup,
) -> Study:
    """The training documents say which types take which arguments."""
    schema = observed_schema(link for each in training for link in links(each.events, roles))
    known, asked = _examples(training, schema), _examples(test, schema)
    relations = [relation for relation in schema if known[relation] and asked[relation]]
    if not relations:
        raise RolelogicError(
            f"error: the corpora share no event type with a {' or '.join(roles)} in its trigger's "
            "sentence; check the annotation, or name its roles with --role"
        )
    results: dict[Configuration, dict[Relation, Result]] = {}
    models = {}
    with progress("comparing", "relations", len(relations)) as advance:
        for relation in relations:
            gold = np.array([example.label for example in asked[relation]])
            paths = [example.path for example in asked[relation]]
            for outcome in compare(known[relation], paths, setup):
                said, configuration = outcome.predicted, outcome.configuration
                counts = Counts(*(int(x.sum()) for x in (said & gold, said & ~gold, gold & ~said)))
                result = Result(counts, len(gold), outcome.cost)
                results.setdefault(configuration, {})[relation] = result
                if configuration.grammar == setup.featured and configuration.method != HELD_OUT:
                    models[configuration.method, relation] = outcome.models
            advance(1)
    total = sum(len(links(each.events, roles)) for each in test)
    return Study(known, results, total, setup.featured, models)


def _examples(corpus: Sequence[EventDocument], schema: Schema) -> dict[Relation, list[Example]]:
    examples: dict[Relation, list[Example]] = {relation: [] for relation in schema}
    for number, each in enumerate(corpus):
        gold = links(each.events, {role for _, role in schema})
        for candidate in candidates(each.document, each.triggers, schema):
            link = candidate.link
            example = Example(candidate.path, link in gold, number % FOLDS)
            examples[link.trigger.type, link.role].append(example)
    return examples
