"""Parses, fresh or kept from an earlier run in the user's cache."""

import json
import logging
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from rolelogic.models.release import release
from rolelogic.syntax.document import Dependencies, Document, Sentence
from rolelogic.syntax.tree import Tree
from rolelogic.tasks.roles.labeller import with_trees

_DOCUMENTS = 20_000  # that are kept; an abstract takes about 7 kB
_TABLE = "CREATE TABLE IF NOT EXISTS parses (key TEXT PRIMARY KEY, used REAL, sentences BLOB)"


def parse(documents: Sequence[Document], dependencies: bool) -> Sequence[Document]:
    if not dependencies:
        return with_trees(documents)
    from rolelogic.syntax import parser

    return parser.parse(documents)


def location() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("rolelogic") / "parses.sqlite"


class ParseCache:
    """Called as `parse` is. It keeps raw text's parses, by the text and the parser's version."""

    def __init__(self) -> None:
        self._path = location()
        self._usable = True

    def __call__(self, documents: Sequence[Document], dependencies: bool) -> Sequence[Document]:
        keys = {k: _key(d, dependencies) for k, d in enumerate(documents) if d.sentences is None}
        kept = self._fetch(list(keys.values()))
        found = {
            k: restored
            for k, key in keys.items()
            if key in kept and (restored := _restored(documents[k], kept[key]))
        }
        rest = [k for k in range(len(documents)) if k not in found]
        new = dict(zip(rest, parse([documents[k] for k in rest], dependencies), strict=True))
        self._store({keys[k]: _packed(document) for k, document in new.items() if k in keys})
        return [found.get(k) or new[k] for k in range(len(documents))]

    def _fetch(self, keys: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        if keys and self._usable:
            with self._guarded(), self._opened() as base:
                for key in keys:
                    found.update(
                        base.execute("SELECT key, sentences FROM parses WHERE key=?", [key])
                    )
                now = time.time()
                base.executemany("UPDATE parses SET used=? WHERE key=?", [(now, k) for k in found])
        return found

    def _store(self, parses: Mapping[str, bytes]) -> None:
        if parses and self._usable:
            with self._guarded(), self._opened() as base:
                rows = [(key, time.time(), packed) for key, packed in parses.items()]
                base.executemany("REPLACE INTO parses VALUES (?, ?, ?)", rows)
                oldest = "SELECT rowid FROM parses ORDER BY used DESC LIMIT -1 OFFSET ?"
                base.execute(f"DELETE FROM parses WHERE rowid IN ({oldest})", [_DOCUMENTS])

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch(0o600)  # it holds the user's words
        with closing(sqlite3.connect(self._path)) as base, base:
            base.execute("PRAGMA synchronous = OFF")
            base.execute(_TABLE)
            base.execute("CREATE INDEX IF NOT EXISTS by_use ON parses (used)")
            yield base

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """A cache that cannot be used costs only time."""
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self._usable = False
            message = "%s: warning: parses are not cached (%s); if it is damaged, delete it"
            logging.getLogger("rolelogic").warning(message, self._path, error)


@cache
def _version() -> bytes:
    """Of the parser's code, its model and its rules."""
    return release("syntax").encode()


def _key(document: Document, dependencies: bool) -> str:
    entities = [(entity.start, entity.end) for entity in document.entities]
    given = json.dumps([document.text, list(document.breaks), entities, dependencies])
    return sha256(_version() + given.encode()).hexdigest()


def _packed(document: Document) -> bytes:
    def record(sentence: Sentence) -> list[Any]:
        tree, arcs = sentence.tree, sentence.dependencies
        assert tree is not None
        nodes = [tree.labels, tree.parents, tree.starts, tree.ends, tree.leaves]
        words = [sentence.text, sentence.words, sentence.offsets]
        return [words, nodes, sentence.lemmas, arcs and [arcs.heads, arcs.relations]]

    return zlib.compress(json.dumps(list(map(record, document.sentences or ()))).encode(), 1)


def _restored(document: Document, packed: bytes) -> Document | None:
    try:
        records = json.loads(zlib.decompress(packed))
    except (zlib.error, TypeError):
        return None
    sentences = [
        Sentence(
            document.id,
            number,
            text,
            words,
            offsets,
            Tree(*nodes),
            lemmas=lemmas,
            dependencies=Dependencies(*arcs) if arcs else None,
            origin=document.origin,
        )
        for number, ((text, words, offsets), nodes, lemmas, arcs) in enumerate(records)
    ]
    return replace(document, sentences=sentences)
