"""Roles from raw text, against the Themes and Causes that people marked in GENIA's abstracts.

    python -m benchmarks.biomedical_roles CORPORA [--model M] [--rules FILE] [--split train]

docs/biomedical.md defines the measure.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from rolelogic.formats import conllu, plain
from rolelogic.formats.standoff_events import read_corpus
from rolelogic.syntax.document import Document, Entity, Sentence
from rolelogic.syntax.events import EventDocument, Trigger, links
from rolelogic.tasks.roles.labeller import Labeller, batches

VERBS, COMPOUNDS, NOUNS = "verbs", "compounds", "nouns"
ROWS = {"verbal": (VERBS, COMPOUNDS), **{kind: (kind,) for kind in (VERBS, COMPOUNDS, NOUNS)}}
PUNCTUATION = {",", ":", ".", "``", "''", "-LRB-", "-RRB-"}

Span = tuple[int, int]
Counts = Counter[tuple[str, str, str]]  # by kind of trigger, role, and what is counted


@dataclass(frozen=True, slots=True)
class Word:
    """A word of the gold parse. Its head is another word's number in the document, or -1."""

    start: int
    end: int
    tag: str
    head: int


def gold_words(sentences: Sequence[Sentence]) -> list[Word]:
    words: list[Word] = []
    for sentence in sentences:
        assert sentence.tags and sentence.dependencies
        base = len(words)
        for k, (tag, head) in enumerate(
            zip(sentence.tags, sentence.dependencies.heads, strict=True)
        ):
            words.append(
                Word(*sentence.characters(k, k + 1), tag, base + head if head >= 0 else -1)
            )
    return words


def kind(trigger: Trigger, words: Sequence[Word], text: str) -> str | None:
    """By the gold tags, so that every model is asked about the same triggers."""
    under = [word for word in words if _overlap((word.start, word.end), trigger)]
    noun = any(word.tag.startswith("NN") for word in under)
    if text[: trigger.start].endswith("-") and text[: trigger.end].endswith("ed") and not noun:
        return COMPOUNDS
    if any(word.tag.startswith("VB") for word in under):
        return VERBS
    return NOUNS if noun else None


def right_roles(event_type: str, role: str) -> set[str]:
    """The partners of a binding are all Themes, whichever is the subject."""
    if role == "Cause":
        return {"ARG0"} if event_type.lower().endswith("regulation") else set()
    return {"ARG0", "ARG1", "ARG2"} if event_type == "Binding" else {"ARG1"}


def is_phrase(span: Span, words: Sequence[Word]) -> bool:
    """In the gold parse, one of its words governs the others, or they all modify one noun.

    The second is for "IL-2 gene" in "IL-2 gene expression", which the parse leaves flat.
    """
    inside = {k for k, word in enumerate(words) if word.start < span[1] and span[0] < word.end}
    heads = [words[k].head for k in inside if words[k].tag not in PUNCTUATION]
    outside = [head for head in heads if head not in inside]
    if len(set(outside)) != 1:
        return False
    return len(outside) == 1 or (outside[0] >= 0 and words[outside[0]].tag.startswith("NN"))


def arguments(labelled: Document, trigger: Trigger) -> Iterator[tuple[str, Span]]:
    """Each piece of each argument of the predicates that lie on the trigger."""
    for sentence in labelled.sentences or ():
        for frame in sentence.frames or ():
            if _overlap(sentence.characters(frame.head, frame.head + 1), trigger):
                for piece in frame.arguments:
                    yield piece.role.removeprefix("C-"), sentence.characters(piece.start, piece.end)


def score(gold: EventDocument, words: Sequence[Word], labelled: Document) -> Counts:
    targets: dict[Trigger, dict[str, list[Entity | Trigger]]] = defaultdict(
        lambda: {"Theme": [], "Cause": []}
    )
    for link in links(gold.events):
        targets[link.trigger][link.role].append(link.target)
    mentions: list[Entity | Trigger] = [*gold.document.entities, *gold.triggers]
    counts: Counts = Counter()
    for trigger, by_role in targets.items():
        group = kind(trigger, words, gold.document.text)
        if group is None:
            continue
        found = list(arguments(labelled, trigger))
        for role, wanted in by_role.items():
            spans = {span for name, span in found if name in right_roles(trigger.type, role)}
            judged = [span for span in spans if any(_holds(span, m) for m in mentions)]
            fair = [s for s in judged if is_phrase(s, words) and not _overlap(s, trigger)]
            counts[group, role, "links"] += len(wanted)
            counts[group, role, "found"] += sum(any(_holds(s, t) for s in fair) for t in wanted)
            counts[group, role, "arguments"] += len(judged)
            counts[group, role, "right"] += sum(any(_holds(s, t) for t in wanted) for s in fair)
    return counts


def _holds(span: Span, mention: Entity | Trigger) -> bool:
    return span[0] <= mention.start and mention.end <= span[1]


def _overlap(span: Span, mention: Entity | Trigger) -> bool:
    return span[0] < mention.end and mention.start < span[1]


def measure(folder: Path, labeller: Labeller, limit: int | None = None) -> Counts:
    """The labeller is given the text alone: no sentences, entities or triggers."""
    golds = list(islice(read_corpus([folder]), limit))
    raw = (plain.document(gold.document.id, gold.document.text) for gold in golds)
    labelled = (document for batch in batches(raw) for document in labeller.label(batch).documents)
    counts: Counts = Counter()
    for gold, document in zip(golds, labelled, strict=True):
        path = folder / f"{document.id}.conllu"
        lines = path.read_text(encoding="utf-8").splitlines()
        words = gold_words(conllu.read_over(lines, path.name, document.text, document.id))
        counts.update(score(gold, words, document))
    return counts


def report(counts: Counts) -> Iterator[str]:
    yield "| triggers | role | links | precision | recall | F1 |"
    yield "|---|---|---|---|---|---|"
    for name, groups in ROWS.items():
        for roles in (("Theme",), ("Cause",), ("Theme", "Cause")):
            total, found, judged, right = (
                sum(counts[group, role, what] for group in groups for role in roles)
                for what in ("links", "found", "arguments", "right")
            )
            precision, recall = 100 * right / (judged or 1), 100 * found / (total or 1)
            f1 = 2 * precision * recall / (precision + recall or 1)
            figures = f"{total} | {precision:.1f} | {recall:.1f} | {f1:.1f}"
            yield f"| {name} | {' and '.join(roles)} | {figures} |"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    options.add_argument("corpora", type=Path)
    options.add_argument("--model", default="roles")
    options.add_argument("--rules", action="append", default=[], metavar="FILE")
    options.add_argument("--split", choices=("devel", "train"), default="devel")
    options.add_argument("--limit", type=int, metavar="N", help="only the first N abstracts")
    args = options.parse_args()
    labeller = Labeller(args.model, args.rules)
    print(*report(measure(args.corpora / "ge09" / args.split, labeller, args.limit)), sep="\n")


if __name__ == "__main__":
    main()
