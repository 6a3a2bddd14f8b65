"""Events written as standoff: BioNLP's `.a2`, and brat's `.ann`.

T3  Binding 4 9  binds
E1  Binding:T3 Theme:T1 Theme2:T2
M1  Negation E1
N1  Reference T1 UniProt:P01375  TNF
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path

from rolelogic.formats.file_sets import FileSet, Folder, Use
from rolelogic.formats.standoff_lines import OVERLAP, mention_line, reference_lines, type_name
from rolelogic.formats.textfile import beside
from rolelogic.syntax.document import Document, Entity
from rolelogic.syntax.events import (
    ANY_EVENT,
    Event,
    EventDocument,
    Trigger,
    inner_first,
    kind_of,
    links,
)


def _lines(found: EventDocument, brat: bool = False) -> tuple[str, str]:
    """The `.a1` and the `.a2`; one after the other, they are the `.ann`.

    Entities keep their ids. Events that are the same are written once, with the marks of each.
    """
    document, events = found.document, inner_first(found.events)
    ids: dict[Entity | Trigger | Event, str] = {}
    ids.update(found.entity_ids.items())
    numbers = (int(key[1:]) for key in ids.values() if key[1:].isdecimal())
    fresh = (f"T{number}" for number in count(max(numbers, default=0) + 1))

    def declare(mentions: Iterable[Entity | Trigger]) -> Iterator[str]:
        for mention in dict.fromkeys(mentions):
            ids[mention] = ids.get(mention) or next(fresh)
            span = mention.start, mention.end
            yield mention_line(ids[mention], mention.type, document, *span, fragments=brat)

    given = "".join(declare(document.entities))
    keys = {entity: ids[entity] for entity in document.entities}
    given += "".join(reference_lines(document, keys.items(), count(1)))
    mentioned = [argument.target for event in events for argument in event.arguments]
    mentioned += [entity for group in found.equivalences for entity in group]
    others = [item for item in mentioned if isinstance(item, Entity) and item not in ids]
    mentions: list[Entity | Trigger] = [*found.triggers, *(e.trigger for e in events), *others]
    lines = list(declare(sorted(mentions, key=lambda item: (item.start, item.end, item.type))))
    # The official scorer applies an Equiv only to the lines below it.
    groups = (" ".join(ids[entity] for entity in group) for group in found.equivalences)
    lines[:0] = (f"*\tEquiv {group}\n" for group in groups if " " in group)
    written: dict[tuple[str, ...], str] = {}
    marks: dict[str, None] = {}
    for event in events:
        head = f"{type_name(event.type)}:{ids[event.trigger]}"
        key = (head, *sorted(f"{item.role}:{ids[item.target]}" for item in event.arguments))
        if key not in written:
            written[key] = f"E{len(written) + 1}"
            lines.append(f"{written[key]}\t{' '.join((head, *_arguments(event, ids)))}\n")
        ids[event] = written[key]
        for mark, holds in (("Negation", event.negated), ("Speculation", event.speculated)):
            if holds:
                marks[f"{mark} {ids[event]}"] = None
    lines += (f"{'A' if brat else 'M'}{n}\t{mark}\n" for n, mark in enumerate(marks, 1))
    return given, "".join(lines)


def _bionlp(found: EventDocument) -> FileSet:
    """An `.a2`, with its `.a1` and `.txt` unless the input's `.a1` serves."""
    document, (given, answers) = found.document, _lines(found)
    known = all(e in found.entity_ids and not e.identifier for e in document.entities)
    serves = known and document.entities and _came_with_a1(document)
    texts = {".txt": document.text, ".a1": given, ".a2": answers}
    return FileSet(document.id, 0, texts, (".txt", ".a1") if serves else ())


def _came_with_a1(document: Document) -> bool:
    if document.standoff is not None:  # On a cluster, the files came along.
        return ".a1" in document.standoff
    return bool(document.origin and beside(Path(document.origin), ".a1"))


def _brat(found: EventDocument) -> FileSet:
    document, events = found.document, inner_first(found.events)
    uses: set[Use] = {(entity.type,) for entity in document.entities}
    uses |= {(t.type, "", "") for t in (*found.triggers, *(event.trigger for event in events))}
    roles = {argument.role for event in events for argument in event.arguments}
    uses |= {(x.trigger.type, x.role, kind_of(x.target)) for x in links(events, roles)}
    texts = {".txt": document.text, ".ann": "".join(_lines(found, brat=True))}
    return FileSet(document.id, 0, texts, uses=[tuple(map(type_name, use)) for use in sorted(uses)])


def _arguments(event: Event, ids: Mapping[Entity | Trigger | Event, str]) -> Iterator[str]:
    taken = Counter((item.role, item.number) for item in event.arguments if item.number)
    for item in event.arguments:
        number = item.number
        if not number:
            free = (str(n) if n > 1 else "" for n in count(1))
            number = next(n for n in free if not taken[item.role, n])
            taken[item.role, number] += 1
        yield f"{type_name(item.role)}{number}:{ids[item.target]}"


def _configuration(uses: Sequence[Use]) -> str:
    entities = {use[-1] for use in uses} - {"", ANY_EVENT}
    events: dict[str, dict[str, list[str]]] = {}
    for event_type, role, kind in (use for use in uses if len(use) > 1):
        roles = events.setdefault(event_type, {})
        if role:
            roles.setdefault(role, []).append(kind)
    lines = ["[entities]", *sorted(entities), "", "[relations]"]
    lines += ["Equiv\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric-transitive"]
    lines += [OVERLAP, "", "[events]"]
    for event_type, roles in events.items():
        arguments = (f"{role}*:{'|'.join(kinds)}" for role, kinds in roles.items())
        lines.append(f"{event_type}\t{', '.join(arguments)}".rstrip())
    lines += ["", "[attributes]", "Negation\tArg:<EVENT>", "Speculation\tArg:<EVENT>"]
    return "\n".join(lines) + "\n"


BIONLP, BRAT = Folder(_bionlp), Folder(_brat, _configuration)
