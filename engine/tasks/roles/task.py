"""Semantic roles as a task of `label`, `train` and the API."""

from collections.abc import Callable, Sequence
from typing import Any

from rolelogic.errors import RolelogicError
from rolelogic.formats import brat_role_writer, dictionaries, jsonl, props, readable, tsv
from rolelogic.syntax.document import Document, Sentence
from rolelogic.tasks.dispatch import Course, LabelOptions, Stream, Task, TrainOptions
from rolelogic.tasks.roles.examples import EVIDENCE_TRAITS
from rolelogic.tasks.roles.labeller import Labeller


def _labeller(options: LabelOptions) -> Labeller:
    if options.given_triggers:
        problem = "--given-triggers is for events; for roles, name the predicates in CoNLL columns"
        raise RolelogicError(f"error: {problem}")
    names = dictionaries.read(options.dictionaries, options.encoding)
    return Labeller(options.model, options.rules, names, options.min_score)


def _sentences(document: Document) -> Sequence[Sentence]:
    return document.sentences or ()


def _stream(write: Callable[[Sentence], str], header: str = "") -> Stream[Document]:
    return Stream(lambda document: "".join(map(write, _sentences(document))), header)


def _course(options: TrainOptions) -> Course[Any]:
    from rolelogic.tasks.roles.course import course

    return course(options)


TASK = Task(
    labeller=_labeller,
    sentences=_sentences,
    streams={
        "text": _stream(readable.write),
        "jsonl": _stream(jsonl.write),
        "props": _stream(props.write),
        "tsv": _stream(tsv.write, tsv.HEADER),
    },
    folders={"brat": brat_role_writer.BRAT},
    course=_course,
    items=_sentences,
    columns=tsv.COLUMNS,
    rows=lambda document: (row for s in _sentences(document) for row in tsv.rows(s)),
    evidence=EVIDENCE_TRAITS,
    example_labeller=_labeller,
)
