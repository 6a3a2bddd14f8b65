"""Constants as Prolog text, and Prolog's replies as cells. Any text stays a constant.

Replies are cut at control characters. Where users' text has one of these, it travels as a
Unicode noncharacter, which is reserved for such inner use.
"""

import re
from functools import lru_cache

from rolelogic.language.formulae import Value, number

CELL, MISSING, STREAM = "\x01", "\x02", "\x03"

_STAND_INS = {code: chr(0xFDD0 + code) for code in range(4)}
_ORIGINALS = {ord(character): code for code, character in _STAND_INS.items()}
_ESCAPES = {
    **{code: f"\\x{code:x}\\" for code in range(32)},
    **_STAND_INS,
    ord("'"): "\\'",
    ord("\\"): "\\\\",
}
_STAND_IN = re.compile("[\ufdd0-\ufdd3]")


@lru_cache(maxsize=1 << 13, typed=True)
def quote(value: Value) -> str:
    if isinstance(value, str):
        return f"'{value.translate(_ESCAPES)}'"
    value = number(value)
    return f"{value:.17e}" if isinstance(value, float) else str(int(value))


def restore(text: str) -> str:
    return text.translate(_ORIGINALS)


def cells(stream: str) -> list[str]:
    """The cells of a stream, in which each is followed by `CELL`."""
    found = stream.split(CELL)
    found.pop()
    if not stream.isascii() and _STAND_IN.search(stream):
        return list(map(restore, found))
    return found


def values(column: list[str], numeric: bool) -> list[Value]:
    if not numeric:
        return list(column)
    try:
        return list(map(int, column))
    except ValueError:
        return [int(cell) if cell.lstrip("-").isdigit() else float(cell) for cell in column]
