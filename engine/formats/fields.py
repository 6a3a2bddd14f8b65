"""Records with named fields, as in tables and JSON Lines: which field is the id, which the text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rolelogic.errors import warn
from rolelogic.formats.passages import inner_breaks
from rolelogic.formats.plain import find_breaks
from rolelogic.formats.textfile import stem
from rolelogic.syntax.document import Document

# In order of preference, without case, spaces or punctuation. The longer names are those of
# PubMed, Europe PMC, Scopus, Web of Science and Zotero.
_IDS = ("pmid", "pubmedid", "id", "documentid", "docid", "document", "pmcid", "doi")
_TITLES = ("title", "articletitle", "documenttitle")
_ABSTRACTS = ("abstract", "abstracttext", "abstractnote", "abstracts")
_TEXTS = ("text", "fulltext", "sentence")
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "[no abstract available]"})


@dataclass(frozen=True, slots=True)
class Fields:
    """The names, as the file spells them, of the fields that make a document."""

    ids: Sequence[str]
    titles: Sequence[str]
    bodies: Sequence[str]  # the abstract, the text, or both

    @property
    def texts(self) -> list[str]:
        return [*self.titles, *self.bodies]


def choose(names: Iterable[str]) -> Fields:
    """The fields among `names` that mean something here."""
    spelled: dict[str, str] = {}
    for name in names:
        spelled.setdefault(re.sub(r"[\W_]", "", name).lower(), name)
    ids, titles, abstracts, texts = (
        [spelled[key] for key in kind if key in spelled]
        for kind in (_IDS, _TITLES, _ABSTRACTS, _TEXTS)
    )
    return Fields(ids, titles[:1], abstracts[:1] + texts[:1])


def documents(
    records: Iterable[tuple[int, Mapping[str, str], Fields]], name: str
) -> Iterator[Document]:
    """A document for each record, which comes with its line. One with no id is numbered."""
    titles = bodies = False
    empty = first_empty = 0
    for count, (line, record, fields) in enumerate(records, 1):
        titles = titles or bool(_present(record, fields.titles))
        bodies = bodies or bool(_present(record, fields.bodies))
        document = _document(record, fields, f"{stem(name)}-{count}", f"{name}:{line}")
        if document.text:
            yield document
        else:
            empty, first_empty = empty + 1, first_empty or line
    if empty and (titles or bodies):
        warn(f"{name}:{first_empty}", f"skipped this record, which has no text ({empty} in all)")
    if titles and not bodies:
        warn(
            name,
            "there are titles but no abstracts, so only the titles are labelled; "
            "PubMed's CSV has none: export in its PubMed format instead",
        )


def _present(record: Mapping[str, str], names: Iterable[str]) -> list[str]:
    """The values of these fields, without those that stand for a missing one."""
    values = (record.get(name, "") for name in names)
    return [value for value in values if value.strip().lower() not in _MISSING]


def _document(record: Mapping[str, str], fields: Fields, default_id: str, origin: str) -> Document:
    """The title, abstract and text of a record, unchanged, with a line end between them."""
    key = next(iter(_present(record, fields.ids)), default_id).strip()
    key = re.sub(r"^(\d+)\.0$", r"\1", key)  # pandas writes PMIDs so in a column with gaps.
    parts = _present(record, fields.texts)
    if len(parts) == 3 and all(part.strip() in parts[2] for part in parts[:2]):
        parts = parts[-1:]  # The text is the title and the abstract, already joined.
    breaks, position = [], 0
    for part in parts:
        breaks += [position + offset for offset in (0, *find_breaks(part))]
        position += len(part) + 1
    text = "\n".join(parts)
    return Document(key, text, breaks=inner_breaks(breaks, text), origin=origin)
