"""From two files or folders of roles, in any formats, to pairs of sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

from rolelogic.errors import input_error, warn
from rolelogic.evaluation.roles import aligned
from rolelogic.formats import brat_roles, conll, jsonl, propbank, props
from rolelogic.formats.file_sets import file_stem
from rolelogic.formats.folders import find_files
from rolelogic.formats.recognition import recognise
from rolelogic.formats.textfile import beside, display_name, lines_of, read_pieces, read_text, stem
from rolelogic.syntax.document import Document, Sentence

_NO_ROLES = "this holds no roles; give props, jsonl, CoNLL columns, PropBank pointers or brat"


def read_pairs(
    gold: str | Path, predicted: str | Path, encoding: str = "utf-8"
) -> Iterator[tuple[Sentence, Sentence]]:
    """Each gold sentence with its predicted twin."""
    if gold == predicted == "-":
        raise input_error("stdin", None, "only one side can be `-`; name a file for the other")
    gold_files, predicted_files = _files(gold), _files(predicted)
    if _is_brat(predicted_files):
        read = _characters if _is_brat(gold_files) else _sentences
        return _over(read(gold_files, encoding), predicted_files, encoding)
    if _is_brat(gold_files):
        pairs = _over(_sentences(predicted_files, encoding), gold_files, encoding)
        return ((right, left) for left, right in pairs)
    return aligned(_sentences(gold_files, encoding), _sentences(predicted_files, encoding))


def _files(given: str | Path) -> list[str | Path]:
    files = find_files([given])
    if not files:
        raise input_error(given, None, _NO_ROLES)
    return files


def _is_brat(files: Sequence[str | Path]) -> bool:
    paths = map(Path, files)
    return all(path.suffix.lower() == ".txt" and beside(path, ".ann") for path in paths)


def _sentences(files: Sequence[str | Path], encoding: str) -> Iterator[Sentence]:
    for path in files:
        name = display_name(path)
        pieces = read_pieces(path, encoding)
        head = next(pieces, "")
        lines = lines_of(chain([head], pieces), name)
        if jsonl.recognises(head):
            yield from jsonl.read_sentences(lines, name)
        elif props.recognises(head) or (head.strip() and name.lower().endswith(".props")):
            yield from props.read_sentences(lines, name)
        elif read := {"conll": conll.read, "propbank": propbank.read}.get(recognise(head, name)):
            for sentence in chain.from_iterable(d.sentences or () for d in read(lines, name)):
                if sentence.frames is None:
                    raise input_error(sentence.origin, None, _NO_ROLES)
                yield sentence
        else:
            raise input_error(name, None, _NO_ROLES)


def _characters(files: Sequence[str | Path], encoding: str) -> Iterator[Sentence]:
    """brat has no tokens or sentences: take each text as a sentence, and each letter as a word."""
    for path in map(Path, files):
        text = read_text(path, encoding)
        offsets = [match.start() for match in re.finditer(r"\S", text)]
        words = [text[offset] for offset in offsets]
        sentence = Sentence(stem(path), 0, text.strip(), words, offsets, origin=str(path))
        document, _ = brat_roles.read_roles(path, Document(stem(path), text, [sentence]), encoding)
        yield from document.sentences or ()


def _over(
    sentences: Iterator[Sentence], files: Sequence[str | Path], encoding: str
) -> Iterator[tuple[Sentence, Sentence]]:
    """Each sentence, and the same words with the roles of the brat file of its document."""
    paths = {file_stem(stem(file)): Path(file) for file in files}
    for document, group in groupby(sentences, lambda sentence: sentence.document):
        own = list(group)
        if "" in own[0].words:
            problem = "props have no words to find in brat's text; compare brat with jsonl"
            raise input_error(own[0].origin, None, problem)
        path = paths.pop(file_stem(document), None)
        if path is None:
            problem = f"the brat side has no {file_stem(document)}.txt for this document"
            raise input_error(own[0].origin, None, f"{problem}; give both the same documents")
        other, lost = brat_roles.read_roles(path, Document(document, "", own), encoding)
        if lost.words:
            problem = f"this text lacks {lost.words} word(s) of the other side ({own[0].origin})"
            raise input_error(path, None, f"{problem}; give both the same text")
        if lost.predicates or lost.arguments:
            counts = f"{lost.predicates} predicate(s) and {lost.arguments} argument(s)"
            warn(str(path), f"{counts} do not fit the other side's words, and are not scored")
        yield from zip(own, other.sentences or (), strict=True)
    for path in paths.values():
        problem = "the other side lacks this document; give both the same documents"
        raise input_error(path, None, problem)
