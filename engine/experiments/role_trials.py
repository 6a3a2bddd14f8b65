"""One configuration of the thesis, trained and scored on one resample (chapter 3)."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import process_time

import numpy as np

from rolelogic.evaluation.resampling import Split
from rolelogic.evaluation.roles import Scores, score
from rolelogic.experiments.memory import peak_megabytes
from rolelogic.grounding.ground_program import Atoms
from rolelogic.language.sources import Sources, shipped_sources
from rolelogic.learning.settings import Settings
from rolelogic.models.reasoner import Reasoner
from rolelogic.models.training import BATCH, train
from rolelogic.models.workers import Workers
from rolelogic.syntax.document import Sentence
from rolelogic.tasks.roles import frames as roles
from rolelogic.tasks.roles.corpus import corpus

# Each is a file of rules/experiments/.
CONFIGURATIONS = (
    "basic",
    "basic+manual-patterns",
    "basic+patterns",
    "basic+collective",
    "basic+patterns+collective",
)


@dataclass(frozen=True, slots=True)
class Trial:
    """Times are CPU seconds, and sizes the process's peak in megabytes."""

    scores: Scores
    training_propositions: int
    gold: int  # labels of the test set
    proposed: int  # those of them that were candidates
    candidates: int
    training_time: float  # mining, grounding and learning
    labelling_time: float
    memory: float
    idle_memory: float  # before training: the libraries, the rules and the corpus


def rules_of(configuration: str) -> Sources:
    return shipped_sources(Path("experiments", f"{configuration}.mln"))


def trial(sources: Sources, sides: Split) -> Trial:
    """For a process that does nothing else, since it reports that process's memory."""
    gc.freeze()  # so that the collector's walks over the corpus are not timed
    idle = peak_megabytes()
    # Not the shipped model's settings: tuning that model must not change the experiment.
    settings = Settings(epochs=5, min_count=2)
    start = process_time()
    trained = train(sources, corpus(sides.training), settings, Workers(1))
    training_time = process_time() - start
    reasoner = Reasoner(trained.program, trained.weights, roles.QUERIES)
    predicted: list[Sentence] = []
    found: list[bool] = []
    labelling_time, candidates = 0.0, 0
    for k in range(0, len(sides.test), BATCH):
        batch = sides.test[k : k + BATCH]
        start = process_time()
        reasoning = reasoner.reason([roles.evidence(sentence) for sentence in batch])
        predicted += map(roles.with_frames, batch, reasoner.decisions(reasoning))
        labelling_time += process_time() - start
        found += _proposed(batch, reasoning.ground.atoms)
        candidates += len(reasoning.ground.atoms)
    return Trial(
        scores=score(zip(sides.test, predicted, strict=True)),
        training_propositions=sum(len(sentence.frames or ()) for sentence in sides.training),
        gold=len(found),
        proposed=sum(found),
        candidates=candidates,
        training_time=training_time,
        labelling_time=labelling_time,
        memory=peak_megabytes(),
        idle_memory=idle,
    )


def _proposed(sentences: Sequence[Sentence], atoms: Atoms) -> Iterator[bool]:
    """For each gold label, whether it is a candidate."""
    for k, sentence in enumerate(sentences):
        candidates = set(atoms.named(np.arange(atoms.starts[k], atoms.starts[k + 1])))
        for row in roles.labelled(sentence).gold[roles.HIDDEN]:
            yield (roles.HIDDEN, row) in candidates
