"""Events written as standoff: BioNLP's `.a2`, and brat's `.ann`.

T3  Binding 4 9  binds
E1  Binding:T3 Theme:T1 Theme2:T2
M1  Negation E1
N1  Reference T1 UniProt:P01375  TNF
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path

from rolelogic.formats.standoff_writing import (
    OVERLAP,
    Stems,
    append,
    file_stem,
    mention_line,
    reference_lines,
    type_name,
)
from rolelogic.syntax.document import Entity
from rolelogic.syntax.events import (
    ANY_EVENT,
    Event,
    EventDocument,
    Trigger,
    inner_first,
    links,
    observed_schema,
)


def standoff_lines(found: EventDocument, brat: bool = False) -> tuple[str, str]:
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


def write(documents: Iterable[EventDocument], folder: Path) -> None:
    """An `.a2` for each document, with its `.a1` and `.txt` unless the input's `.a1` serves."""
    stems = Stems()
    for found in documents:
        document, (given, answers) = found.document, standoff_lines(found)
        name = stems.new(document.id)
        append(folder / f"{name}.a2", answers)
        known = [e in found.entity_ids and not e.identifier for e in document.entities]
        if not (known and all(known) and name == file_stem(document.id)):
            append(folder / f"{name}.a1", given)
            append(folder / f"{name}.txt", document.text)


def write_brat(documents: Iterable[EventDocument], folder: Path) -> None:
    """A `.txt` and an `.ann` for each document, and an `annotation.conf` that allows them."""
    entity_types: set[str] = set()
    event_types: dict[str, dict[str, set[str]]] = {}
    stems = Stems()
    for found in documents:
        name = stems.new(found.document.id)
        append(folder / f"{name}.txt", found.document.text)
        append(folder / f"{name}.ann", "".join(standoff_lines(found, brat=True)))
        events = inner_first(found.events)
        entity_types.update(type_name(entity.type) for entity in found.document.entities)
        for trigger in (*found.triggers, *(event.trigger for event in events)):
            event_types.setdefault(type_name(trigger.type), {})
        roles = {argument.role for event in events for argument in event.arguments}
        for (event_type, role), kinds in observed_schema(links(events, roles)).items():
            taken = event_types[type_name(event_type)].setdefault(type_name(role), set())
            taken.update(map(type_name, kinds))
            entity_types.update(map(type_name, kinds - {ANY_EVENT}))
    append(folder / "annotation.conf", _configuration(entity_types, event_types))


def _arguments(event: Event, ids: Mapping[Entity | Trigger | Event, str]) -> Iterator[str]:
    taken = Counter((item.role, item.number) for item in event.arguments if item.number)
    for item in event.arguments:
        number = item.number
        if not number:
            free = (str(n) if n > 1 else "" for n in count(1))
            number = next(n for n in free if not taken[item.role, n])
            taken[item.role, number] += 1
        yield f"{type_name(item.role)}{number}:{ids[item.target]}"


def _configuration(entities: Iterable[str], events: Mapping[str, Mapping[str, set[str]]]) -> str:
    lines = ["[entities]", *sorted(entities), "", "[relations]"]
    lines += ["Equiv\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric-transitive"]
    lines += [OVERLAP, "", "[events]"]
    for event_type, roles in sorted(events.items()):
        arguments = (f"{role}*:{'|'.join(sorted(kinds))}" for role, kinds in sorted(roles.items()))
        lines.append(f"{event_type}\t{', '.join(arguments)}".rstrip())
    lines += ["", "[attributes]", "Negation\tArg:<EVENT>", "Speculation\tArg:<EVENT>"]
    return "\n".join(lines) + "\n"
