"""A sentence as the facts that rules/events/evidence.mln declares.

Its nodes are numbered from 1: the tokens, then a second reading of each token, for a word that
names two events, and then the entities.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat

from rolelogic.grounding.storage import Evidence
from rolelogic.language.formulae import Value
from rolelogic.language.program import Row
from rolelogic.paths.dependencies import WordTree, head_of, split_words
from rolelogic.syntax.document import Document, Entity, Sentence
from rolelogic.syntax.events import Trigger, by_sentence, sentences_of
from rolelogic.syntax.lemmas import lemma
from rolelogic.syntax.spelling import spelled

EVIDENCE = (
    *("event_at", "event_argument", "event_mark", "semantic_role", "signs_after"),
    *("trigger_score", "link_score", "name_score"),
    *("sequence_span", "sequence_event", "sequence_link"),
    *("stage", "form", "word", "characters", "joint", "training", "withheld", "annotated_name"),
    *("lemma", "tag", "head", "relation", "anchor", "second_reading"),
    *("entity", "identifier", "extent", "in_entity", "triggers_given", "given_type"),
    *("proposed_trigger", "path_analysis", "found_event", "found_link"),
)

_Columns = dict[str, Sequence[Sequence[Value | None]]]


@dataclass(frozen=True, slots=True)
class Scene:
    """`tree` has the tokens: the sentence's words, cut at hyphens and at the edges of entities."""

    sentence: Sentence
    tree: WordTree
    tags: Sequence[str]
    entities: Mapping[int, Entity]
    columns: _Columns
    given: Mapping[int, Trigger] | None = None  # None where the triggers are to be found
    facts: Mapping[str, Sequence[Row]] = field(default_factory=dict)  # more, for every stage

    def with_facts(self, **facts: Sequence[Row]) -> "Scene":
        return replace(self, facts={**self.facts, **facts})

    def evidence(self, stage: str, **facts: Iterable[Row]) -> Evidence:
        facts |= {**self.facts, "stage": [(stage,)]}
        if self.given is not None:
            facts["triggers_given"] = [()]
            facts["given_type"] = [(node, item.type) for node, item in self.given.items()]
        return Evidence(facts, columns=self.columns)

    def characters(self, first: int, last: int) -> tuple[int, int]:
        """The offsets of the tokens `first` to `last`."""
        return self.tree.starts[first - 1], self.tree.ends[last - 1]

    def token(self, node: int) -> int:
        """The token of either of its readings."""
        return (node - 1) % len(self.tags) + 1

    def tokens(self, mention: Entity | Trigger) -> range:
        return _tokens(self.tree, mention)


def with_dependencies(documents: Sequence[Document], sparing: bool = False) -> Sequence[Document]:
    """`sparing` leaves unparsed the sentences with no entity.

    The parser is imported only when there is something to parse.
    """
    if all(d.sentences is not None and all(map(_is_parsed, d.sentences)) for d in documents):
        return documents
    from rolelogic.syntax.parser import parse

    def choose(document: Document) -> Iterator[bool]:
        groups = iter(by_sentence(sentences_of(document), document.entities))
        for sentence in document.sentences or ():
            has_entity = bool(sentence.words and next(groups))
            yield not _is_parsed(sentence) and (has_entity or not sparing)

    return parse(documents, True, choose)


def with_sentences(documents: Sequence[Document]) -> Sequence[Document]:
    """Split into sentences and words, and no more."""
    if all(document.sentences is not None for document in documents):
        return documents
    from rolelogic.syntax.parser import parse

    return parse(documents, choose=lambda _: repeat(False))


def _is_parsed(sentence: Sentence) -> bool:
    return not sentence.words or bool(sentence.dependencies and (sentence.tree or sentence.tags))


def scenes(
    document: Document, triggers: Iterable[Trigger], sparing: bool = False
) -> Iterator[tuple[Scene, list[Trigger]]]:
    """Each sentence with its triggers; if `sparing`, only those that have an entity."""
    sentences = sentences_of(document)
    groups = by_sentence(sentences, document.entities), by_sentence(sentences, triggers)
    for sentence, entities, own in zip(sentences, *groups, strict=True):
        if entities or not sparing:
            yield scene(sentence, entities), own


def bare_scene(sentence: Sentence) -> Scene:
    """The tokens alone, of a sentence that need not be parsed."""
    size = len(sentence.words)
    tree = split_words(sentence.words, sentence.offsets, [-1] * size, ["root"] * size)
    return Scene(sentence, tree, (), {}, _spelling(sentence, tree))


def _spelling(sentence: Sentence, tree: WordTree) -> _Columns:
    text, base = sentence.text, sentence.offsets[0]
    gaps = zip([base, *tree.ends], tree.starts, strict=False)
    forms = (text[a - base : b - base] for a, b in zip(tree.starts, tree.ends, strict=True))
    return {
        "form": [list(map(spelled, forms))],
        "word": [list(map(spelled, tree.forms))],
        "joint": [[_joint(text[a - base : b - base]) for a, b in gaps]],
    }


def scene(sentence: Sentence, entities: Sequence[Entity] = ()) -> Scene:
    assert sentence.dependencies is not None
    heads, relations = sentence.dependencies.heads, sentence.dependencies.relations
    edges = [(entity.start, entity.end, "") for entity in entities]
    tree = split_words(sentence.words, sentence.offsets, heads, relations, edges)
    size = len(tree.forms)
    owners = [bisect_right(sentence.offsets, start) - 1 for start in tree.starts]
    parse = sentence.tree
    word_tags = [parse.labels[leaf] for leaf in parse.leaves] if parse else sentence.tags or ()
    tags = [word_tags[owner] for owner in owners]
    headed = [
        (e, head + 1) for e in entities if (head := head_of(tree, e.start, e.end)) is not None
    ]
    nodes = dict(enumerate((entity for entity, _ in headed), 2 * size + 1))
    extents = [_tokens(tree, entity) for entity in nodes.values()]
    inside = {token: node for node, extent in zip(nodes, extents, strict=True) for token in extent}
    tokens, blank = range(1, size + 1), [None] * (2 * size)
    columns: _Columns = {
        **_spelling(sentence, tree),
        "lemma": [list(map(lemma, tree.forms, tags))],
        "tag": [tags],
        "head": [[head + 1 or None for head in tree.heads]],
        "relation": [tree.relations],
        "anchor": [[*tokens, *tokens, *(head for _, head in headed)]],
        "second_reading": [range(size + 1, 2 * size + 1)],
        "entity": [[*blank, *(entity.type for entity in nodes.values())]],
        "identifier": [[*blank, *(entity.identifier or None for entity in nodes.values())]],
        "extent": [[*blank, *(e[0] for e in extents)], [*blank, *(e[-1] for e in extents)]],
        "in_entity": [[inside.get(token) for token in tokens]],
    }
    return Scene(sentence, tree, tags, nodes, columns)


def placed(
    where: Scene, triggers: Iterable[Trigger], nests: Callable[[str], bool], minor: frozenset[str]
) -> dict[int, Trigger]:
    """Each trigger at the node of its head, which if possible has none of the `minor` tags.

    Of two at one token, a type that `nests` other events gets the second reading. A third is lost.
    """
    nodes: dict[int, Trigger] = {}
    depths, size = where.tree.depths, len(where.tags)
    for trigger in sorted(triggers, key=lambda item: (nests(item.type), item)):
        ranked = ((where.tags[t - 1] in minor, depths[t - 1], -t) for t in where.tokens(trigger))
        if best := min(ranked, default=None):
            nodes.setdefault(-best[2] + size * (-best[2] in nodes), trigger)
    return nodes


def _tokens(tree: WordTree, mention: Entity | Trigger) -> range:
    first = bisect_right(tree.ends, mention.start) + 1
    return range(first, bisect_right(tree.starts, mention.end - 1) + 1)


def _joint(gap: str) -> str:
    return gap if len(gap) < 2 and not gap.isspace() else " "
