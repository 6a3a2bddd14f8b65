"""Roles as a table, with a row for each argument."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rolelogic.formats.jsonl import rounded
from rolelogic.formats.readable import one_line
from rolelogic.syntax.document import Argument, Sentence


class Row(NamedTuple):
    """Offsets count characters of the document's text, end exclusive."""

    document: str
    sentence: int
    trigger: str
    lemma: str
    trigger_start: int
    trigger_end: int
    role: str
    meaning: str | None
    text: str
    start: int
    end: int
    score: float | None
    sentence_text: str
    identifiers: str | None  # of the entities in the argument


COLUMNS = Row._fields
HEADER = "\t".join(COLUMNS) + "\n"

# What starts a formula in a spreadsheet (OWASP, "CSV injection"), in full width too.
_FORMULA = tuple("=+-@＝＋－＠")


def rows(sentence: Sentence) -> Iterator[Row]:
    """The rows of a sentence, with their text as it is."""
    for frame in sentence.frames or ():
        trigger = sentence.phrase(frame.start, frame.end)
        place = sentence.characters(frame.start, frame.end)
        for argument in frame.arguments:
            yield Row(
                sentence.document,
                sentence.number,
                trigger,
                frame.lemma,
                *place,
                argument.role,
                argument.meaning,
                sentence.phrase(argument.start, argument.end),
                *sentence.characters(argument.start, argument.end),
                rounded(argument.score),
                sentence.text,
                _identifiers(sentence, argument) if sentence.entities else None,
            )


def _identifiers(sentence: Sentence, argument: Argument) -> str | None:
    own = sentence.entities_in(argument.start, argument.end)
    return "; ".join(dict.fromkeys(e.identifier for e in own if e.identifier)) or None


def write(sentence: Sentence) -> str:
    """The rows of a sentence, safe to open in a spreadsheet."""
    return "".join(map(line, rows(sentence)))


def line(row: Iterable[str | float | None]) -> str:
    return "\t".join(map(cell, row)) + "\n"


def cell(value: str | float | None) -> str:
    """A value that stays in its cell, and if it is text, stays text."""
    if not isinstance(value, str):
        return "" if value is None else str(value).lower()  # true and false
    text = one_line(value)
    if text.lstrip().startswith(_FORMULA):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
