"""Semantic roles written as brat's standoff, in the form that `brat_roles` reads."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from rolelogic.formats.standoff_writing import (
    OVERLAP,
    Stems,
    append,
    mention_line,
    reference_lines,
    type_name,
)
from rolelogic.syntax.document import Argument, Document, Frame, Sentence

_USUAL = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARGM-LOC", "ARGM-MNR", "ARGM-TMP")


def write(documents: Iterable[Document], folder: Path) -> None:
    """A `.txt` and an `.ann` for each labelled document, and brat's `annotation.conf`."""
    roles, types = set(_USUAL), {"Argument"}
    stems, name, numbers = Stems(), "", count(1)
    key, end = None, 0  # of the text so far
    for document in documents:
        if document.id != key or document.start < max(end, 1):  # Pieces share their files.
            name, numbers, key, end = stems.new(document.id), count(1), document.id, 0
        lines = list(_entity_lines(document, numbers))
        types.update(type_name(entity.type) for entity in document.entities)
        for sentence in document.sentences or ():
            for frame in sentence.frames or ():
                lines += _frame_lines(document, sentence, frame, numbers)
                roles.update(_role_name(argument.role) for argument in frame.arguments)
        lost = " " * (document.start - end)  # Offsets hold after a piece that was skipped.
        end = document.start + len(document.text)
        append(folder / f"{name}.txt", lost + document.text)
        append(folder / f"{name}.ann", "".join(lines))
    append(folder / "annotation.conf", _configuration(types, roles))


def _entity_lines(document: Document, numbers: Iterator[int]) -> Iterator[str]:
    keys = {entity: f"T{next(numbers)}" for entity in dict.fromkeys(document.entities)}
    for entity, key in keys.items():
        yield mention_line(key, entity.type, document, entity.start, entity.end)
    yield from reference_lines(document, keys.items(), numbers)


def _frame_lines(
    document: Document, sentence: Sentence, frame: Frame, numbers: Iterator[int]
) -> Iterator[str]:
    def mention(number: int, kind: str, span: Frame | Argument) -> str:
        start, end = sentence.characters(span.start, span.end)
        return mention_line(f"T{number}", kind, document, start, end)

    event = next(numbers)
    yield mention(event, "Predicate", frame)
    links = [f"Predicate:T{event}"]
    for argument in frame.arguments:
        number = next(numbers)
        yield mention(number, "Argument", argument)
        links.append(f"{_role_name(argument.role)}:T{number}")
    yield f"E{event}\t{' '.join(links)}\n"
    head = f"head={frame.head - frame.start} " if frame.head != frame.start else ""
    if head or frame.lemma:
        yield f"#{event}\tAnnotatorNotes E{event}\t{head}lemma={' '.join(frame.lemma.split())}\n"


def _role_name(role: str) -> str:
    return re.sub(r"[^\w-]", "_", role)


def _configuration(types: Iterable[str], roles: Iterable[str]) -> str:
    arguments = ", ".join(f"{role}*:Argument" for role in sorted(roles))
    lines = ["[entities]", *sorted(types), "", "[relations]", OVERLAP, ""]
    return "\n".join([*lines, "[events]", f"Predicate\t{arguments}", "", "[attributes]", ""])
