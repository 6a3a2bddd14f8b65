"""What the formats of abstracts and papers share: passages joined into a document."""

from collections.abc import Iterable, Iterator, Sequence

from rolelogic.errors import warn
from rolelogic.syntax.document import Document
from rolelogic.syntax.text_rules import TextRules

_HEADING = TextRules.named("sentences").pattern("heading")


def heading_breaks(text: str, offset: int = 0) -> Iterator[int]:
    """The breaks around each label of a structured abstract, which starts at `offset`."""
    for match in _HEADING.finditer(text):
        yield offset + match.start()
        yield offset + match.end()


def inner_breaks(breaks: Iterable[int], text: str) -> list[int]:
    """The breaks in order, once each, without those at the two ends of the text."""
    return sorted({offset for offset in breaks if 0 < offset < len(text)})


def join(key: str, passages: Iterable[str], origin: str) -> Document:
    """A document with a line for each passage, in which runs of white space become one space."""
    lines = [line for passage in passages if (line := " ".join(passage.split()))]
    breaks, position = [], 0
    for line in lines:
        breaks += [position, *heading_breaks(line, position)]
        position += len(line) + 1
    text = "\n".join(lines)
    return Document(key, text, breaks=inner_breaks(breaks, text), origin=origin)


def find_mention(
    text: str, fragments: Sequence[tuple[int, int]], quoted: str
) -> tuple[int, int] | None:
    """The characters that a mention covers, whether its offsets count characters or UTF-8 bytes.

    Real files do either, so the quoted text decides. None if it fits neither.
    """
    start, end = min(span[0] for span in fragments), max(span[1] for span in fragments)
    if not 0 <= start < end:
        return None
    wanted = "".join(quoted.replace("[...]", "").replace("...", "").split())

    def fits(parts: Iterable[str], whole: str) -> bool:
        found = ("".join(option.replace("...", "").split()) for option in ("".join(parts), whole))
        return not wanted or wanted in found

    if end <= len(text) and fits((text[a:b] for a, b in fragments), text[start:end]):
        return start, end
    data = text.encode()
    covered = data[start:end].decode(errors="ignore")
    pieces = (data[a:b].decode(errors="ignore") for a, b in fragments)
    if covered and end <= len(data) and fits(pieces, covered):
        first = len(data[:start].decode(errors="ignore"))
        return first, first + len(covered)
    return None


def warn_of_misfits(place: str, key: str, quotes: Sequence[str]) -> None:
    """Report the mentions of a document that `find_mention` could not place, if there are any."""
    if quotes:
        warn(
            place,
            f"document {key}: left out {len(quotes)} of its mentions, starting with "
            f"{quotes[0][:60]!r}, because the text at their offsets differs; correct the offsets",
        )
