"""A team's annotation on its way into training: what is skipped, and the schema that it needs."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat
from pathlib import Path

from rolelogic.errors import input_error, warn
from rolelogic.formats import brat_configuration, standoff
from rolelogic.formats.brat_configuration import Slot
from rolelogic.formats.standoff_events import read_corpus
from rolelogic.formats.textfile import beside
from rolelogic.grounding.grounder import Grounder
from rolelogic.language.checker import check
from rolelogic.language.sources import Sources
from rolelogic.syntax.events import (
    Event,
    EventArgument,
    EventDocument,
    Trigger,
    anchor,
    by_sentence,
    kind_of,
    sentences_of,
)
from rolelogic.syntax.parser import parse
from rolelogic.tasks.dispatch import TrainOptions
from rolelogic.tasks.events.scenes import EVIDENCE
from rolelogic.tasks.events.schema import read_schema, require_interface

_MARKS = ("negation", "speculation")


def annotated_documents(options: TrainOptions) -> list[EventDocument]:
    """Warns of all that training cannot use. A corpus with no event is refused."""
    place = ", ".join(map(str, options.corpora))
    skipped: Counter[str] = Counter()
    documents = []
    for item in read_corpus(options.corpora, options.encoding):
        if item.document.entities or item.events or beside(Path(item.document.origin), ".a2"):
            documents.append(item)
            skipped.update(_unused_lines(item, options.encoding))
        else:
            skipped["text(s) with no annotation, which count as unread"] += 1
    split = parse([item.document for item in documents], choose=lambda _: repeat(False))
    for item, document in zip(documents, split, strict=True):
        sentences = sentences_of(document)
        for event in item.events:
            for argument in event.arguments:
                if not is_given(item, argument):
                    skipped[f"{argument.role} argument(s) that are no given entity"] += 1
                elif sum(map(bool, by_sentence(sentences, _ends(event, argument)))) > 1:
                    skipped["argument(s) in another sentence than their trigger"] += 1
    for reason, number in sorted(skipped.items()):
        warn(place, f"skipped {number:,} {reason}")
    if not any(item.events for item in documents):
        problem = "there are no events to learn from"
        raise input_error(
            place, None, f"{problem}; annotate triggers and their arguments (E lines)"
        )
    return documents


def _ends(event: Event, argument: EventArgument) -> list[Trigger]:
    target = anchor(argument.target)
    return [event.trigger, Trigger("", target.start, target.end)]


def is_given(item: EventDocument, argument: EventArgument) -> bool:
    return isinstance(argument.target, Event) or argument.target in item.entity_ids


def _unused_lines(item: EventDocument, encoding: str) -> Iterator[str]:
    a1, a2, ann = (beside(Path(item.document.origin), end) for end in (".a1", ".a2", ".ann"))
    lines = standoff.read(filter(None, [a1, a2] if a2 else [ann]), None, encoding)
    for relation in lines.relations:
        yield f"{relation.type} relation(s), as only events are learned"
    for attribute in lines.attributes:
        if attribute.type.lower() not in _MARKS or attribute.target not in lines.events:
            yield f"{attribute.type} attribute(s), as only Negation and Speculation are learned"
    for mention in lines.mentions.values():
        if len(mention.fragments) > 1:
            yield "gap(s) of discontinuous spans, which are read as one span"
    for _ in set(item.triggers).difference(event.trigger for event in item.events):
        yield "trigger(s) with no event"


def with_schema(documents: Sequence[EventDocument], options: TrainOptions) -> Sources:
    """The model's rules, with a file for what the annotation has and their schema lacks."""
    program = check(options.sources, EVIDENCE)
    require_interface(options.model, program)
    schema = read_schema(Grounder(program, ["told"], hidden=False))
    takes, names = schema.takes, schema.kinds
    observed = list(_observed(documents))
    used = {slot.type for slot in observed}
    declared = [s for s in _declared(options) if s.type in used and s.kinds]
    slots: dict[tuple[str, str], Slot] = {}
    for slot in (*declared, *observed):
        first = slots.get((slot.type, slot.role), slot)
        kinds = frozenset(names.get(kind, kind) for kind in first.kinds | slot.kinds)
        needed, several = first.needed and slot.needed, first.several or slot.several
        slots[slot.type, slot.role] = Slot(slot.type, slot.role, kinds, needed, several)
    if not (lines := list(_facts(slots.values(), takes))):
        return options.sources
    sources, origin = options.sources.copy(), " and its annotation.conf" * bool(declared)
    taken = {file.address for file in sources.files}
    addresses = (Path("added", f"corpus_schema{f'_{n}' * (n > 1)}.mln") for n in count(1))
    address = next(address for address in addresses if address not in taken)
    header = f"// The schema as the corpus{origin} would extend it. Edit it, and train again."
    with tempfile.TemporaryDirectory() as work:
        (path := Path(work, address.name)).write_text("\n".join([header, *lines, ""]), "utf-8")
        sources.add_file(path, address)
    types = ", ".join(sorted({slot.type for slot in slots.values() if any(_facts([slot], takes))}))
    warn(address.as_posix(), f"the new model's schema is extended here, for {types}")
    return sources


def _declared(options: TrainOptions) -> Iterator[Slot]:
    folders = (path if path.is_dir() else path.parent for path in map(Path, options.corpora))
    for folder in dict.fromkeys(folders):
        if (folder / brat_configuration.NAME).is_file():
            yield from brat_configuration.read(folder / brat_configuration.NAME, options.encoding)


def _observed(documents: Iterable[EventDocument]) -> Iterator[Slot]:
    """A role is needed if every event of its type has it."""
    events: dict[str, list[Counter[str]]] = defaultdict(list)
    kinds: dict[tuple[str, str], set[str]] = defaultdict(set)
    for item in documents:
        for event in item.events:
            own = [argument for argument in event.arguments if is_given(item, argument)]
            events[event.type].append(Counter(argument.role for argument in own))
            for argument in own:
                kinds[event.type, argument.role].add(kind_of(anchor(argument.target)))
    for (name, role), own_kinds in kinds.items():
        counts = [roles[role] for roles in events[name]]
        yield Slot(name, role, frozenset(own_kinds), min(counts) > 0, max(counts) > 1)
    # A schema knows a type by its arguments, so one that never has any takes one that none is.
    for name in events.keys() - {name for name, _ in kinds}:
        yield Slot(name, "Argument", frozenset({"Nothing"}), needed=False, several=False)


def _facts(slots: Iterable[Slot], takes: frozenset[tuple[str, str, str]]) -> Iterator[str]:
    """What the model says of a type or a role that it knows is left to stand."""
    types, roles = {row[0] for row in takes}, {row[:2] for row in takes}
    for slot in sorted(slots, key=lambda item: (item.type, item.role)):
        own = f"{_quoted(slot.type)}, {_quoted(slot.role)}"
        for kind in sorted(slot.kinds):
            if (slot.type, slot.role, kind) not in takes:
                yield f"takes({own}, {_quoted(kind)})."
        if slot.needed and slot.type not in types:
            yield f"needs({own})."
        if slot.several and (slot.type, slot.role) not in roles:
            yield f"several({own})."


def _quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
