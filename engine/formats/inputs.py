"""From files to documents, whatever their format."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from rolelogic.errors import RolelogicError, input_error, warn
from rolelogic.formats import (
    bioc,
    conll,
    conllu,
    delimited,
    jats,
    json_records,
    limits,
    medline,
    penn,
    plain,
    propbank,
    pubmed_text,
    pubmed_xml,
    pubtator,
)
from rolelogic.formats.faults import Fault, Skip, refuse
from rolelogic.formats.folders import COMPANIONS, find_files, has_companions
from rolelogic.formats.recognition import recognise
from rolelogic.formats.textfile import (
    STANDARD_INPUT,
    beside,
    decoded,
    display_name,
    lines_of,
    unchecked_pieces,
    wrong_encoding,
)
from rolelogic.syntax.document import Document

_Reader = Callable[[Iterator[str], str, Skip], Iterator[Document]]

# In these, a fault leaves it open where the next record starts, or which document it is of.
_WHOLE_READERS: dict[str, Callable[[Iterator[str], str], Iterator[Document]]] = {
    "text": plain.read,
    "pubmed-text": pubmed_text.read,
    "conllu": conllu.read,
    "penn": penn.read,
}
_LINE_READERS: dict[str, _Reader] = {
    "medline": medline.read,
    "pubtator": pubtator.read,
    "csv": delimited.read,
    "tsv": delimited.read,
}
# One line of these may be a whole file, so they take the text in pieces.
_PIECE_READERS: dict[str, _Reader] = {
    "pubmed-xml": pubmed_xml.read,
    "jats": jats.read,
    "bioc-xml": bioc.read_xml,
    "bioc-json": json_records.read,
    "jsonl": json_records.read,
}
_ROLE_READERS = {"conll": conll.read, "propbank": propbank.read}

FORMATS: tuple[str, ...] = tuple(
    sorted([*_WHOLE_READERS, *_LINE_READERS, *_PIECE_READERS, *_ROLE_READERS, "brat"])
)

# In these, a byte of another encoding spoils only its record.
_ROBUST = ("jsonl", "csv", "tsv", "medline", "pubmed-text")
_UNDECODED = re.compile(r"[\ud800-\udfff]")
_BAD_IN_A_ROW = 1000  # records, after which the file is taken to be of another format
_LETTER = re.compile(r"[^\W\d_]")


def read_documents(
    inputs: Sequence[str | Path],
    *,
    input_format: str | None = None,
    encoding: str = "utf-8",
    roles: bool = False,
) -> Iterator[Document]:
    """The documents of all the inputs, in order and one at a time.

    Only with `roles` are the role annotations of the input read, for training or scoring.
    """
    files = files_of(inputs, input_format)
    any_text = False
    for path in files:
        for document in _noting_silence(
            _read_file(path, input_format, encoding, roles), path, len(files)
        ):
            limits.check(document)
            any_text = any_text or has_text(document)
            yield document
    if not any_text:
        raise nothing_to_label(inputs, input_format)


def read_leniently(
    path: str | Path, input_format: str | None, encoding: str, among: int = 1
) -> Iterator[Document | Fault]:
    """The documents of one file `among` so many, with a Fault in place of each bad record.

    A Fault of the kind "file" comes last: the rest of the file cannot be read.
    """
    waiting: list[Fault] = []

    def skip(error: RolelogicError, key: str) -> None:
        waiting.append(Fault.of_record(error, key))
        if len(waiting) == _BAD_IN_A_ROW:
            problem = f"{_BAD_IN_A_ROW:,} records in a row are bad; check the file's format"
            raise input_error(display_name(path), None, problem)

    try:
        documents = _read_file(path, input_format, encoding, False, skip)
        for document in _noting_silence(documents, path, among):
            yield from waiting
            waiting.clear()
            try:
                if not document.text.isascii() and _UNDECODED.search(document.text):
                    raise wrong_encoding(document.origin, None, encoding)
                limits.check(document)
            except RolelogicError as error:
                if document.sentences is not None:  # a piece of a treebank
                    raise
                yield Fault.of_record(error, document.id)
            else:
                yield document
    except RolelogicError as error:
        waiting.append(Fault("file", str(error)))
    yield from waiting


def has_text(document: Document) -> bool:
    return _LETTER.search(document.text) is not None


def nothing_to_label(inputs: Sequence[str | Path], input_format: str | None) -> RolelogicError:
    names = ", ".join(map(display_name, inputs[:3])) + ", …" * (len(inputs) > 3)
    hint = f" in the format {input_format}" if input_format else ""
    return input_error(names or "input", None, f"there is nothing to label: no text{hint}")


def _noting_silence(
    documents: Iterator[Document], path: str | Path, among: int
) -> Iterator[Document]:
    any_text = False
    for document in documents:
        any_text = any_text or has_text(document)
        yield document
    if not any_text and among > 1:
        warn(display_name(path), "there is nothing to label in this file")


def files_of(inputs: Sequence[str | Path], input_format: str | None) -> list[str | Path]:
    """The files to read in this format, or in whichever each has."""
    if input_format not in (None, *FORMATS):
        choices = ", ".join(FORMATS)
        raise RolelogicError(f"error: unknown input format {input_format!r}; choose from {choices}")
    return find_files(inputs, with_companions=input_format in (None, "brat", "propbank"))


def read_with(path: Path) -> list[Path]:
    """The file, and those beside it that reading it may open."""
    trees = propbank.TREE_SUFFIXES
    suffixes = {".txt": (*COMPANIONS, *trees), ".prop": trees}.get(path.suffix.lower(), ())
    return [path, *filter(None, (beside(path, suffix) for suffix in suffixes))]


def _read_file(
    path: str | Path, input_format: str | None, encoding: str, roles: bool, skip: Skip = refuse
) -> Iterator[Document]:
    name = display_name(path)
    if input_format == "brat" or (input_format is None and has_companions(Path(path))):
        if path == STANDARD_INPUT:
            raise input_error(name, None, "brat needs two files; name the .txt or its folder")
        from rolelogic.formats import brat  # which is slow to load

        yield brat.read(Path(path), encoding, roles)
        return
    pieces = unchecked_pieces(path, encoding)
    head = next(pieces, "")
    pieces = chain([head], pieces)
    input_format = input_format or recognise(head, name)
    if skip is refuse or input_format not in _ROBUST:
        pieces = decoded(pieces, name, encoding)
    if input_format in _PIECE_READERS:
        yield from _PIECE_READERS[input_format](pieces, name, skip)
    elif input_format in _ROLE_READERS:
        yield from _ROLE_READERS[input_format](lines_of(pieces, name), name, roles=roles)
    elif input_format in _LINE_READERS:
        yield from _LINE_READERS[input_format](lines_of(pieces, name), name, skip)
    else:
        yield from _WHOLE_READERS[input_format](lines_of(pieces, name), name)
