"""Semantic roles written as brat's standoff, in the form that `brat_roles` reads."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from rolelogic.formats.file_sets import FileSet, Folder, Use
from rolelogic.formats.standoff_lines import OVERLAP, mention_line, reference_lines, type_name
from rolelogic.syntax.document import Argument, Document, Frame, Sentence

_USUAL = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARGM-LOC", "ARGM-MNR", "ARGM-TMP")
_IDS = 10  # for each character before a piece, which are left to the earlier pieces


def _files(document: Document) -> FileSet:
    numbers = count(_IDS * document.start + 1)
    lines = list(_entity_lines(document, numbers))
    uses: set[Use] = {(type_name(entity.type),) for entity in document.entities}
    for sentence in document.sentences or ():
        for frame in sentence.frames or ():
            lines += _frame_lines(document, sentence, frame, numbers)
            uses.update(("Predicate", _role_name(a.role), "Argument") for a in frame.arguments)
    texts = {".txt": document.text, ".ann": "".join(lines)}
    return FileSet(document.id, document.start, texts, uses=sorted(uses))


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


def _configuration(uses: Sequence[Use]) -> str:
    types = {"Argument", *(use[-1] for use in uses)}
    roles = {*_USUAL, *(use[1] for use in uses if len(use) > 1)}
    arguments = ", ".join(f"{role}*:Argument" for role in sorted(roles))
    lines = ["[entities]", *sorted(types), "", "[relations]", OVERLAP, ""]
    return "\n".join([*lines, "[events]", f"Predicate\t{arguments}", "", "[attributes]", ""])


BRAT = Folder(_files, _configuration)
