"""CoNLL-2005 propositions: a row for each token, a column of lemmas, and one per predicate."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from rolelogic.formats.columns import blocks, conll_role, read_frames, split_brackets, transpose
from rolelogic.formats.textfile import stem
from rolelogic.syntax.document import Argument, Frame, Sentence


def write(sentence: Sentence) -> str:
    """The sentence's rows and the empty line after them."""
    length = len(sentence.words)
    targets = ["-"] * length
    columns = [targets]
    for frame in sorted(sentence.frames or (), key=lambda frame: frame.head):
        if targets[frame.head] == "-":  # a row can name only one predicate
            lemma = "_".join((frame.lemma or sentence.words[frame.head].lower()).split())
            targets[frame.head] = "_" if lemma in ("", "-") else lemma
            columns.append(_column(frame, length))
    return "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n\n"


def _column(frame: Frame, length: int) -> list[str]:
    """A word has one role at most: the predicate wins an overlap, and then the higher score."""
    cells = ["*"] * length
    taken = 0  # a bit for each word
    ranked = sorted(frame.arguments, key=lambda argument: -(argument.score or 0))
    for argument in (Argument("V", frame.start, frame.end), *ranked):
        words = (1 << argument.end) - (1 << argument.start)
        if not taken & words:
            taken |= words
            cells[argument.start] = _opening(argument.role)
            cells[argument.end - 1] += ")"
    return cells


@lru_cache(maxsize=1024)
def _opening(role: str) -> str:
    return "(" + (re.sub(r"[\s()*]", "_", conll_role(role)) or "_") + "*"


def recognises(head: str) -> bool:
    """Whether a file that begins with `head` has only lemmas and role columns."""
    whole_lines = head.split("\n")[:-1] or [head]
    rows = [row for _, rows in islice(blocks(whole_lines), 1) for row in rows[:2]]
    return bool(rows) and all(
        row == ["-"] or (len(row) > 1 and split_brackets(row[1]) and split_brackets(row[-1]))
        for row in rows
    )


def read_sentences(lines: Iterable[str], name: str) -> Iterator[Sentence]:
    """The labelled sentences. The format has no words, so each is the empty string."""
    document = stem(name)
    for count, (numbers, rows) in enumerate(blocks(lines)):
        targets, *columns = transpose(rows, numbers, name)
        predicates = [(row, lemma) for row, lemma in enumerate(targets) if lemma != "-"]
        frames = read_frames(predicates, columns, numbers, name)
        words, offsets = [""] * len(rows), [0] * len(rows)
        origin = f"{name}:{numbers[0]}"
        yield Sentence(document, count, "", words, offsets, frames=frames, origin=origin)
