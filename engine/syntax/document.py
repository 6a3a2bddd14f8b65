"""What readers give and writers take: documents, their sentences, and frames over those."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from rolelogic.syntax.tree import Tree


@dataclass(frozen=True, slots=True)
class Argument:
    """The words `start` to `end` (exclusive) in a role, named as in PropBank: ARG0, R-ARGM-LOC.

    Each further piece of a discontinuous argument or trigger is an argument too: C-ARG1, C-V.
    """

    role: str
    start: int
    end: int
    score: float | None = None
    meaning: str | None = None  # what the frame files say of this role of this predicate


@dataclass(frozen=True, slots=True)
class Frame:
    """A predicate, which is the words `start` to `end`, with its arguments from left to right."""

    head: int  # the word that carries the lemma
    start: int
    end: int
    lemma: str  # with no sense number; empty where the input gives none
    arguments: Sequence[Argument] = ()

    def joined(self) -> list[tuple[str, list[Argument]]]:
        """Each role with its pieces, from left to right; the predicate's role is V.

        As in the CoNLL-2005 scorer, C-ARG1 continues the last ARG1, or else is an ARG1 itself.
        """
        groups: list[tuple[str, list[Argument]]] = []
        latest: dict[str, list[Argument]] = {}
        pieces = [Argument("V", self.start, self.end), *self.arguments]
        for piece in sorted(pieces, key=attrgetter("start")):
            role = piece.role.removeprefix("C-")
            if role != piece.role and role in latest:
                latest[role].append(piece)
            else:
                latest[role] = [piece]
                groups.append((role, latest[role]))
        return groups


@dataclass(frozen=True, slots=True)
class Dependencies:
    """For each word, its head (-1 for the root) and the relation to it."""

    heads: Sequence[int]
    relations: Sequence[str]


@dataclass(frozen=True, slots=True)
class Sentence:
    """Word `k` is the document's text from `offsets[k]` on: `text` starts at `offsets[0]`."""

    document: str
    number: int  # in its document, from 0
    text: str
    words: Sequence[str]  # as in the text: `(`, not `-LRB-`
    offsets: Sequence[int]
    tree: Tree | None = None  # None until the sentence is parsed
    frames: Sequence[Frame] | None = None  # None where the input names no predicates
    tags: Sequence[str] | None = None  # Penn tags that came without a tree
    lemmas: Sequence[str] | None = None
    dependencies: Dependencies | None = None
    origin: str = ""  # `file:line`, for messages
    entities: Sequence["Entity"] = ()  # for roles: those of the document that start here

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """The offsets in the document of the words `start` to `end`."""
        return self.offsets[start], self.offsets[end - 1] + len(self.words[end - 1])

    def phrase(self, start: int, end: int) -> str:
        """The text of the words `start` to `end`."""
        first, last = self.characters(start, end)
        return self.text[first - self.offsets[0] : last - self.offsets[0]]

    def mention(self, entity: "Entity") -> str:
        """The text of one of `entities`, as far as it is in this sentence."""
        return self.text[max(entity.start - self.offsets[0], 0) : entity.end - self.offsets[0]]

    def entities_in(self, start: int, end: int) -> list["Entity"]:
        """Those that start in the words `start` to `end`."""
        first, last = self.characters(start, end)
        return [entity for entity in self.entities if first <= entity.start < last]


@dataclass(frozen=True, slots=True)
class Entity:
    """A mention that came with the input, by character offsets."""

    type: str
    start: int
    end: int
    identifier: str = ""
    score: float | None = field(default=None, compare=False)  # the tagger's, if it found the name


@dataclass(frozen=True, slots=True)
class Document:
    """A text. A format of tokens has a line for each sentence, with a space between words.

    A long treebank or text comes in pieces: consecutive Documents of one id, whose sentence numbers
    and offsets run on. `text` is then the piece, which begins at offset `start` of the whole.
    """

    id: str
    text: str
    sentences: Sequence[Sentence] | None = None  # None until raw text is parsed
    breaks: Sequence[int] = ()  # offsets that no sentence crosses: titles, headings, paragraphs
    entities: Sequence[Entity] = ()
    origin: str = ""  # `file:line`, for messages
    start: int = 0
    first_sentence: int = 0  # the number that a piece of raw text begins with
    # By extension, the name and lines of the standoff files beside it; None if they are not read.
    standoff: Mapping[str, tuple[str, Sequence[str]]] | None = None
