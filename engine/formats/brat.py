"""A text with its companions: entities from `.ann` or `.a1`, sentences from `.conllu`."""

from dataclasses import replace
from pathlib import Path

from rolelogic.errors import warn
from rolelogic.formats import brat_roles, conllu, plain, standoff
from rolelogic.formats.columns import is_role
from rolelogic.formats.propbank import TREE_SUFFIXES
from rolelogic.formats.textfile import beside, read_lines, read_text, stem
from rolelogic.syntax.document import Document, Entity


def read(path: Path, encoding: str = "utf-8", roles: bool = False) -> Document:
    """The document of a `.txt`. Its `.a2` holds the answers, and is never opened.

    With `roles`, the semantic roles of the `.ann` are put on the sentences that come with the
    text. Where none do, parse the document and pass it to `brat_roles.read_roles`.
    """
    text = read_text(path, encoding)
    document = plain.document(stem(path), text, str(path))
    given = beside(path, ".a1") or beside(path, ".ann")
    annotation = standoff.read([given] if given else [], text, encoding)
    document = replace(document, entities=entities(annotation))
    if parses := beside(path, ".conllu"):
        sentences = conllu.read_over(read_lines(parses, encoding), str(parses), text, document.id)
        document = replace(document, sentences=sentences or None)
    if trees := trees_beside(path):
        if brat_roles.has_roles(annotation):
            document = brat_roles.trees_beside(path, encoding) or document
        else:
            warn(
                str(trees), f"not read, as {path.name} is; name this file alone to label its trees"
            )
    if roles and document.sentences and brat_roles.has_roles(annotation):
        document, lost = brat_roles.with_roles(document, annotation, text)
        if lost.predicates or lost.arguments:
            warn(str(given), str(lost))
    return document


def trees_beside(path: Path) -> Path | None:
    """The Penn trees of a `.txt` that has an `.ann`."""
    found = (beside(path, suffix) for suffix in TREE_SUFFIXES) if beside(path, ".ann") else ()
    return next(filter(None, found), None)


def entities(annotation: standoff.Standoff) -> list[Entity]:
    """The mentions that give away no event or role. A discontinuous one covers its gaps."""
    answers = {annotation.mentions[event.trigger].type for event in annotation.events.values()}
    if brat_roles.has_roles(annotation):
        answers |= {"Predicate", "Argument"}
        answers |= {item.type for item in annotation.mentions.values() if is_role(item.type)}
    identifiers: dict[str, list[str]] = {}
    for item in annotation.normalizations:
        identifiers.setdefault(item.target, []).append(item.identifier)
    return [
        Entity(item.type, item.start, item.end, "|".join(identifiers.get(item.id, ())))
        for item in annotation.mentions.values()
        if item.type not in answers
    ]
