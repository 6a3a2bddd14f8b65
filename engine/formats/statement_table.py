"""Statements as a table: who does what to whom, where and when."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rolelogic.formats.tsv import line
from rolelogic.syntax.document import Document

UNTYPED = "untyped"  # the type of a phrase that is no entity


class Statement(NamedTuple):
    """An empty cell is "", or None for an offset. Offsets count the document's characters."""

    document: str
    agent: str
    agent_id: str
    relation: str
    target: str
    target_id: str
    location: str
    time: str
    negated: bool
    speculated: bool
    perturbation: str
    score: float
    agent_type: str
    target_type: str
    agent_event: str
    nested: bool
    trigger: str
    agent_start: int | None
    agent_end: int | None
    target_start: int
    target_end: int
    sentence_number: int
    sentence: str


@dataclass(frozen=True, slots=True)
class Stated:
    document: Document
    statements: Sequence[Statement]


COLUMNS = Statement._fields
HEADER = "\t".join(COLUMNS) + "\n"


def write(found: Stated) -> str:
    """The rows of a document, safe to open in a spreadsheet."""
    return "".join(map(line, found.statements))
