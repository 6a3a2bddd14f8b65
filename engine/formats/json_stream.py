"""JSON of any size, a value at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rolelogic.errors import RolelogicError, input_error
from rolelogic.formats.textfile import LONGEST_RECORD

_NOT_SPACE = re.compile(r"\S")
_LINE_END = re.compile(r"[\r\n]")
_NEXT_OBJECT = re.compile(r"[\r\n]\{")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class BrokenError(RolelogicError):
    """A fault of the JSON, as against one of the file."""


class Stream:
    """A window on the text, from which `json` decodes one value at a time."""

    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self._pieces, self._name = pieces, name
        self._decoder = json.JSONDecoder(parse_constant=lambda _: None)  # NaN is a missing value.
        self._text, self._at = "", 0
        self.line = 1
        self.mark: int | None = None  # the start of a record, which the window keeps

    def set_mark(self) -> None:
        self.mark = self._at

    def pass_marked(self, line: int) -> str:
        """Go to the record after the broken one, which starts on `line`. Gives its first line."""
        self._at, self.mark, self.line = self.mark or 0, None, line
        first = self._pass(_LINE_END)
        if first.strip() == "{":  # It is laid out on many lines.
            self._pass(_NEXT_OBJECT)
        return first

    def _pass(self, end: re.Pattern[str]) -> str:
        while not (match := end.search(self._text, self._at)) and self._extend():
            pass
        start = self._at
        self._advance(match.start() if match else len(self._text))
        return self._text[start : self._at]

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while not (match := _NOT_SPACE.search(self._text, self._at)):
            self._advance(len(self._text))
            if not self._extend():
                return ""
        self._advance(match.start())
        return match[0]

    def take(self, expected: str) -> str:
        """Pass the next character, which must be one of `expected`."""
        found = self.peek()
        if not found or found not in expected:
            raise self.error(f"expected {' or '.join(expected)}")
        self._advance(self._at + 1)
        return found

    def value(self) -> Any:
        """Decode the next value, reading on for as long as the window may have cut it short."""
        self.peek()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
                if not (self._near_end(end) and self._extend()):
                    if _SURROGATE.search(self._text, self._at, end):
                        json.dumps(value, ensure_ascii=False).encode()
                    self._advance(end)
                    return value
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated string") or self._near_end(error.pos)
                if not (cut and self._extend()):
                    self._advance(error.pos)
                    raise self.error(error.msg.removesuffix(" at")) from None
            except UnicodeError:
                raise self.error("a \\u escape is half of a character") from None
            except (RecursionError, ValueError):
                raise self.error("a value is too deeply nested or too long") from None

    def error(self, cause: str) -> RolelogicError:
        """An error at the present line."""
        problem = f"the JSON is broken or cut off ({cause}); mend it or export it again"
        return BrokenError(*input_error(self._name, self.line, problem).args)

    def moved(self, error: RolelogicError, line: int) -> RolelogicError:
        """The error at `line`: a record that is cut off shows only on the line after it."""
        problem = str(error).removeprefix(f"{self._name}:").partition(" error: ")[2]
        return input_error(self._name, line, problem)

    def _near_end(self, position: int) -> bool:
        return len(self._text) - position < 16  # more than any literal or escape

    def _advance(self, position: int) -> None:
        self.line += self._text.count("\n", self._at, position)
        self._at = position

    def _extend(self) -> bool:
        """Double what is left of the window, which keeps repeated decoding linear."""
        kept = self._at if self.mark is None else self.mark
        left, added, size = len(self._text) - kept, [], 0
        if left > LONGEST_RECORD:
            raise self.error(f"a value holds over {LONGEST_RECORD:,} characters")
        while size <= left and (piece := next(self._pieces, "")):
            added.append(piece)
            size += len(piece)
        if added:
            self._text, self._at = "".join([self._text[kept:], *added]), self._at - kept
            self.mark = None if self.mark is None else 0
        return bool(added)
