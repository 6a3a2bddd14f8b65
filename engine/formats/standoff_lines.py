"""The lines that every writer of standoff has: mentions, and their identifiers."""

import re
from collections.abc import Iterable, Iterator

from rolelogic.syntax.document import Document, Entity

OVERLAP = "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"  # for annotation.conf

_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


def type_name(name: str) -> str:
    return "_".join(name.replace(":", " ").split())


def mention_line(
    key: str, kind: str, document: Document, start: int, end: int, fragments: bool = True
) -> str:
    """brat wants a fragment for each line that a mention covers; BioNLP knows no fragments."""
    text = document.text[start - document.start : end - document.start]
    parts, span = list(_LINE.finditer(text)), f"{start} {end}"
    if fragments and len(parts) > 1:
        span = ";".join(f"{start + part.start()} {start + part.end()}" for part in parts)
        text = " ".join(part[0] for part in parts)
    quoted = " ".join(filter(None, text.splitlines())).replace("\t", " ")
    return f"{key}\t{type_name(kind)} {span}\t{quoted}\n"


def reference_lines(
    document: Document, entities: Iterable[tuple[Entity, str]], numbers: Iterator[int]
) -> Iterator[str]:
    """An N line for each identifier of these entities, which come with their T ids.

    brat reads only `database:key`, so the type stands in for a database that is not named.
    """
    for entity, key in entities:
        text = document.text[entity.start - document.start : entity.end - document.start]
        for identifier in filter(None, ("_".join(x.split()) for x in entity.identifier.split("|"))):
            named = identifier if ":" in identifier else f"{type_name(entity.type)}:{identifier}"
            yield f"N{next(numbers)}\tReference {key} {named}\t{' '.join(text.split())}\n"
