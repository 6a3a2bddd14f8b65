"""Training a model of any task: mine its rules, ground its examples once, and learn weights."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from rolelogic.errors import RolelogicError
from rolelogic.grounding.grounder import Grounder
from rolelogic.inference.weights import Weights
from rolelogic.language.checker import check
from rolelogic.language.program import Program
from rolelogic.language.sources import Sources
from rolelogic.learning.examples import Labelled, ground_examples
from rolelogic.learning.mining import Miner
from rolelogic.learning.mira import Learner
from rolelogic.learning.priors import bar_unannotated, summed
from rolelogic.learning.settings import Settings
from rolelogic.models.adapting import Start
from rolelogic.models.folder import mined_addresses
from rolelogic.models.progress import progress
from rolelogic.models.workers import Workers

Item = TypeVar("Item")
BATCH = 256


@dataclass(frozen=True, slots=True)
class Corpus(Generic[Item]):
    """`labelled` turns an item into a problem. It is a plain function, as workers get it."""

    items: Sequence[Item]
    labelled: Callable[[Item], Labelled]
    evidence: Sequence[str]  # the predicates that the problems have facts of


@dataclass(frozen=True, slots=True)
class Trained:
    sources: Sources  # with the mined rules
    program: Program
    mined: dict[Path, str]
    weights: Weights
    counts: Counter[str]  # see `Examples.counts`


@dataclass(slots=True)
class _Job:
    corpus: Corpus[Any]
    work: Callable[[Mapping[int, Labelled]], Any]

    def __call__(self, numbers: Sequence[int]) -> Any:
        return self.work({n: self.corpus.labelled(self.corpus.items[n]) for n in numbers})


def _over(corpus: Corpus[Any], work: Any, workers: Workers, seed: int, doing: str) -> Iterator[Any]:
    order = list(range(len(corpus.items)))
    random.Random(seed).shuffle(order)
    chunks = [order[k : k + BATCH] for k in range(0, len(order), BATCH)]
    with progress(doing, "batches", len(chunks)) as advance:
        for result in workers.map(_Job(corpus, work), chunks):
            advance(1)
            yield result
    workers.close()  # What comes next needs the memory.


def mine(
    sources: Sources, corpus: Corpus[Any], workers: Workers, start: Start | None = None
) -> dict[Path, str]:
    """The text of each file of mined rules, by its address in the model."""
    miner = Miner(sources, corpus.evidence)
    if not miner:
        return {}
    addresses = mined_addresses(sources)
    files = {file.source.rank: file.address.as_posix() for file in sources.files}
    lines: dict[Path, list[str]] = {}
    for mining, rules in miner.rules(_over(corpus, miner.ask, workers, 0, "mining")):
        rank = mining.place.source.rank
        name = files.get(rank, mining.place.source.name)
        header = [
            f"// Mined for the `mine` statements of {name}. Training writes this file anew:",
            "// to keep a rule whatever the corpus, move it to a file of your own.",
        ]
        here = lines.setdefault(addresses.get(rank, Path(f"mined/{rank}.mln")), header)
        options = ", ".join(f"{option} = {value}" for option, value in mining.options.items())
        here += ["", f"// {len(rules)} with {options}", *rules]
    texts = {address: "\n".join(text) + "\n" for address, text in lines.items()}
    return start.extended(texts) if start else texts


def train(
    sources: Sources,
    corpus: Corpus[Any],
    settings: Settings,
    workers: Workers,
    start: Start | None = None,
) -> Trained:
    """`sources` are the written rules, without what was mined before."""
    mined, prior = mine(sources, corpus, workers, start), start.weights if start else None
    sources = sources.copy()
    for address, text in mined.items():
        sources.add_text(text, address.as_posix())
    grounder = Grounder(check(sources, corpus.evidence))
    grounding = partial(ground_examples, Grounder(grounder.compiled), prior=prior)
    batches = _over(corpus, grounding, workers, settings.seed, "grounding")
    learner = Learner(grounder, batches, settings)
    if learner.counts["gold"] == learner.counts["no candidate"]:
        raise RolelogicError(
            "error: there is nothing to learn: no label of the corpus is a candidate"
        )
    if prior:
        learner.start_from(prior.global_weights)
        if barred := bar_unannotated(learner.steps):
            note = "not annotated, and so not taken as wrong"
            logging.getLogger("rolelogic").info("%s", f"Labels {note}: {', '.join(barred)}")
    with progress("learning", "steps", settings.epochs * len(learner.steps)) as advance:
        weights = learner.train(lambda: advance(1))
    grounder.forget()
    weights = summed(prior, weights) if prior else weights
    return Trained(sources, grounder.program, mined, weights, learner.counts)


def reach(counts: Counter[str]) -> str:
    """What `Trained.counts` means to a user."""
    return (
        f"Of {counts['gold']:,} gold labels, {counts['no candidate']:,} are no candidate and "
        f"{counts['forbidden']:,} break a hard rule; training left those out."
    )
