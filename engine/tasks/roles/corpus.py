"""Reading sentences with their roles, to learn from."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rolelogic.errors import input_error, warn
from rolelogic.formats import brat_roles
from rolelogic.formats.inputs import read_documents
from rolelogic.formats.textfile import beside
from rolelogic.models.training import Corpus
from rolelogic.syntax.document import Document, Sentence
from rolelogic.tasks.roles import frames as roles
from rolelogic.tasks.roles.labeller import batches, with_trees


def corpus(sentences: Sequence[Sentence]) -> Corpus[Sentence]:
    return Corpus(sentences, roles.labelled, roles.EVIDENCE)


def read_sentences(
    inputs: Sequence[str | Path], input_format: str | None = None, encoding: str = "utf-8"
) -> list[Sentence]:
    """The sentences that have predicates, each with a tree. Every input must have some roles."""
    sentences: list[Sentence] = []
    for given in inputs:
        found = [
            sentence
            for document in documents(given, input_format, encoding)
            for sentence in document.sentences or ()
            if sentence.frames and sentence.tree
        ]
        if not any(frame.arguments for sentence in found for frame in sentence.frames or ()):
            kinds = "CoNLL columns, PropBank pointers, or brat with roles"
            raise input_error(given, None, f"there are no roles to learn from; give {kinds}")
        sentences += found
    return sentences


def documents(
    given: str | Path,
    input_format: str | None,
    encoding: str,
    parse: Callable[[Sequence[Document]], Sequence[Document]] = with_trees,
) -> Iterator[Document]:
    """With their trees, and with their roles where they have any."""
    found = read_documents([given], input_format=input_format, encoding=encoding, roles=True)
    for batch in batches(found):
        for raw, document in zip(batch, parse(batch), strict=True):
            annotated = raw.sentences is None and beside(Path(raw.origin), ".ann")
            yield _with_roles(document, Path(raw.origin), encoding) if annotated else document


def _with_roles(document: Document, path: Path, encoding: str) -> Document:
    """An `.ann` that has only entities leaves the predicates to be found."""
    annotated, lost = brat_roles.read_roles(path, document, encoding)
    if lost.predicates or lost.arguments:
        warn(str(path), str(lost))
    return annotated if any(s.frames for s in annotated.sentences or ()) else document
