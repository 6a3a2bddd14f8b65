import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolelogic.errors import RolelogicError
from rolelogic.formats import jsonl, props, readable, tsv
from rolelogic.syntax.document import Argument, Frame, Sentence

ROLES = (Argument("ARG0", 0, 1, 2.1, "cause"), Argument("ARG1", 2, 3, -0.5), Argument("C-V", 3, 4))
SENTENCE = Sentence(
    "d",
    1,
    "TNF turns it on.",
    ["TNF", "turns", "it", "on", "."],
    [10, 14, 20, 23, 25],
    frames=(Frame(1, 1, 2, "turn_on", ROLES),),
)
seeded = settings(derandomize=True, max_examples=100, deadline=None)


def test_readable():
    assert readable.write(SENTENCE) == (
        "[d:1] TNF turns it on.\n\n"
        "  turns … on (turn_on)\n"
        "    ARG0      TNF  [cause]\n"
        "    ARG1      it\n\n"
    )
    assert readable.one_line("a\r\n\x1b[2Jb") == "a \ufffd[2Jb"


def test_jsonl_counts_characters_of_the_document():
    record = json.loads(jsonl.write(SENTENCE))
    assert (record["document"], record["sentence"], record["start"], record["end"]) == (
        ("d", 1, 10, 26)
    )
    (frame,) = record["frames"]
    trigger = {"start": 14, "end": 19, "text": "turns", "lemma": "turn_on"}
    assert frame["trigger"].items() >= trigger.items()
    argument = {"role": "ARG0", "start": 10, "end": 13, "text": "TNF", "score": 2.1}
    assert frame["arguments"][0].items() >= argument.items()


def test_jsonl_round_trips():
    line = jsonl.write(SENTENCE)
    assert jsonl.recognises(line[:50])
    assert list(jsonl.read_sentences([line], "x")) == [replace(SENTENCE, origin="x:1")]


@pytest.mark.parametrize(
    "line", ["{", "[]", '{"text": "a"}', jsonl.write(SENTENCE).replace('"end": 13', '"end": 12')]
)
def test_bad_jsonl(line):
    with pytest.raises(RolelogicError, match=r"x:2: .*not a labelled sentence"):
        list(jsonl.read_sentences(["", line], "x"))


def test_props():
    text = props.write(SENTENCE)
    assert text == "-\t(A0*)\nturn_on\t(V*)\n-\t(A1*)\n-\t(C-V*)\n-\t*\n\n"
    assert props.recognises(text)
    assert props.write(replace(SENTENCE, frames=())) == "-\n" * 5 + "\n"


@seeded
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 5), st.integers(-3, 3)), max_size=5))
def test_props_stay_flat_when_arguments_overlap(spans):
    arguments = [Argument("ARG1", a, b, score) for a, b, score in spans if a < b]
    text = props.write(replace(SENTENCE, frames=[Frame(1, 1, 2, "", arguments)]))
    (sentence,) = props.read_sentences(text.split("\n"), "x")
    kept = [(a.start, a.end) for a in sentence.frames[0].arguments]
    words = [1, *(word for span in kept for word in range(*span))]
    assert len(words) == len(set(words))
    possible = [a for a in arguments if not a.start <= 1 < a.end]
    if best := max(possible, key=lambda a: a.score, default=None):
        assert (best.start, best.end) in kept


def test_tsv():
    text = tsv.HEADER + tsv.write(SENTENCE)
    rows = list(csv.DictReader(io.StringIO(text), delimiter="\t"))
    cells = [(row["role"], row["text"], row["start"], row["score"]) for row in rows]
    assert cells == [
        ("ARG0", "TNF", "10", "2.1"),
        ("ARG1", "it", "20", "-0.5"),
        ("C-V", "on", "23", ""),
    ]


@seeded
@given(st.text("=+-@\"'\t\r\n\u2028\x85 a", min_size=1))
def test_text_stays_in_its_cell_and_line(word):
    frame = Frame(0, 0, 1, word, [Argument("ARG0", 0, 1, float("inf"))])
    sentence = Sentence(word, 0, word, [word], [0], frames=[frame])
    (row,) = csv.reader(tsv.write(sentence).splitlines(), delimiter="\t")
    assert len(row) == len(tsv.COLUMNS)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
    assert next(tsv.rows(sentence)).text == word
    (line,) = jsonl.write(sentence).splitlines()
    assert json.loads(line, parse_constant=pytest.fail)["text"] == word
