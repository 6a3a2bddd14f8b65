"""Semantic roles read from brat's standoff format.

T1  Predicate 4 13  activates
T2  Argument 0 3    TNF
E1  Predicate:T1 ARG0:T2            or a relation:  R1  ARG0 Arg1:T1 Arg2:T2
#1  AnnotatorNotes E1  lemma=activate
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rolelogic.errors import input_error
from rolelogic.formats import penn
from rolelogic.formats.columns import frame_of, is_role
from rolelogic.formats.propbank import TREE_SUFFIXES
from rolelogic.formats.standoff import Mention, Standoff
from rolelogic.formats.standoff import read as read_standoff
from rolelogic.formats.textfile import beside, read_lines, read_text, stem
from rolelogic.syntax.document import Document, Frame

Span = tuple[int, int]

_LOOK_AHEAD = 200  # characters of text, such as a heading, that the trees may leave out
_QUOTES = re.compile("``|''|[\"“”]")
_NOTE = re.compile(r"(?:head=(-?\d{1,6}) )?lemma=(.*)")


@dataclass(frozen=True, slots=True)
class Unaligned:
    """Annotation that was left out, because it cuts a word or crosses a sentence boundary."""

    predicates: int = 0
    arguments: int = 0
    words: int = 0  # of the sentences, that are not in the annotated text

    def __str__(self) -> str:
        return (
            f"left out {self.predicates} predicates and {self.arguments} arguments "
            "that cut a word or cross a sentence boundary"
        )


def has_roles(standoff: Standoff) -> bool:
    """Whether the annotation is of semantic roles, and not only of entities or bio-events."""
    events = standoff.events.values()
    return any(is_role(relation.type) for relation in standoff.relations) or any(
        event.type == "Predicate" or any(is_role(link.role) for link in event.arguments)
        for event in events
    )


def trees_beside(path: Path, encoding: str = "utf-8") -> Document | None:
    """The Penn trees in the file of the same name as the text `path`, in one piece."""
    trees = next(filter(None, (beside(path, suffix) for suffix in TREE_SUFFIXES)), None)
    if trees is None:
        return None
    pieces = list(penn.read(read_lines(trees, encoding), str(trees)))
    sentences = [sentence for piece in pieces for sentence in piece.sentences or ()]
    text = "".join(piece.text for piece in pieces)
    return Document(stem(path), text, sentences, origin=str(trees))


def read_roles(
    path: Path, document: Document, encoding: str = "utf-8"
) -> tuple[Document, Unaligned]:
    """As `with_roles`, from the text file `path` and the `.ann` beside it."""
    annotation = beside(path, ".ann")
    if annotation is None:
        raise input_error(path, None, "there is no .ann file beside this text; add its roles")
    text = read_text(path, encoding)
    return with_roles(document, read_standoff([annotation], text, encoding), text)


def with_roles(
    document: Document, standoff: Standoff, text: str | None = None
) -> tuple[Document, Unaligned]:
    """The document with the annotated Frames in its sentences, and none other.

    Give `text` if the offsets count in another text than the document's, as with a treebank.
    """
    sentences = document.sentences or ()
    words = [(n, k) for n, sentence in enumerate(sentences) for k in range(len(sentence.words))]
    spans = [sentences[n].characters(k, k + 1) for n, k in words]
    if text is not None and text != document.text:
        spans = list(_find_words((sentences[n].words[k] for n, k in words), text))
    source = document.text if text is None else text
    starts, ends = [start for start, _ in spans], [end for _, end in spans]

    def place(mention: Mention, exact: bool) -> tuple[int, list[Span]] | None:
        """The mention's sentence, and its runs of words there."""
        runs: list[Span] = []
        for start, end in sorted(mention.fragments):
            first, last = bisect_right(ends, start), bisect_left(starts, end)
            if first >= last:
                return None
            left, right = sorted((start, starts[first])), sorted((end, ends[last - 1]))
            if exact and (source[slice(*left)] + source[slice(*right)]).strip():
                return None
            runs.append((runs.pop()[0] if runs and runs[-1][1] >= first else first, last))
        sentence = words[runs[0][0]][0]
        if words[runs[-1][1] - 1][0] != sentence:
            return None
        return sentence, [(words[first][1], words[last - 1][1] + 1) for first, last in runs]

    frames: list[list[Frame]] = [[] for _ in sentences]
    notes = {note.target: found for note in standoff.notes if (found := _NOTE.match(note.text))}
    lost_predicates = lost_arguments = 0
    for key, trigger, links in _propositions(standoff):
        # A trigger may be part of a word, as in "TNF-induced".
        if (placed := place(trigger, exact=False)) is None:
            lost_predicates += 1
            lost_arguments += len(links)
            continue
        number, runs = placed
        labelled = list(_pieces("V", runs))
        for role, mention in links:
            argument = place(mention, exact=True)
            if argument is None or argument[0] != number:
                lost_arguments += 1
            else:
                labelled += _pieces(role, argument[1])
        note = notes.get(key) or notes.get(trigger.id)
        head = runs[0][0] + (int(note[1] or 0) if note else 0)
        head = head if 0 <= head < len(sentences[number].words) else runs[0][0]
        frames[number].append(frame_of(head, note[2] if note else "", labelled))
    labelled_sentences = [
        replace(sentence, frames=tuple(sorted(found, key=lambda frame: frame.head)))
        for sentence, found in zip(sentences, frames, strict=True)
    ]
    unaligned = Unaligned(lost_predicates, lost_arguments, sum(a == b for a, b in spans))
    return replace(document, sentences=labelled_sentences), unaligned


def _find_words(words: Iterable[str], text: str) -> Iterator[Span]:
    """Where each word is in the text; an empty span for one that is not."""
    cursor = 0
    for word in words:
        limit = cursor + len(word) + _LOOK_AHEAD
        if word in ("``", "''") and (quote := _QUOTES.search(text, cursor, limit)):
            start, cursor = quote.span()
        else:
            # GENIA writes `_` for a space inside a token.
            found = [text.find(form, cursor, limit) for form in (word, word.replace("_", " "))]
            start = min((offset for offset in found if offset >= 0), default=-1)
            start, cursor = (cursor, cursor) if start < 0 else (start, start + len(word))
        yield start, cursor


def _propositions(standoff: Standoff) -> Iterator[tuple[str, Mention, list[tuple[str, Mention]]]]:
    """The id, the trigger and the arguments of each predicate."""
    mentions = dict(standoff.mentions)
    mentions |= {key: standoff.mentions[event.trigger] for key, event in standoff.events.items()}
    links = {
        key: [(link.role, link.target) for link in event.arguments]
        for key, event in standoff.events.items()
    }
    event_of = {event.trigger: key for key, event in standoff.events.items()}
    for relation in standoff.relations:
        source, target = (link.target for link in relation.arguments[:2])
        if is_role(relation.type) and source in mentions:
            links.setdefault(event_of.get(source, source), []).append((relation.type, target))
    for key, found in links.items():
        for _, target in found:
            if target not in mentions:
                raise mentions[key].error(f"its argument {target} must be a T or an E line")
        yield key, mentions[key], [(_unnumbered(role), mentions[to]) for role, to in found]


def _unnumbered(role: str) -> str:
    """brat numbers a role that an event repeats: ARGM-TMP2, and ARG12 for a second ARG1."""
    match = re.fullmatch(r"((?:[RC]-)?A(?:RG)?(?:\d|M-\D+))\d+", role, re.IGNORECASE)
    return match[1] if match else role


def _pieces(role: str, runs: Sequence[Span]) -> Iterator[tuple[int, int, str]]:
    further = "C-" + role.removeprefix("C-")
    return ((*run, further if k else role) for k, run in enumerate(runs))
