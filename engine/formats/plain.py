"""Plain text, kept character for character, with the line ends that no sentence crosses."""

import re
from collections.abc import Iterator, Sequence

from rolelogic.formats.passages import heading_breaks, inner_breaks
from rolelogic.formats.textfile import stem, whole
from rolelogic.syntax.document import Document
from rolelogic.syntax.text_rules import TextRules

_WIDEST_WRAP = 200  # Nobody wraps lines at more characters than this.
_FULL = 0.8  # A wrapped line and the next word fill at least this share of their neighbours' width.
_LINE = re.compile(r"([^\r\n\f\u2029]*)(?:\r\n|[\r\n\f\u2029]|\Z)")
_FINISHED, _UNFINISHED, _LOWER_CASE_WORD, _BULLET = map(
    TextRules.named("sentences").pattern,
    ("finished_line", "unfinished_line", "lower_case_word", "bullet"),
)


def read(lines: Iterator[str], name: str) -> Iterator[Document]:
    """The file as one document."""
    yield document(stem(name), whole(lines, name), name)


def document(key: str, text: str, origin: str = "") -> Document:
    """A document with exactly this text."""
    return Document(key, text, breaks=find_breaks(text), origin=origin)


def find_breaks(text: str) -> list[int]:
    """Where paragraphs and headings start, and lines that are evidently not hard-wrapped."""
    breaks = list(heading_breaks(text))
    for starts, lines in _paragraphs(text):
        breaks.append(starts[0])
        unwrapped = _is_unwrapped(lines)
        breaks += [starts[k] for k in range(1, len(lines)) if _starts_anew(lines, k, unwrapped)]
    first = len(text) - len(text.lstrip())
    return inner_breaks((offset for offset in breaks if offset > first), text)


def _paragraphs(text: str) -> Iterator[tuple[list[int], list[str]]]:
    starts: list[int] = []
    lines: list[str] = []
    for match in _LINE.finditer(text):  # The last match is empty, which ends the last paragraph.
        if line := match[1].strip():
            starts.append(match.end(1) - len(match[1].lstrip()))
            lines.append(line)
        elif lines:
            yield starts, lines
            starts, lines = [], []


def _is_unwrapped(lines: Sequence[str]) -> bool:
    """Whether each line is a sentence or a title: most wrapped lines start in lower case."""
    if any(map(_LOWER_CASE_WORD.match, lines[1:])):
        return False
    return len(lines) > 5 or all(_FINISHED.search(line[-4:]) for line in lines[:-1])


def _starts_anew(lines: Sequence[str], index: int, unwrapped: bool) -> bool:
    before, line = lines[index - 1], lines[index]
    if _BULLET.match(line) and not (line[0] == "-" and line[2:3].isdigit()):
        return True
    if _UNFINISHED.search(before[-12:]):
        return False
    if len(before) > _WIDEST_WRAP and _FINISHED.search(before[-4:]):
        return True
    if _LOWER_CASE_WORD.match(line):
        return False
    width = max(map(len, lines[max(index - 2, 0) : index + 2]))
    room_for_next_word = len(before) + 1 + len(line.split(None, 1)[0]) < _FULL * width
    return unwrapped or width > _WIDEST_WRAP or room_for_next_word
