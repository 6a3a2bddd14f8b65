"""From a model's folder to a checked program with its weights."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from rolelogic.grounding.compiler import Compiled, compile_program
from rolelogic.inference.weights import Weights
from rolelogic.language.diagnostics import in_order
from rolelogic.language.program import Program
from rolelogic.language.sources import Sources
from rolelogic.models import weights_file
from rolelogic.models.checked import Checked, cached
from rolelogic.models.fingerprints import Fingerprints, needs_training
from rolelogic.models.folder import ModelFolder


@dataclass(frozen=True, slots=True)
class Loaded:
    folder: ModelFolder
    sources: Sources  # written, added and mined
    compiled: Compiled
    weights: Weights

    @property
    def program(self) -> Program:
        return self.compiled.program


def load(
    model: str | Path,
    rules: Iterable[str | Path],
    evidence: Sequence[str],
    queries: Sequence[str],
) -> Loaded:
    """The input has facts of `evidence`, and the task reads `queries`. Warnings go to the log."""
    folder = ModelFolder.open(model)
    weights, trained = weights_file.read(folder.path / weights_file.NAME)
    added = list(map(str, rules))
    learned = sha256(trained.formulae.tobytes()).hexdigest(), trained.definitions
    key = folder.path, folder.manifest.rules, added, list(evidence), list(queries), learned
    sources, compiled = cached(key, lambda: _checked(folder, added, evidence, queries, trained))
    for warning in compiled.program.warnings:
        logging.getLogger("rolelogic").warning("%s", warning)
    return Loaded(folder, sources, compiled, weights)


def _checked(
    folder: ModelFolder,
    added: Sequence[str],
    evidence: Sequence[str],
    queries: Sequence[str],
    trained: Fingerprints,
) -> Checked:
    from rolelogic.language.checker import check

    sources = folder.with_mined(folder.sources(added))
    program = check(sources, evidence)
    program.warnings[:] = in_order([*program.warnings, *needs_training(program, trained)])
    # The task refuses a model that lacks one of the queries, and can say why.
    return sources, compile_program(program, [q for q in queries if q in program.predicates])
