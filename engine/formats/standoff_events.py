"""Whole events from standoff annotation, for training and scoring."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter
from pathlib import Path

from rolelogic.errors import input_error, warn
from rolelogic.formats import brat, brat_roles, standoff
from rolelogic.formats.folders import find_files
from rolelogic.formats.textfile import beside, read_lines
from rolelogic.syntax.document import Document, Entity
from rolelogic.syntax.events import Event, EventArgument, EventDocument, Trigger, anchor

DEEPEST = 50  # events inside events

_DENIALS = ("false", "no", "0")


def has_events(given: str | Path, encoding: str = "utf-8") -> bool:
    """Whether this file or folder is annotated with events, and not with semantic roles."""
    for path in (Path(file) for file in find_files([given])):
        if path.suffix.lower() != ".txt":
            continue
        if beside(path, ".a2"):
            return True
        if file := beside(path, ".ann"):
            annotation = standoff.read([file], None, encoding)
            if (roles := brat_roles.has_roles(annotation)) or annotation.events:
                return not roles
    return False


def with_standoff(document: Document, with_triggers: bool, encoding: str = "utf-8") -> Document:
    """The document with the files that `read_given` needs: the `.a2` only for triggers."""
    if document.standoff is not None:
        return document
    path = Path(document.origin)
    ends = (".a1", ".ann", *[".a2"] * with_triggers) if path.suffix.lower() == ".txt" else ()
    files = {end: file for end in ends if (file := beside(path, end))}
    near = {end: (str(file), tuple(read_lines(file, encoding))) for end, file in files.items()}
    return replace(document, standoff=near)


def read_given(
    document: Document, with_triggers: bool, encoding: str = "utf-8"
) -> tuple[EventDocument, bool]:
    """What `label` may know of a document, and whether its entities are annotated.

    That is the ids of its entities, and `with_triggers` the other T lines of its `.a2` or `.ann`.
    An empty `.a1` says that there is no entity. An empty `.ann` is brat's for an unread text.
    """
    near = with_standoff(document, with_triggers, encoding).standoff or {}
    a1, a2, ann = map(near.get, (".a1", ".a2", ".ann"))
    files = [(a1 or ann) if document.entities else None]
    if with_triggers:
        if not (a2 or ann):
            problem = "--given-triggers needs an .a2 or an .ann beside each .txt; add it"
            raise input_error(document.origin or document.id, None, problem)
        files.append(a2 or ann)
    entities = {(item.type, item.start, item.end): item for item in document.entities}
    ids: dict[Entity, str] = {}
    others: dict[Trigger, None] = {}
    for file in dict.fromkeys(filter(None, files)):
        lines = (x if x.lstrip().startswith("T") else "" for x in file[1])
        for key, mention in standoff.parse([(file[0], lines)], document.text).mentions.items():
            place = mention.type, mention.start, mention.end
            if place not in entities:
                others[Trigger(*place)] = None
            elif file == files[0]:
                ids.setdefault(entities[place], key)
    given = EventDocument(document, (), list(others) if with_triggers else (), entity_ids=ids)
    return given, bool(entities or (a1 and not "".join(a1[1]).strip()))


def read_corpus(inputs: Sequence[str | Path], encoding: str = "utf-8") -> Iterator[EventDocument]:
    """Each `.txt` of the inputs, with the events of the `.a2` or `.ann` beside it."""
    files = [Path(file) for file in find_files(inputs)]
    if not files:
        problem = "there are no documents here; name a folder of .txt files with .a2 or .ann files"
        raise input_error(", ".join(map(str, inputs)), None, problem)
    for path in files:
        answers = beside(path, ".a2") or beside(path, ".ann")
        if path.suffix.lower() != ".txt" or not answers:
            problem = "events need a .txt with its .a2 or .ann beside it; add what is missing"
            raise input_error(path, None, problem)
        yield read_events(brat.read(path, encoding), answers, beside(path, ".a1"), encoding)


def read_pairs(
    gold: str | Path, predicted: str | Path, encoding: str = "utf-8"
) -> Iterator[tuple[EventDocument, EventDocument]]:
    """Each gold document with the `.a2` or `.ann` of its name in `predicted`, a folder or a file.

    A document with no such file counts as having no events, with a warning.
    """
    place = Path(predicted)
    files = sorted(place.rglob("*")) if place.is_dir() else [place]
    answers: dict[str, Path] = {}
    for file in files:
        if file.suffix.lower() in (".a2", ".ann") and not file.name.startswith("."):
            first = answers.setdefault(file.stem, file)
            if first.parent != file.parent:
                raise input_error(file, None, f"{first} is for the same document; remove one")
    if not answers:
        raise input_error(predicted, None, "there is no .a2 or .ann file here; check the name")
    missing = []
    for truth in read_corpus([gold], encoding):
        document = truth.document
        if found := answers.pop(document.id, None):
            given = beside(found, ".a1") or beside(Path(document.origin), ".a1")
            yield truth, read_events(document, found, given, encoding)
        else:
            missing.append(document.id)
            yield truth, EventDocument(document)
    if missing:
        warn(str(predicted), f"{len(missing)} documents have no prediction, such as {missing[0]}")
    if answers:
        warn(str(gold), f"{len(answers)} predictions have no document, such as {min(answers)}")


def read_events(
    document: Document, answers: Path, given: Path | None, encoding: str = "utf-8"
) -> EventDocument:
    """The events of an `.ann`, or of an `.a2` over the entities of the `.a1` that is `given`."""
    files = [given, answers] if given and answers.suffix.lower() == ".a2" else [answers]
    return with_events(document, standoff.read(files, document.text, encoding))


def with_events(document: Document, annotation: standoff.Standoff) -> EventDocument:
    """A mention is a trigger if an event uses it or, not being given, it has an event's type.

    With no events in the annotation, all that it has beyond the document's entities are triggers.
    """
    given = {(item.type, item.start, item.end): item for item in document.entities}
    types = {event.type for event in annotation.events.values()}
    entities: dict[str, Entity] = {}
    triggers: dict[Trigger, None] = {}
    ids: dict[Entity, str] = {}
    for key, mention in annotation.mentions.items():
        place = (mention.type, mention.start, mention.end)
        entities[key] = given.get(place) or Entity(*place)
        if place in given:
            ids.setdefault(entities[key], key)
        elif mention.type in types or not types:
            triggers[Trigger(*place)] = None
    flags = {
        (item.type.lower(), item.target)
        for item in annotation.attributes
        if item.value.lower() not in _DENIALS
    }
    events: dict[str, Event] = {}
    for key in _inner_first(annotation):
        line = annotation.events[key]
        mention = annotation.mentions[line.trigger]
        trigger = Trigger(line.type, mention.start, mention.end)
        triggers[trigger] = None
        arguments = []
        for link in line.arguments:
            target = events.get(link.target) or entities.get(link.target)
            if target is None:
                raise line.error(f"the argument {link.target} of {key} must be a T or an E line")
            number = link.role.removeprefix(link.base_role)
            arguments.append(EventArgument(link.base_role, target, number=number))
        if not line.file.lower().endswith(".a2"):
            # Only in BioNLP's files does the order of the arguments count for the score.
            arguments.sort(key=lambda item: anchor(item.target).start)
        event = Event(trigger, tuple(arguments), negated=("negation", key) in flags)
        events[key] = replace(event, speculated=("speculation", key) in flags)
    equivalences = [
        [entities[key] for key in group.members if key in entities]
        for group in annotation.equivalences
        if group.type.lower() == "equiv"
    ]
    return EventDocument(document, list(events.values()), list(triggers), equivalences, ids)


def _inner_first(annotation: standoff.Standoff) -> Iterator[str]:
    graph = {
        key: [link.target for link in event.arguments if link.target in annotation.events]
        for key, event in annotation.events.items()
    }
    depths: dict[str, int] = {}
    for key in TopologicalSorter(graph).static_order():
        depths[key] = 1 + max((depths[inner] for inner in graph[key]), default=0)
        if depths[key] > DEEPEST:
            raise annotation.events[key].error(f"{key} nests over {DEEPEST} events; flatten it")
        yield key
