"""Where sentences end, by rules/text/sentences.toml."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rolelogic.syntax.text_rules import TextRules

LONGEST = 200  # words; the parser's time and memory grow with the square of this

_ASIDE = 60  # words; brackets that stay open for longer hold sentences, or are never closed

_RULES = TextRules.named("sentences")
_STOPS, _NEVER_FIRST, _OPENERS = (
    frozenset(_RULES.words(name)) for name in ("stops", "never_first", "openers")
)
_TRAILER, _BEFORE_INITIAL, _LEADING, _SHORT_FORM = map(
    _RULES.pattern, ("trailer", "before_initial", "leading_abbreviation", "short_form")
)


def split(
    text: str, starts: Sequence[int], words: Sequence[str], breaks: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """The first word of each sentence, and one past its last. No sentence crosses a break."""
    edges = sorted({0, len(words), *(bisect_left(starts, offset) for offset in breaks)})
    for first, last in pairwise(edges):
        start = first
        for k in range(first, last - 1):
            if k >= start and words[k][-1] in _STOPS:
                end = _end(text, starts, words, start, k)
                if end is not None and end < last:
                    yield from cut(words, start, end)
                    start = end
        yield from cut(words, start, last)


def cut(words: Sequence[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    """Parts of at most LONGEST words, which end at a semicolon or a comma where they can."""
    while end - start > LONGEST:
        ends = range(start + LONGEST // 2, start + LONGEST + 1)
        stop = max(ends, key=lambda k: (words[k - 1] in ".;", words[k - 1] == ",", k))
        yield start, stop
        start = stop
    yield start, end


def _end(text: str, starts: Sequence[int], words: Sequence[str], first: int, k: int) -> int | None:
    """Where the sentence ends, if word `k`, which ends in a stop, does end it."""
    trailer = _TRAILER.match(text, starts[k] + len(words[k]))
    end = bisect_left(starts, trailer.end(), k) if trailer else k + 1
    if end == len(words) or k == first or _is_aside(words, first, end):
        return None
    word, before, after = words[k], words[k - 1], words[end]
    opener = after in _OPENERS
    if trailer is None:  # "in cells.The"
        closed = word == "." and opener and len(after) > 1
    elif word[0].isalpha():  # an abbreviation
        closed = opener and not _LEADING.fullmatch(word)
    elif after in _NEVER_FIRST or (k == first + 1 and before.isdigit()):  # "1. Cells were"
        closed = False
    elif len(before) == 1 and before.isupper() and after.istitle() and after.isalpha():
        closed = opener or not (k == first + 1 or _BEFORE_INITIAL.fullmatch(words[k - 2]))
    elif after[0].isdigit():
        closed = not _SHORT_FORM.fullmatch(before)
    elif after.isalpha() and after.islower():  # a gene's name may open a sentence
        closed = word == "." and end == k + 1 and not (before.isalpha() and len(before) < 5)
        closed = closed or (word == "." and words[end + 1 : end + 2] == ["-"])
    else:
        closed = True
    return end if closed else None


def _is_aside(words: Sequence[str], first: int, gap: int) -> bool:
    """Whether the gap lies in brackets inside the sentence: "(J. Biol. Chem. 270, 1995)"."""
    before = words[max(first + 1, gap - _ASIDE) : gap]
    after = words[gap : gap + _ASIDE]
    return any(
        before.count(left) > before.count(right) and after.count(right) > 0
        for left, right in ("()", "[]")
    )
