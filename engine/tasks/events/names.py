"""The entity tagger's problems. `named(a, b, "Protein")` makes a name of the tokens a to b."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from zlib import crc32

from rolelogic.grounding.storage import Evidence
from rolelogic.language.program import Row
from rolelogic.learning.examples import Labelled
from rolelogic.models.reasoner import Decision
from rolelogic.syntax.document import Document, Entity, Sentence
from rolelogic.syntax.events import by_sentence, sentences_of
from rolelogic.syntax.spelling import shape, spelled

NAMED = "named"

# Finer than the parser's words, as a name may end inside one: "CD4+", "p53-/-", "p21(ras)".
_TOKEN = re.compile(r"[^\W_]+(?:[._][^\W_]+)*|\S")
# The percentage of a word's occurrences that training hides, by the documents that have the word.
_WITHHELD = {1: 70, 2: 50, 3: 40, 4: 30, 5: 20, 6: 20}


@dataclass(frozen=True, slots=True)
class Tokens:
    """A sentence as the tagger reads it: before the parser, which it spares many sentences."""

    starts: Sequence[int]
    ends: Sequence[int]
    evidence: Evidence

    @classmethod
    def of(cls, sentence: Sentence) -> "Tokens":
        base, found = sentence.offsets[0], list(_TOKEN.finditer(sentence.text))
        starts, ends = [base + m.start() for m in found], [base + m.end() for m in found]
        spellings = [_spelling(match[0]) for match in found]
        columns = {
            name: [[spelling[k] for spelling in spellings]]
            for k, name in enumerate(("form", "word", "characters"))
        }
        columns["joint"] = [[" " * (a != b) for a, b in zip([-1, *ends], starts, strict=False)]]
        return cls(starts, ends, Evidence({"stage": [("entities",)]}, columns=columns))

    @property
    def words(self) -> Iterator[str]:
        return map(str, self.evidence.columns["word"][0])

    def characters(self, first: int, last: int) -> tuple[int, int]:
        return self.starts[first - 1], self.ends[last - 1]

    def atoms(self, entities: Iterable[Entity]) -> list[Row]:
        """Of entities that overlap, the longest is kept. One that cuts a token has no atom."""
        firsts, lasts = ({at: t for t, at in enumerate(x, 1)} for x in (self.starts, self.ends))
        kept: list[tuple[int, int, str]] = []
        for entity in sorted(entities, key=lambda item: item.start - item.end):
            a, b = firsts.get(entity.start), lasts.get(entity.end)
            if a and b and all(d < a or b < c for c, d, _ in kept):
                kept.append((a, b, entity.type))
        return list(kept)

    def names(self, decision: Decision) -> list[Entity]:
        atoms = zip(decision.atoms, decision.scores, strict=True)
        return [
            Entity(str(kind), *self.characters(int(a), int(b)), score=score)
            for (a, b, kind), score in sorted((r, x) for (name, r), x in atoms if name == NAMED)
        ]


@lru_cache(maxsize=1 << 13)
def _spelling(text: str) -> tuple[str, str, str]:
    form = spelled(text)
    return form, spelled(text.lower()), shape(form)


def name_problems(documents: Sequence[Document], kinds: Mapping[str, str]) -> Iterator[Labelled]:
    """What the tagger learns from documents that have their sentences and entities.

    `kinds` has the types of entity to learn, each with the schema's name for it.
    """
    groups = [list(map(Tokens.of, sentences_of(document))) for document in documents]
    spread = Counter(w for group in groups for w in {w for tokens in group for w in tokens.words})
    for document, group in zip(documents, groups, strict=True):
        entities = by_sentence(sentences_of(document), document.entities)
        for tokens, own in zip(group, entities, strict=True):
            gold = tokens.atoms(replace(e, type=kinds[e.type]) for e in own if e.type in kinds)
            withheld = [
                (t,)
                for t, word in enumerate(tokens.words, 1)
                if _chance(tokens.starts[0], word) < _WITHHELD.get(spread[word], 0)
            ]
            facts: dict[str, Iterable[Row]] = {
                **tokens.evidence.facts,
                "training": [()],
                "withheld": withheld,
                "annotated_name": [row[:2] for row in gold],
            }
            yield Labelled(replace(tokens.evidence, facts=facts), {NAMED: gold})


def _chance(sentence: int, word: str) -> int:
    """From 0 to 99, and the same in every run."""
    return crc32(f"{sentence} {word}".encode(errors="replace")) % 100
