"""What the network sees of a word: its normal form, its affixes and its shape, as table rows."""

import re
from collections.abc import Mapping
from zlib import crc32

from rolelogic.syntax.text_rules import TextRules

AFFIX_ROWS = 12288  # rows 0 to AFFIX_ROWS - 1 are shared by hashing; known words follow
UNKNOWN = AFFIX_ROWS
START, END = "<s> ", "</s> "  # no word has a space at its end

_RULES = TextRules.named("words")
_GREEK = _RULES.table("spelled_out")
if any(len(letter) != 1 for letter in _GREEK):
    raise _RULES.error("[spelled_out] is for single characters; give each an entry of its own")

_PLAIN = str.maketrans(
    _GREEK
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("‘’′`", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("3456789", "2")
    | {"—": "--", "µ": "μ"}
)
_SPELLED = str.maketrans(_GREEK)
_REPEATS = re.compile(r"(.)\1{2,}")


def key(text: str) -> int:
    """A number for a string. The model holds these, and none of the training text."""
    return crc32(text.encode(errors="replace"))


def normal(word: str) -> str:
    """One spelling for the variants of letter case, quotes, dashes, digits and Greek letters."""
    return word.lower().translate(_PLAIN).replace("''", '"')


def spelled(word: str) -> str:
    """With Greek letters written out, as in the corpora: IkappaBalpha."""
    return word if word.isascii() else word.translate(_SPELLED)


def shape(word: str) -> str:
    """`Xxx` for "Cells", `XXd` for "CD4"."""
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return _REPEATS.sub(r"\1\1", "".join(kinds).translate(_PLAIN))[:8]


def rows(word: str, vocabulary: Mapping[int, int]) -> list[int]:
    """The embedding rows that add up to the word's vector. The first is that of the whole word."""
    form = normal(word)
    parts = [f"<{form[:n]}" for n in (2, 4, 6)] + [f">{form[-n:]}" for n in (1, 2, 3, 5)]
    parts.append(f"={shape(word)}")
    return [vocabulary.get(key(form), UNKNOWN), *(key(part) % AFFIX_ROWS for part in parts)]
