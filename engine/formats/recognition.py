"""The format of a file, from how it starts."""

import re
from pathlib import Path

from rolelogic.errors import input_error
from rolelogic.formats import (
    bioc,
    conll,
    conllu,
    delimited,
    jats,
    json_records,
    markup,
    medline,
    penn,
    propbank,
    pubmed_text,
    pubmed_xml,
    pubtator,
)

_RECOGNISERS = (
    ("jsonl", json_records.recognises),
    ("medline", medline.recognises),
    ("pubtator", pubtator.recognises),
    ("conllu", conllu.recognises),
    ("propbank", propbank.recognises),
    ("penn", penn.recognises),
    ("conll", conll.recognises),
    ("pubmed-text", pubmed_text.recognises),
)
_XML_ROOTS = {
    **dict.fromkeys(pubmed_xml.ROOTS, "pubmed-xml"),
    **dict.fromkeys(jats.ROOTS, "jats"),
    **dict.fromkeys(bioc.ROOTS, "bioc-xml"),
}
# A file too broken to recognise is still not prose if it has one of these extensions.
_EXTENSIONS = {
    **dict.fromkeys(propbank.TREE_SUFFIXES, "penn"),
    **dict.fromkeys((".conll", ".gold_conll", ".v4_gold_conll"), "conll"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".xml", ".nxml"), "pubmed-xml"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".conllu": "conllu",
    ".prop": "propbank",
    ".pubtator": "pubtator",
}
_UNSUPPORTED = {
    r"[TE]\d+\t\S+[ :]\S": "standoff annotation; put its .txt beside it, and name that",
    r"TY  - [A-Z]+\s": "RIS; export the references in PubMed's format or as CSV",
    r"@[A-Za-z]+\{[^\s,]*,": "BibTeX; export the references in PubMed's format or as CSV",
}


def recognise(head: str, name: str) -> str:
    """The format of the file `name`, which starts with `head`."""
    root = markup.root_name(head)
    if root is not None:
        if root not in _XML_ROOTS:
            problem = (
                f"markup that starts with <{root[:40]}> is not PubMed XML, JATS or BioC; "
                "save its text as plain text, or pass --input-format"
            )
            raise input_error(name, None, problem)
        return _XML_ROOTS[root]
    for input_format, recognises in _RECOGNISERS:
        if recognises(head):
            return input_format
    for pattern, kind in _UNSUPPORTED.items():
        if re.match(pattern, head.lstrip()):
            raise input_error(name, None, f"this is {kind}")
    if _is_broken_treebank(head[:2000]):
        return "penn"
    if delimited.recognises(head):
        return "csv"
    return _EXTENSIONS.get(Path(name.lower().removesuffix(".gz")).suffix, "text")


def _is_broken_treebank(head: str) -> bool:
    """Whether most words are labels of nested brackets or end in one, as in no prose."""
    words = head.split()
    bracketed = sum(word.startswith("(") or word.endswith(")") for word in words)
    return bracketed > 0.8 * len(words) and bool(re.search(r"\([A-Z]+\s*\([A-Z]", head))
