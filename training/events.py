"""Rebuild the weights, the dictionaries and the path grammars of rules/events/.

Run `python -m training.events CORPORA`. Only training splits are read.
"""

import argparse
import logging
from collections.abc import Set
from pathlib import Path

from rolelogic.formats.standoff_events import read_corpus
from rolelogic.models.folder import ModelFolder
from rolelogic.models.training import Trained, reach
from rolelogic.models.workers import all_cores
from rolelogic.tasks.dispatch import TrainOptions
from rolelogic.tasks.events.intake import annotated_documents
from rolelogic.tasks.events.training import train_events

CORPORA = ("ge09/train", "ge13/train")
NAMES = "id11/train"  # Only the tagger learns from it.
DATA = [
    dict(zip(("corpus", "events by", "licence"), row, strict=True))
    for row in (
        ("BioNLP 2009 GENIA events, training split", "GENIA Project", "CC BY 3.0"),
        ("BioNLP 2013 GENIA events, training split", "DBCLS", "CC BY 3.0"),
    )
] + [
    {
        "corpus": "BioNLP 2011 infectious diseases, training split",
        "proteins by": "the task's organisers",
        "licence": "CC BY 3.0",
    },
    {
        "corpus": "Symbols of human genes, from Bioconductor's org.Hs.eg.db",
        "symbols by": "NCBI Gene",
        "licence": "Artistic-2.0",
    },
]


def train(corpora: Path, target: Path, jobs: int, left_out: Set[str] = frozenset()) -> Trained:
    """`left_out` has the ids of documents that the model is not to see."""
    model = ModelFolder.open("events")
    folders, settings = [corpora / name for name in CORPORA], model.manifest.training
    options = TrainOptions(
        folders, target, model, model.sources(), settings, DATA, jobs=jobs, keep_schema=True
    )
    documents = [item for item in annotated_documents(options) if item.document.id not in left_out]
    named = [item.document for item in read_corpus([corpora / NAMES])]
    return train_events(documents, options, named)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("-o", "--output", type=Path, help="default: the shipped model")
    parser.add_argument("--jobs", type=int, default=all_cores())
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    target = args.output or ModelFolder.open("events").path
    print(reach(train(args.corpora, target, args.jobs).counts))


if __name__ == "__main__":
    main()
