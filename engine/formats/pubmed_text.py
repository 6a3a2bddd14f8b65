"""PubMed's "Abstract (text)" export: paragraphs with no field names, from citation to PMID."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from rolelogic.errors import input_error
from rolelogic.formats.passages import heading_breaks, join
from rolelogic.syntax.document import Document
from rolelogic.syntax.text_rules import TextRules

_NUMBER = re.compile(r"\d+\. ")
_CITATION = re.compile(r".{2,200}?\. (?:1[89]|20)\d\d(?:[;:.(-]| [A-Z][a-z]{2})")
_BOOK = re.compile(r"In: .*\d{4}|.{0,300}\): [^;]{1,200}; (?:19|20)\d\d")
_IDENTIFIERS = re.compile(r"(?:(?:DOI|PMCID): \S+ )*PMID: (\d+)(?: \[[^]]*\])?(?: |$)")
_NOT_ABSTRACT = re.compile(
    r"Author information:|Collaborators?(?: \(\d+\))?:|Publisher:|\[Article in |Contributors?:"
    r"|(?:Comment|Erratum|Update|Retraction|Republished|Reprint|Expression of [cC]oncern"
    r"|Corrected and republished|Retracted and republished|Dataset (?:use reported|described)"
    r"|Summary for patients|Original report) (?:in|on|of|for|from)\b(?=.*\d{4})"
    r"|Copyright\b|\([cC]\) ?\d{4}|.{0,40}©|Published by |This article is protected by copyright"
)
_ENGLISH = TextRules.named("sentences").pattern("english_word")


def recognises(head: str) -> bool:
    """Whether a file that starts with `head` is this export."""
    paragraphs = [text for _, text in islice(_paragraphs(head.splitlines()), 30)]
    cited = any(map(_CITATION.match, paragraphs[:1])) or (
        any(map(_NUMBER.match, paragraphs[:3]))
        and any(_CITATION.match(text) or _BOOK.match(text) for text in paragraphs[:4])
    )
    return cited and any(map(_IDENTIFIERS.match, paragraphs[2:]))


def read(lines: Iterable[str], name: str) -> Iterator[Document]:
    """A document for each record: its title and its English abstract."""
    record: list[tuple[int, str]] = []
    for number, text in _paragraphs(lines):
        if identifiers := _IDENTIFIERS.match(text):
            record = record[_start(record) :]
            origin = f"{name}:{record[0][0] if record else number}"
            yield join(identifiers[1], _passages([text for _, text in record]), origin)
            record = []
        elif record or not text.startswith("Conflict of interest statement"):
            record.append((number, text))
    for number, text in record:
        if _NUMBER.match(text) and _CITATION.match(text):
            problem = "this record has no `PMID:` line, so the file is cut off; export it again"
            raise input_error(name, number, problem)


def _paragraphs(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for blank, group in groupby(enumerate(lines, 1), lambda pair: not pair[1].strip()):
        if not blank:
            numbers, texts = zip(*group, strict=True)
            yield numbers[0], " ".join(" ".join(texts).split())


def _start(record: Sequence[tuple[int, str]]) -> int:
    """Where the record opens, after any remains of the one before. A lone one has no number."""
    if record and _CITATION.match(record[0][1]):
        return 0
    return next((k for k, (_, text) in enumerate(record[:4]) if _NUMBER.match(text)), 0)


def _passages(paragraphs: Sequence[str]) -> list[str]:
    if paragraphs and paragraphs[0].endswith("RETRACTED ARTICLE"):
        paragraphs = paragraphs[1:]
    if len(paragraphs) < 2:
        return []
    # An article has citation, title, authors; a book has title, authors if any, citation.
    book = next((k for k, text in enumerate(paragraphs[1:3], 1) if _BOOK.match(text)), None)
    if book and not _CITATION.match(paragraphs[0]):
        title, rest = re.sub(r"^\d+\. ", "", paragraphs[0]), paragraphs[book + 1 :]
    else:
        title, rest = paragraphs[1], paragraphs[2:]
        rest = [text for text in rest if not text.startswith("[Article in ")][1:]
    rest = [text for text in rest if not _NOT_ABSTRACT.match(text)]
    # What follows the abstract is a translation or a notice, unless it is a labelled section.
    sections = [t for t in rest[1:] if next(heading_breaks(t), None) == 0 and _ENGLISH.search(t)]
    return [title, *rest[:1], *sections]
