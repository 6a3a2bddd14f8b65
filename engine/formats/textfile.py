"""Files as text: gzip undone, the byte order mark dropped, line ends kept as they are."""

import codecs
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import BinaryIO

from rolelogic.errors import RolelogicError, input_error

STANDARD_INPUT = "-"
LONGEST_RECORD = 100_000_000  # characters in one line, or in a file that is read as a whole

_GZIP = b"\x1f\x8b"
_NOT_TEXT = {
    b"%PDF-": "a PDF file, not text; extract its text (pdftotext), or use the article's JATS XML",
    b"PK\x03\x04": "a Word, Excel or zip file, not text; save it as text or CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file, not text; save it as text or CSV",
    b"{\\rtf": "an RTF file; save it as plain text",
}


def display_name(path: str | Path) -> str:
    """What messages call the file."""
    return "stdin" if path == STANDARD_INPUT else str(path)


def stem(name: str | Path) -> str:
    """The file's name without its folder, `.gz` and extension: the id of a file's document."""
    path = Path(name)
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def beside(path: Path, suffix: str) -> Path | None:
    """The file that differs from `path` only in having this extension, in either letter case."""
    files = (path.with_name(stem(path) + ending) for ending in (suffix, suffix.upper()))
    return next((file for file in files if os.path.isfile(file)), None)


def read_text(path: str | Path, encoding: str = "utf-8") -> str:
    """The whole of a file."""
    return whole(read_lines(path, encoding), display_name(path))


def whole(lines: Iterator[str], name: str) -> str:
    """The lines of the file `name` as one text, if it is within the limit."""
    text = io.StringIO(newline="")
    for line in lines:
        text.write(line)
        if text.tell() > LONGEST_RECORD:
            raise _too_long(name, None)
    return text.getvalue()


def read_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, or of standard input for `-`, each with its own line end."""
    return lines_of(read_pieces(path, encoding), display_name(path))


def read_pieces(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """The text of a file in pieces of bounded size, however long its lines are."""
    return decoded(unchecked_pieces(path, encoding), display_name(path), encoding)


def decoded(pieces: Iterator[str], name: str, encoding: str) -> Iterator[str]:
    """The pieces, as far as the first that holds a byte that is not of the encoding."""
    line = 1
    for piece in pieces:
        if "\0" in piece:
            raise _binary(name)
        try:
            piece.encode()
        except UnicodeEncodeError as error:
            raise wrong_encoding(name, line + piece.count("\n", 0, error.start), encoding) from None
        line += piece.count("\n")
        yield piece


def unchecked_pieces(path: str | Path, encoding: str) -> Iterator[str]:
    """As `read_pieces`, but a byte that does not decode becomes a surrogate; a stray NUL stays."""
    name = display_name(path)
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        with _open(path, name) as stream:
            text = io.TextIOWrapper(stream, codec, errors="surrogateescape", newline="")
            for piece in iter(partial(text.read, 1 << 16), ""):
                if piece.count("\0") > 1 + len(piece) // 100:
                    raise _binary(name)
                yield piece
    except LookupError:
        raise RolelogicError(
            f"error: unknown encoding {encoding!r}; try --encoding utf-8, cp1252 or utf-16"
        ) from None
    except UnicodeError:
        raise wrong_encoding(name, None, encoding) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        problem = "the gzip file is cut off or damaged; download or copy it again"
        raise input_error(name, None, problem) from None
    except OSError as error:
        raise input_error(name, None, f"cannot read the file: {error.strerror}") from None


def lines_of(pieces: Iterator[str], name: str) -> Iterator[str]:
    """The pieces of the file `name`, cut again at LF, CRLF and CR."""
    unfinished: list[str] = []
    length = count = 0
    for piece in pieces:
        unfinished.append(piece)
        length += len(piece)
        if "\n" in piece or "\r" in piece:
            *lines, last = io.StringIO("".join(unfinished), newline="")
            yield from lines
            unfinished, length, count = [last], len(last), count + len(lines)
        elif length > LONGEST_RECORD:
            raise _too_long(name, count + 1)
    yield from io.StringIO("".join(unfinished), newline="")


@contextmanager
def _open(path: str | Path, name: str) -> Iterator[BinaryIO]:
    with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open(path, "rb") as file:
        head, stream = _look_ahead(file)
        if head.startswith(_GZIP):
            head, stream = _look_ahead(gzip.GzipFile(fileobj=stream))
        for signature, kind in _NOT_TEXT.items():
            if head.startswith(signature):
                raise input_error(name, None, f"this is {kind}")
        yield stream


class _Replay(io.RawIOBase):
    """Bytes already read, then the rest: a pipe cannot seek, and its `peek` may give one byte."""

    def __init__(self, head: bytes, rest: BinaryIO | gzip.GzipFile) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _look_ahead(stream: BinaryIO | gzip.GzipFile) -> tuple[bytes, BinaryIO]:
    head = stream.read(512)
    return head, io.BufferedReader(_Replay(head, stream))


def _binary(name: str) -> RolelogicError:
    problem = (
        "this is a binary file, an archive or UTF-16 text (it holds NUL bytes); save it as UTF-8 "
        "text, unpack it (only gzip is read directly), or for UTF-16 pass --encoding utf-16"
    )
    return input_error(name, None, problem)


def wrong_encoding(name: str, line: int | None, encoding: str) -> RolelogicError:
    problem = (
        f"this is not {encoding.upper()} text; name its encoding, as in --encoding cp1252 "
        "(Windows) or --encoding mac-roman, or save it as UTF-8"
    )
    return input_error(name, line, problem)


def _too_long(name: str, line: int | None) -> RolelogicError:
    problem = f"one record holds over {LONGEST_RECORD:,} characters; split it"
    return input_error(name, line, problem)
