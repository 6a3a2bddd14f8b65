"""Rebuild the weights and the mined rules of rules/roles/: `python -m training.roles CORPORA`.

Only training splits are read. docs/figures.md gives the reason for each part of the corpus.
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rolelogic.evaluation.roles import verbal_only
from rolelogic.formats.inputs import read_documents
from rolelogic.models.folder import ModelFolder
from rolelogic.models.saving import train_into
from rolelogic.models.training import reach
from rolelogic.models.workers import all_cores
from rolelogic.syntax.document import Document, Sentence
from rolelogic.syntax.parser import parse
from rolelogic.tasks.roles.corpus import corpus, read_sentences
from rolelogic.tasks.roles.derived import derive

DERIVED = 4000  # sentences of each biomedical treebank
HUMAN, RULES = "the PropBank project", "rule-derived, by rules/derived/"
DATA = [
    dict(zip(("corpus", "trees by", "roles", "licence"), row, strict=True))
    for row in (
        ("English Web Treebank, training split", "LDC", HUMAN, "CC BY-SA 4.0"),
        ("MASC", "American National Corpus", HUMAN, "CC BY-SA 4.0; text reported as CC BY 3.0"),
        ("GENIA treebank, training split", "GENIA Project", RULES, "CC BY 3.0"),
        ("CRAFT, training split", "University of Colorado", RULES, "CC BY 3.0"),
    )
]


def reparsed(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The same words and frames, under the trees that the parser gives."""
    bare = [replace(sentence, tree=None, tags=None) for sentence in sentences]
    (document,) = parse([Document("", "", bare)], dependencies=False)
    return list(document.sentences or ())


def derived(treebank: Path) -> list[Sentence]:
    trees = [s for document in read_documents([treebank]) for s in document.sentences or ()]
    sample = random.Random(0).sample([sentence for sentence in trees if sentence.tree], DERIVED)
    found = [sentence for sentence in derive(sample) if sentence.frames]
    return found[::2] + reparsed(found[1::2])


def sentences(corpora: Path) -> list[Sentence]:
    web = read_sentences([corpora / "ewt" / "train.conll"])
    found = web + read_sentences(sorted((corpora / "masc").glob("*.conll")))
    found += reparsed([s for s in map(verbal_only, web) if s.frames])
    for name in ("genia", "craft"):
        found += derived(corpora / name / "train.trees")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("-o", "--output", type=Path, help="default: the shipped model")
    args = parser.parse_args()
    model = ModelFolder.open("roles")
    trained = train_into(
        args.output or model.path,
        model,
        model.sources(),
        corpus(sentences(args.corpora)),
        model.manifest.training,
        DATA,
        all_cores(),
    )
    print(reach(trained.counts))


if __name__ == "__main__":
    main()
