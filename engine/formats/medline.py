"""MEDLINE records, which PubMed exports as its "PubMed" format and as `.nbib`."""

import re
from collections.abc import Iterable, Iterator

from rolelogic.errors import input_error
from rolelogic.formats.faults import Skip, refuse
from rolelogic.formats.passages import join
from rolelogic.syntax.document import Document

_FIELD = re.compile(r"(?=.{4}[-–])([A-Z]{2,4})\s*[-–](?:\s|$)")  # Word makes that - a dash.
_START = re.compile(r"PMID-\s*\d+\s*$")


def recognises(head: str) -> bool:
    """Whether a file that starts with `head` holds MEDLINE records."""
    return any(map(_START.match, head.lstrip().splitlines()[:10]))


def read(lines: Iterable[str], name: str, skip: Skip = refuse) -> Iterator[Document]:
    """A document for each record: its title and abstract."""
    for line, fields in _records(lines):
        key = fields.get("PMID", [""])[0].strip()
        if key:
            title = fields.get("TI") or fields.get("BTI", [])
            yield join(key, [" ".join(title), " ".join(fields.get("AB", []))], f"{name}:{line}")
        elif "PMID" in fields:
            skip(input_error(name, line, "the PMID is missing; write it after `PMID- `"), "")
        else:
            skip(input_error(name, line, "this record has no `PMID- ` line; add it first"), "")


def _records(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, list[str]]]]:
    """The first line and the fields of each. A second title shows a record with no PMID."""
    fields: dict[str, list[str]] = {}
    field, start = "", 0
    for number, line in enumerate(lines, 1):
        line = line.rstrip().lstrip("\ufeff")  # Exports joined with `cat` keep their marks.
        if line.startswith("PMID-"):
            if start:
                yield start, fields
            fields, field, start = {"PMID": [line[5:]]}, "", number
        elif match := _FIELD.match(line):
            field = match[1]
            if field == "TI" and field in fields:
                yield start, fields
                fields, start = {}, 0
            start = start or number
            fields.setdefault(field, []).append(line[match.end() :])
        elif field:
            fields[field].append(line)
    if start:
        yield start, fields
