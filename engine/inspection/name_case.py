"""The entity tagger's problem of a sentence, under inspection."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rolelogic.inspection.cases import Case, Meant, Node, Span, Subject
from rolelogic.language.formulae import Value
from rolelogic.syntax.document import Sentence
from rolelogic.tasks.events.names import NAMED, Tokens


def name_subject(sentence: Sentence) -> Subject:
    """Its sentence has the tagger's tokens for words."""
    tokens = Tokens.of(sentence)
    words = list(map(str, tokens.evidence.columns["form"][0]))
    cut = replace(sentence, words=words, offsets=tokens.starts, tree=None)
    return Subject(cut, tokens.evidence, detail=tokens)


@dataclass(frozen=True, kw_only=True)
class NameCase(Case):
    """A name is filed under its first token, as a label is under its trigger."""

    kinds: Collection[str]  # of entities

    LINK = TYPE = NAMED
    VARIABLE = "a"

    @cached_property
    def triggers(self) -> list[int]:
        return list(self.nodes)

    @cached_property
    def nodes(self) -> Mapping[int, Node]:
        return {t: Node(t, None, "token", word) for t, word in enumerate(self.sentence.words, 1)}

    def span(self, node: Value) -> Span:
        return int(node) - 1, int(node)

    def nodes_at(self, span: Span) -> list[int]:
        return [span[0] + 1, span[1]]

    @property
    def active(self) -> list[int]:
        return [self.parts(atom)[0] for atom in self.labels]

    @property
    def shown(self) -> bool:
        return self.trigger is None

    @property
    def heading(self) -> str:
        return f"{self.place} The names that the tagger finds"

    def answers_for(self, role: str) -> bool:
        return role in self.kinds

    def meant(self, role: str, nodes: Sequence[int]) -> Iterator[Meant]:
        yield NAMED, [(*nodes, role)]

    def is_link(self, atom: int) -> bool:
        return False

    def label(self, atom: int, trigger: int | None = None) -> str:
        (first, last, kind), tokens = self.parts(atom), self.subject.detail
        start, end = (at - tokens.starts[0] for at in tokens.characters(first, last))
        return f'{kind} "{self.sentence.text[start:end]}"'

    def outcome(self) -> Iterator[str]:
        yield ", ".join(map(self.label, self.labels)) or "(no names)"
