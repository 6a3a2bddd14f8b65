from dataclasses import replace

import pytest

from rolelogic.errors import RolelogicError
from rolelogic.evaluation.events import score_events
from rolelogic.formats import bionlp
from rolelogic.formats.standoff_events import read_corpus, read_pairs
from rolelogic.syntax.document import Document, Entity
from rolelogic.syntax.events import Event, EventArgument, EventDocument, Trigger

MYC, MAX = Entity("Protein", 0, 3), Entity("Protein", 10, 13)
DOCUMENT = Document(
    "../d", "Myc binds Max, not\nblocked.", entities=[MYC, MAX], standoff={".a1": ("", [])}
)
THEMES = [EventArgument("Theme", MYC), EventArgument("Theme", MAX)]
BINDING = Event(Trigger("Binding", 4, 9), THEMES)
BLOCK = Event(Trigger("Block", 15, 26), [EventArgument("Theme", BINDING)], negated=True)


def write(kind, documents, folder):
    kind.unpack(map(kind.write, documents), folder)


def test_entities_keep_their_ids_and_equal_events_merge(tmp_path):
    again = Event(BINDING.trigger, THEMES[::-1], speculated=True)
    found = EventDocument(DOCUMENT, [BLOCK, again], entity_ids={MYC: "T7", MAX: "T2"})
    write(bionlp.BIONLP, [found], tmp_path)
    [file] = tmp_path.iterdir()
    assert file.read_text() == (
        "T8\tBinding 4 9\tbinds\nT9\tBlock 15 26\tnot blocked\n"
        "E1\tBinding:T8 Theme:T7 Theme2:T2\nE2\tBlock:T9 Theme:E1\n"
        "M1\tNegation E2\nM2\tSpeculation E1\n"
    )


@pytest.mark.parametrize("kind", [bionlp.BIONLP, bionlp.BRAT])
def test_what_is_written_reads_back(tmp_path, kind):
    write(kind, [EventDocument(DOCUMENT, [BINDING, BLOCK])], tmp_path)
    [found] = read_corpus([tmp_path])
    binding, block = found.events
    assert [item.target for item in binding.arguments] == found.document.entities == [MYC, MAX]
    assert (block.trigger, block.negated, block.speculated) == (BLOCK.trigger, True, False)
    assert block.arguments[0].target is binding


def test_entities_of_an_ann_get_an_a1(tmp_path):
    ids = {MYC: "T1", MAX: "T2"}
    write(
        bionlp.BIONLP, [EventDocument(replace(DOCUMENT, standoff=None), entity_ids=ids)], tmp_path
    )
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".a1", ".a2", ".txt"]


def test_brat_gets_fragments_and_a_configuration(tmp_path):
    write(bionlp.BRAT, [EventDocument(DOCUMENT, [BLOCK])], tmp_path)
    assert "Block 15 18;19 26\tnot blocked" in next(tmp_path.glob("*.ann")).read_text()
    assert "Block\tTheme*:<EVENT>\n" in (tmp_path / "annotation.conf").read_text()


def test_one_document_never_overwrites_another(tmp_path):
    keys = ["7", "7-2", "7", "A", "a", "7"]
    ids = {MYC: "T1", MAX: "T2"}
    found = [EventDocument(replace(DOCUMENT, id=key), [BINDING], entity_ids=ids) for key in keys]
    write(bionlp.BIONLP, found, tmp_path)
    stems = {end: {path.stem for path in tmp_path.glob(f"*.{end}")} for end in ("a1", "a2")}
    assert stems == {"a1": {"7-3", "a-2", "7-4"}, "a2": {"7", "7-2", "7-3", "A", "a-2", "7-4"}}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("E1\tBinding:T2 Theme:T9", r"d.a2:2: .*T9"),
        ("E1\tBinding:T2 Theme:E1", r"d.a2:2: .*cycle"),
        ("E1\tBinding:T2 Theme:M1\nM1\tNegation E1", r"d.a2:2: .*T or an E line"),
        ("E0\tB:T2\n" + "".join(f"E{n + 1}\tB:T2 Theme:E{n}\n" for n in range(60)), "nests over"),
        (None, "its .a2 or .ann"),
    ],
)
def test_faults_in_a_corpus(tmp_path, lines, message):
    (tmp_path / "d.txt").write_text(DOCUMENT.text)
    if lines:
        (tmp_path / "d.a2").write_text("T2\tBinding 4 9\tbinds\n" + lines)
    with pytest.raises(RolelogicError, match=message):
        list(read_corpus([tmp_path]))


def test_a_missing_prediction_counts_against_recall(tmp_path, caplog):
    write(bionlp.BIONLP, [EventDocument(DOCUMENT, [BLOCK])], tmp_path)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/other.a2").touch()
    overall = score_events(read_pairs(next(tmp_path.glob("*.txt")), tmp_path / "out")).overall
    assert (overall.gold, overall.answers) == (2, 0)
    assert "no prediction" in caplog.text and "no document" in caplog.text


@pytest.mark.parametrize("corpus", ["ge09/devel", "ge13/train", "id11/devel"])
def test_a_corpus_survives_writing(shared, tmp_path, corpus):
    write(bionlp.BIONLP, read_corpus([shared / "corpora" / corpus]), tmp_path)
    scores = score_events(read_pairs(shared / "corpora" / corpus, tmp_path), False, any_order=True)
    assert [n.f1 for n in (scores.overall, *scores.marks.values())] == [100] * 3
