"""A roles model at work: documents in, documents with frames out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from rolelogic.errors import input_error
from rolelogic.formats.dictionaries import Dictionary
from rolelogic.models.loading import load
from rolelogic.models.reasoner import Decision, Reasoner
from rolelogic.syntax.document import Document, Sentence
from rolelogic.syntax.events import by_sentence, sentences_of
from rolelogic.tasks.dispatch import Labels
from rolelogic.tasks.roles import frames as roles
from rolelogic.tasks.roles.sequences import with_matches
from rolelogic.tasks.sequence_patterns import patterns_of

_SENTENCES = 512  # that cross into Prolog at once
BATCH_CHARACTERS = 20_000  # of the documents in a batch


class Labeller:
    """It can be sent to a worker until its first use, which loads the rules into Prolog."""

    def __init__(
        self,
        model: str | Path = "roles",
        rules: Iterable[str | Path] = (),
        dictionary: Dictionary | None = None,
        min_score: float | None = None,
    ) -> None:
        self._dictionary, self._least = dictionary, min_score
        self.loaded = load(model, rules, roles.EVIDENCE, roles.QUERIES)
        self.models = [self.loaded]
        roles.require_schema(self.loaded.folder, self.loaded.program)
        patterns_of(self.loaded.program, self.loaded.sources)  # A fault comes before the work.

    @cached_property
    def reasoner(self) -> Reasoner:
        return Reasoner(self.loaded.compiled, self.loaded.weights)

    def label(self, documents: Sequence[Document]) -> Labels[Document]:
        """Sentences and trees that the documents lack come from the parser."""
        documents = with_trees(self.named(documents))
        waiting = (s for document in documents for s in document.sentences or () if s.tree)
        decisions = self._decisions(waiting)
        labels: Labels[Document] = Labels([], [])
        for document in documents:
            sentences = []
            for sentence in document.sentences or ():
                if sentence.tree:
                    sentence, decision = next(decisions)
                    sentence = roles.with_frames(sentence, decision, self._least)
                    if decision.conflict:
                        labels.conflicts.append(conflict(sentence, decision, "roles"))
                sentences.append(sentence)
            labels.documents.append(replace(document, sentences=sentences))
        return labels

    def named(self, documents: Sequence[Document]) -> Sequence[Document]:
        """With the names of the dictionary among their entities."""
        return list(map(self._dictionary.under, documents)) if self._dictionary else documents

    def _decisions(self, sentences: Iterator[Sentence]) -> Iterator[tuple[Sentence, Decision]]:
        patterns = patterns_of(self.loaded.program, self.loaded.sources)
        while batch := [with_matches(s, patterns) for s in islice(sentences, _SENTENCES)]:
            decisions = self.reasoner.decide([evidence for _, evidence in batch])
            yield from zip((sentence for sentence, _ in batch), decisions, strict=True)


def with_trees(documents: Sequence[Document]) -> Sequence[Document]:
    """The parser is imported only when there is something to parse."""
    if all(
        document.sentences is not None and all(s.tree or not s.words for s in document.sentences)
        for document in documents
    ):
        return list(map(with_entities, documents))
    from rolelogic.syntax.parser import parse

    return list(map(with_entities, parse(documents, dependencies=False)))


def with_entities(document: Document) -> Document:
    if not document.entities:
        return document
    groups = iter(by_sentence(sentences_of(document), document.entities))
    own = [replace(s, entities=next(groups)) if s.words else s for s in document.sentences or ()]
    return replace(document, sentences=own)


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 1
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def conflict(sentence: Sentence, decision: Decision, labels: str) -> str:
    """The message for a sentence that is left without `labels`."""
    rules = ", ".join(map(str, decision.conflict))
    reason = f"these hard rules cannot all hold: {rules}"
    if decision.too_large:
        reason = "the sentence has more candidates than the limit allows; split it"
    problem = f"no {labels} were given, as {reason}\n  {' '.join(sentence.text.split())[:200]}"
    return str(input_error(sentence.origin or sentence.document, None, problem))
