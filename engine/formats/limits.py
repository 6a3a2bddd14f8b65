"""The limits on what is labelled, which lie above what real texts have (docs/scale.md)."""

import re
from itertools import pairwise

from rolelogic.errors import input_error
from rolelogic.syntax.document import Document

LONGEST_STRETCH = 50_000  # characters of raw text with no end of a sentence
LONGEST_SENTENCE = 1_000  # words, where the input says what a sentence is
LONGEST_WHOLE = 1_000_000  # characters of raw text that cannot be labelled in pieces
LARGEST_TREE = 3_000  # nodes; a real tree has under two for each word

_STOP = re.compile(r"[.?!](?!\w)")


def check(document: Document) -> None:
    """Refuses a document that is past a limit."""
    for sentence in document.sentences or ():
        if len(sentence.words) > LONGEST_SENTENCE:
            problem = (
                f"this sentence has {len(sentence.words):,} words, and the limit is "
                f"{LONGEST_SENTENCE:,}; split it"
            )
            raise input_error(sentence.origin or document.origin, None, problem)
        if sentence.tree and len(sentence.tree.labels) > LARGEST_TREE:
            problem = (
                f"this tree has {len(sentence.tree.labels):,} nodes, and the limit is "
                f"{LARGEST_TREE:,}; split it"
            )
            raise input_error(sentence.origin or document.origin, None, problem)
    if document.sentences is None and len(document.text) > LONGEST_STRETCH:
        stops = (match.end() for match in _STOP.finditer(document.text))
        for start, end in pairwise(sorted([0, *stops, *document.breaks, len(document.text)])):
            if (
                end - start > LONGEST_STRETCH
                and len(document.text[start:end].strip()) > LONGEST_STRETCH
            ):
                problem = (
                    f"from offset {start:,}, {end - start:,} characters have no full stop, and the "
                    f"limit is {LONGEST_STRETCH:,}; if this is prose, divide it with empty lines"
                )
                raise input_error(document.origin, None, problem)


def check_whole(document: Document) -> None:
    """Refuses a text that is too long to be labelled at once."""
    if document.sentences is None and len(document.text) > LONGEST_WHOLE:
        problem = (
            f"this text has {len(document.text):,} characters, and with annotation or for events "
            f"as standoff the limit is {LONGEST_WHOLE:,}; divide it into documents"
        )
        raise input_error(document.origin, None, problem)
