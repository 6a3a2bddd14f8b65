from dataclasses import replace

import pytest

from rolelogic.formats import brat_role_writer, brat_roles, conll, penn, standoff
from rolelogic.formats.brat_roles import Unaligned
from rolelogic.formats.file_sets import file_stem
from rolelogic.syntax.document import Argument, Document, Frame, Sentence

TREES = [
    "(S (`` ``) (NN TNF) ('' '') (VBZ binds) (NN p50) (. .))",
    "(NP (JJ TNF-induced) (NN death))",
]
TEXT = 'Title\n"TNF" binds p50. TNF-induced death'
MENTIONS = ["T1\tVerb 12 17\tbinds", "T2\tX 7 10\tTNF", "T3\tX 18 21\tp50"]


def annotate(*lines):
    (document,) = penn.read(TREES, "x")
    found = standoff.parse([("x.ann", [*MENTIONS, *lines])], TEXT)
    assert brat_roles.has_roles(found)
    document, lost = brat_roles.with_roles(document, found, TEXT)
    return [sentence.frames for sentence in document.sentences], lost


@pytest.mark.parametrize(
    "lines",
    [
        ["E1\tVerb:T1 ARG0:T2 ARG1:T3"],
        ["E1\tVerb:T1 Arg0:T2 ARG12:T3"],
        ["R1\tA0 Arg1:T1 Arg2:T2", "R2\tARG1 Arg1:T1 Arg2:T3", "R3\tCoref Arg1:T2 Arg2:T3"],
        ["E1\tVerb:T1 ARG0:T2", "R1\tARG1 Arg1:T1 Arg2:T3"],
    ],
)
def test_events_and_relations_over_trees(lines):
    frame = Frame(3, 3, 4, "", (Argument("ARG0", 1, 2), Argument("ARG1", 4, 5)))
    assert annotate(*lines) == ([(frame,), ()], Unaligned())


def test_fragments_are_continuations():
    frames, _ = annotate("T4\tX 7 10;18 21\tTNF p50", "E1\tVerb:T1 ARG1:T4")
    assert frames[0][0].arguments == (Argument("ARG1", 1, 2), Argument("C-ARG1", 4, 5))


def test_what_does_not_fit_is_counted():
    frames, lost = annotate(
        "T4\tVerb 27 34\tinduced",
        "T5\tX 23 26\tTNF",
        "T6\tVerb 0 5\tTitle",
        "E1\tVerb:T4 ARG0:T5 ARG1:T3",
        "E2\tVerb:T6 ARG0:T2",
    )
    assert (frames, lost) == ([(), (Frame(0, 0, 1, ""),)], Unaligned(1, 3))


def write(documents, folder):
    brat_role_writer.BRAT.unpack(map(brat_role_writer.BRAT.write, documents), folder)


def read_back(folder, document):
    path = folder / f"{file_stem(document.id)}.txt"
    bare = replace(document, sentences=[replace(s, frames=None) for s in document.sentences])
    return brat_roles.read_roles(path, bare)


def test_line_breaks_and_hostile_ids_round_trip(tmp_path):
    text = "The\r\nγ chain x rays"
    frames = (Frame(4, 3, 5, "xray", (Argument("ARG0", 0, 3),)),)
    sentence = Sentence("../a", 0, text, text.split(), [0, 5, 7, 13, 15], frames=frames)
    document = Document("../a", text, [sentence])
    write([document, document], tmp_path)
    assert read_back(tmp_path, document) == (document, Unaligned())
    names = {"_._a.txt", "_._a.ann", "_._a-2.txt", "_._a-2.ann", "annotation.conf"}
    assert {path.name for path in tmp_path.iterdir()} == names


def test_pieces_make_one_file(tmp_path):
    write(penn.read(TREES * 300, "x"), tmp_path)
    assert (tmp_path / "x.txt").read_text().count("\n") == 600
    assert brat_roles.trees_beside(tmp_path / "x.txt") is None
    (tmp_path / "x.mrg").write_text("\n".join(TREES * 300))
    assert brat_roles.trees_beside(tmp_path / "x.txt").text == (tmp_path / "x.txt").read_text()


def test_a_lost_piece_moves_no_offset_and_joins_no_other_document(tmp_path):
    write([Document("a", "one"), Document("b", "two", start=4)], tmp_path)
    assert [(tmp_path / f"{key}.txt").read_text() for key in "ab"] == ["one", "    two"]


def test_ewt_round_trips(shared, tmp_path):
    lines = (shared / "corpora/ewt/dev.conll").read_text("utf-8").split("\n")
    documents = list(conll.read(lines, "dev"))
    write(documents, tmp_path)
    for document in documents:
        assert read_back(tmp_path, document) == (document, Unaligned())
