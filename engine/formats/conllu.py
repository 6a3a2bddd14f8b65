"""CoNLL-U: words, tags, lemmas and basic dependencies (universaldependencies.org/format.html)."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from rolelogic.errors import input_error
from rolelogic.formats.textfile import stem
from rolelogic.formats.treebank import BRACKETS
from rolelogic.syntax.document import Dependencies, Document, Sentence

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_NUMBER = re.compile(r"[0-9]{1,9}")
_NEWDOC = re.compile(r"#\s*newdoc\b(?:[\s_]*id)?\s*=?(.*)")
_OFFSETS = re.compile(
    r"start_char=(\d{1,12})\|end_char=(\d{1,12})|TokenRange=(\d{1,12}):(\d{1,12})"
)
_COMMENT = re.compile(r"#\s*(?:newdoc\b|sent_id\s*=|global\.columns\s*=)")
_ROW = re.compile(r"\d+(?:[-.]\d+)?\t(?:[^\t]*\t){5}(?:\d+|_)\t[^\t\d]+\t[^\t]*\t[^\t]*")
_SPACE = re.compile(r"\s*")


@dataclass(frozen=True, slots=True)
class _Word:
    form: str
    lemma: str
    tag: str
    head: str
    relation: str
    misc: str
    space_after: bool
    line: int


@dataclass(slots=True)
class _Block:
    newdoc: str | None = None  # the id of the document that this sentence opens; may be empty
    words: list[_Word] = field(default_factory=list)


def recognises(head: str) -> bool:
    """Whether a file that starts with `head` is CoNLL-U, be it broken further on."""
    lines = [line for line in head.splitlines() if line.strip()]
    rows = [line for line in lines if not line.startswith("#")][:5]
    if lines and lines[0].startswith("#") and any(map(_COMMENT.match, lines[:20])):
        return True
    return any(map(_ROW.fullmatch, rows)) and bool(re.match(r"[01](?:[-.]\d+)?\s", rows[0]))


def read(lines: Iterable[str], name: str) -> Iterator[Document]:
    """A document for each `# newdoc`, or one for the file. Its text has a line per sentence."""
    key, count = "", 0
    sentences: list[Sentence] = []
    for block in _blocks(lines, name):
        if block.newdoc is not None and sentences:
            yield _document(sentences)
            sentences = []
        if not sentences:
            count += 1
            key = block.newdoc or (stem(name) if count == 1 else f"{stem(name)}-{count}")
        position = sentences[-1].offsets[0] + len(sentences[-1].text) + 1 if sentences else 0
        pieces = [word.form + " " * word.space_after for word in block.words]
        spans, start = [], position
        for word, piece in zip(block.words, pieces, strict=True):
            spans.append((start, start + len(word.form)))
            start += len(piece)
        text = "".join(pieces)[: spans[-1][1] - position]
        sentences.append(_sentence(block.words, spans, text, key, len(sentences), name))
    if sentences:
        yield _document(sentences)


def read_over(lines: Iterable[str], name: str, text: str, document: str) -> list[Sentence]:
    """The sentences of a file that analyses `text`, with that text's offsets and spelling."""
    sentences: list[Sentence] = []
    position = 0
    for block in _blocks(lines, name):
        spans = []
        for word in block.words:
            spans.append(_locate(word, text, position, name))
            position = spans[-1][1]
        covered = text[spans[0][0] : position]
        sentences.append(_sentence(block.words, spans, covered, document, len(sentences), name))
    return sentences


def _locate(word: _Word, text: str, position: int, name: str) -> tuple[int, int]:
    """Where the word says that it is, or else the next thing in the text, as after a CRLF."""
    spellings = [word.form, '"'] if word.form in ("``", "''") else [word.form]
    if given := _OFFSETS.search(word.misc):
        start, end = (int(number) for number in given.groups() if number)
        if position <= start and end <= len(text) and text[start:end] in spellings:
            return start, end
    start = gap.end() if (gap := _SPACE.match(text, position)) else position
    for spelling in spellings:
        if text.startswith(spelling, start):
            return start, start + len(spelling)
    problem = (
        f"the word {word.form[:40]!r} is not next in the text, which goes on "
        f"{text[start : start + 40]!r}; parse the text again, or remove this file"
    )
    raise input_error(name, word.line, problem)


def _blocks(lines: Iterable[str], name: str) -> Iterator[_Block]:
    block, token_end, token_misc = _Block(), 0, ""
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith("#"):
            opening = _NEWDOC.match(line)
            if block.words and (opening or not line.strip()):
                yield block
                block, token_end = _Block(), 0
            if opening:
                block.newdoc = opening[1].strip()
            continue
        cells = line.strip().split("\t")
        if len(cells) != 10 or not all(cell.strip() for cell in cells[:2]):
            problem = (
                f"a CoNLL-U row has 10 columns with tabs between them, and this has {len(cells)}; "
                "write _ in each empty column"
            )
            raise input_error(name, number, problem)
        key, form, lemma, _, tag, _, head, relation, _, misc = cells
        parts = _ID.fullmatch(key)
        if parts and parts[2] == "-":
            token_end, token_misc = int(parts[3]), misc
        if parts and parts[2]:
            continue  # Neither a multiword token nor an empty node is a word of the basic tree.
        index = len(block.words) + 1
        if not parts or int(key) != index:
            problem = (
                f"expected word {index}, found {key[:20]!r}; number the words from 1, "
                "and leave a blank line between sentences"
            )
            raise input_error(name, number, problem)
        spacing = token_misc if index == token_end else misc
        space = index >= token_end and "SpaceAfter=No" not in spacing
        form = BRACKETS.get(form, form)
        block.words.append(_Word(form, lemma, tag, head, relation, misc, space, number))
    if block.words:
        yield block


def _document(sentences: Sequence[Sentence]) -> Document:
    text = "\n".join(sentence.text for sentence in sentences)
    return Document(sentences[0].document, text, sentences, origin=sentences[0].origin)


def _sentence(
    words: Sequence[_Word],
    spans: Sequence[tuple[int, int]],
    text: str,
    document: str,
    number: int,
    name: str,
) -> Sentence:
    first = spans[0][0]
    lemmas = [word.form if word.lemma == "_" else word.lemma for word in words]
    return Sentence(
        document,
        number,
        text,
        words=[text[start - first : end - first] for start, end in spans],
        offsets=[start for start, _ in spans],
        tags=None if any(word.tag == "_" for word in words) else [word.tag for word in words],
        lemmas=None if all(word.lemma == "_" for word in words) else lemmas,
        dependencies=_dependencies(words, name),
        origin=f"{name}:{words[0].line}",
    )


def _dependencies(words: Sequence[_Word], name: str) -> Dependencies | None:
    if all(word.head == "_" for word in words):
        return None
    for word in words:
        if not _NUMBER.fullmatch(word.head) or int(word.head) > len(words):
            problem = f"the head {word.head[:20]!r} must be a number from 0 to {len(words)}"
            raise input_error(name, word.line, problem)
    heads = [int(word.head) - 1 for word in words]
    try:
        TopologicalSorter({index: [head] for index, head in enumerate(heads)}).prepare()
    except CycleError as error:
        word = words[error.args[1][0]]
        problem = f"the heads above {word.form[:40]!r} form a cycle; one must lead to the root, 0"
        raise input_error(name, word.line, problem) from None
    return Dependencies(heads, [word.relation for word in words])
