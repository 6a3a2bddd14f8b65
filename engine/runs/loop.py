"""The loop of `label`: batches go to the workers, and the parts of the output come back."""

import logging
from collections.abc import Callable, Generator, Iterator
from itertools import chain, islice

from rolelogic.formats.faults import Fault
from rolelogic.formats.inputs import has_text, nothing_to_label
from rolelogic.models.progress import progress as progress_bar
from rolelogic.models.workers import Workers
from rolelogic.runs.batches import Batch
from rolelogic.runs.isolation import outcomes
from rolelogic.runs.journal import Progress
from rolelogic.runs.plan import Plan


def labelled(
    plan: Plan, progress: Progress, done: Callable[[list[Fault]], None] = lambda faults: None
) -> Generator[str, None, None]:
    """From where `progress` stands. A batch is `done` when its last part has been taken."""
    batches: Iterator[Batch] = plan.input.batches(progress.position)
    if plan.cluster:
        batches = (batch.changed(plan.portable) for batch in batches)
    # A worker keeps a crash from the other documents. One document alone can do without.
    first = list(islice(batches, 2))
    apart = len(first) > 1 or any(len(batch.documents) > 1 for batch in first)
    with (
        Workers(plan.jobs, plan.cluster, apart) as workers,
        progress_bar("labelling", "sentences") as advance,
    ):
        for outcome in outcomes(workers, plan.job, chain(first, batches), progress.documents > 0):
            for fault in outcome.faults:
                logging.getLogger("rolelogic").error("%s", fault.message)
                progress.faults[fault.kind] = progress.faults.get(fault.kind, 0) + 1
            for part, sentences, _ in outcome.results:
                yield part
                progress.sentences += sentences
                advance(sentences)
            progress.position = outcome.batch.end
            progress.documents += outcome.labelled
            progress.rules_failed |= outcome.rules_failed
            progress.any_text = progress.any_text or any(map(has_text, outcome.batch.documents))
            done(outcome.faults)
    if not (progress.any_text or progress.faults):
        raise nothing_to_label(plan.input.names, plan.input.format)
