"""Lemmas, by rules/text/lemmas.toml and LemmInflect's table.

The table is read as a file: importing the package would unpickle a model.
"""

import gzip
import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from rolelogic.errors import RolelogicError
from rolelogic.syntax.text_rules import TextRules

_RULES = TextRules.named("lemmas")
_CATEGORIES = {t: kind for kind, tags in _RULES.table("inflected").items() for t in tags.split()}
_IRREGULAR, _RESPELLED = _RULES.tables("irregular"), _RULES.table("respelled")
_PREFIX = _RULES.pattern("prefix")


@lru_cache(maxsize=1 << 14)
def lemma(word: str, tag: str) -> str:
    """The dictionary form, in lower case, of a word with this Penn tag."""
    word = word.lower().replace("’", "'")
    for start, lemmas in _IRREGULAR.items():
        if word in lemmas and tag.startswith(start):
            return lemmas[word]
    category = _CATEGORIES.get(tag)
    if category is None:
        return word
    if known := _look_up(word, category):
        return _RESPELLED.get(known, known)
    prefix = _PREFIX.match(word)
    stem = word[prefix.end() :] if prefix else ""
    if len(stem) > 3 and (known := _look_up(stem, category)):
        return word.removesuffix(stem) + known
    for ending, replacement in _endings().get(category, ()):
        base, found = ending.subn(replacement, word)
        if found:
            return base
    return word


@cache
def _endings() -> dict[str, list[tuple[re.Pattern[str], str]]]:
    return {
        category: [(_RULES.compiled(e, f"the ending {e}", r), r) for e, r in endings.items()]
        for category, endings in _RULES.tables("endings").items()
    }


def _look_up(word: str, category: str) -> str | None:
    rows, key = _table(), f"{word},{category},"
    place = bisect_left(rows, key)
    if place == len(rows) or not rows[place].startswith(key):
        return None
    return rows[place].removeprefix(key).split("/")[0].lower()


@cache
def _table() -> list[str]:
    """Sorted rows of `form,category,lemma/lemma…`."""
    package = find_spec("lemminflect")
    if package is None or package.origin is None:
        raise RolelogicError("error: lemminflect is missing; run `pip install lemminflect`")
    path = Path(package.origin).parent / "resources" / "lemma_lu.csv.gz"
    return sorted(gzip.decompress(path.read_bytes()).decode().splitlines())
