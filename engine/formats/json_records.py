"""JSON as a stream of records: JSON Lines, an array of objects, or a BioC collection."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from rolelogic.errors import RolelogicError, input_error
from rolelogic.formats import bioc, fields
from rolelogic.formats.faults import Skip, refuse
from rolelogic.formats.json_stream import BrokenError, Stream
from rolelogic.syntax.document import Document

_START = re.compile(
    r"""\s*(?:\{\s*(?:["'}]|\w+\s*:|\Z)|\[\s*(?:[{\]]|\[\s*[\["{\d]|"[^"]*"\s*[,\]]|\Z))"""
)
_COLLECTIONS = ("documents", "PubTator3")  # keys whose arrays hold the records
_ID = re.compile(r'"(?:pmid|id)"\s*:\s*"?([^",}]{1,80})', re.IGNORECASE)


def recognises(head: str) -> bool:
    """Whether a file that starts with `head` is meant as JSON."""
    return bool(_START.match(head))


def read(pieces: Iterator[str], name: str, skip: Skip = refuse) -> Iterator[Document]:
    """A document for each record. The first one decides between BioC and plain fields."""
    found = _records(Stream(pieces, name), skip)
    first = next(found, None)
    if first is None:
        return
    records = chain([first], found)
    if "passages" in first[1]:
        for count, (line, record) in enumerate(records, 1):
            yield from bioc.checked(record, str(count), f"{name}:{line}", skip)
    else:
        yield from fields.documents(_flattened(records, name, skip), name)


def _flattened(
    records: Iterator[tuple[int, dict[str, Any]]], name: str, skip: Skip
) -> Iterator[tuple[int, dict[str, str], fields.Fields]]:
    for line, record in records:
        try:
            flat = _flat(line, record, name)
        except RolelogicError as error:
            skip(error, next((str(record[key]) for key in fields.choose(record).ids), ""))
        else:
            yield flat


def _flat(
    line: int, record: Mapping[str, Any], name: str
) -> tuple[int, dict[str, str], fields.Fields]:
    chosen = fields.choose(record)
    if not chosen.texts and not chosen.ids:
        keys = ", ".join(record)[:80] or "none"
        problem = f"this object has no title, abstract or text (its keys: {keys}); rename one"
        raise input_error(name, line, problem)
    values = {key: str(record[key]) for key in chosen.ids if record[key] is not None}
    for key in chosen.texts:
        value = record[key]
        if isinstance(value, list) and all(isinstance(part, str) for part in value):
            value = "\n\n".join(value)
        if not isinstance(value, str | None):
            raise input_error(name, line, f"{key} must be a string, a list of strings or null")
        values[key] = value or ""
    return line, values, chosen


def _records(stream: Stream, skip: Skip) -> Iterator[tuple[int, dict[str, Any]]]:
    """After a broken line the next one can be found; in a broken array nothing can."""
    by_lines = False
    while start := stream.peek():
        line, by_lines = stream.line, by_lines or start != "["
        if by_lines:
            stream.set_mark()
        try:
            for _ in _members(stream, "[]") if start == "[" else [None]:
                for record in _object(stream, nested=False):
                    stream.mark = None
                    yield record
        except BrokenError as error:
            if stream.mark is None:
                raise
            first = stream.pass_marked(line)
            key = _ID.search(first)
            skip(
                error if first.strip() == "{" else stream.moved(error, line), key[1] if key else ""
            )
        stream.mark = None


def _members(stream: Stream, brackets: str) -> Iterator[None]:
    """Stop before each member of an array or object, for the caller to read it."""
    stream.take(brackets[0])
    if stream.peek() == brackets[1]:
        stream.take(brackets[1])
        return
    yield
    while stream.take("," + brackets[1]) == ",":
        yield


def _object(stream: Stream, nested: bool) -> Iterator[tuple[int, dict[str, Any]]]:
    """The object as a record, or, if it is a collection, the records in it."""
    stream.peek()
    line, record, is_collection = stream.line, {}, False
    for _ in _members(stream, "{}"):
        if stream.peek() != '"':
            raise stream.error("expected a key in double quotes")
        key = stream.value()
        stream.take(":")
        if not nested and key in _COLLECTIONS and stream.peek() == "[":
            is_collection, stream.mark = True, None
            for _ in _members(stream, "[]"):
                yield from _object(stream, nested=True)
        else:
            record[key] = stream.value()
    if not is_collection:
        yield line, record
