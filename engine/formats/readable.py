"""Roles for people to read: the sentence, then each predicate with a line for each argument."""

import re
from collections.abc import Iterable

from rolelogic.syntax.document import Argument, Frame, Sentence

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def write(sentence: Sentence) -> str:
    """The sentence and its frames, with an empty line after each."""
    place = one_line(f"[{sentence.document}:{sentence.number}]")
    lines = [f"{place} {one_line(sentence.text)}", ""]
    for frame in sentence.frames or ():
        lines += _frame(sentence, frame)
    if not sentence.frames:
        lines += ["  (no predicates)", ""]
    return "\n".join(lines) + "\n"


def one_line(text: str) -> str:
    """The text with a space for each line break or tab, and no codes that steer a terminal."""
    return text if text.isprintable() else _CONTROL.sub("\ufffd", " ".join(text.split()))


def _frame(sentence: Sentence, frame: Frame) -> list[str]:
    trigger: list[Argument] = []
    rows = []
    for role, pieces in frame.joined():
        if role == "V":
            trigger += pieces
        else:
            meaning = pieces[0].meaning
            gloss = f"  [{one_line(meaning)}]" if meaning else ""
            names = _identifiers(sentence, pieces) if sentence.entities else ""
            rows.append(f"    {one_line(role):<9} {_text(sentence, pieces)}{gloss}{names}")
    title = _text(sentence, trigger)
    if frame.lemma and frame.lemma != title.lower():
        title += f" ({one_line(frame.lemma)})"
    return [f"  {title}", *(rows or ["    (no arguments)"]), ""]


def _identifiers(sentence: Sentence, pieces: Iterable[Argument]) -> str:
    own = (e for piece in pieces for e in sentence.entities_in(piece.start, piece.end))
    names = dict.fromkeys(f"{sentence.mention(e)} = {e.identifier}" for e in own if e.identifier)
    return f"  ({one_line('; '.join(names))})" if names else ""


def _text(sentence: Sentence, pieces: Iterable[Argument]) -> str:
    return one_line(" … ".join([sentence.phrase(piece.start, piece.end) for piece in pieces]))
