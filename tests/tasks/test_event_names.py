from dataclasses import replace

import pytest

from rolelogic.formats import plain
from rolelogic.models.reasoner import Decision
from rolelogic.syntax.document import Document, Entity, Sentence
from rolelogic.tasks.events.labeller import EventLabeller
from rolelogic.tasks.events.names import Tokens, name_problems

TEXT = "IL-4-induced p50/p65 and IκB+"
SENTENCE = Sentence("d", 0, TEXT, TEXT.split(), [0, 13, 21, 25])
TOKENS = Tokens.of(SENTENCE)


def found(*entities):
    atoms = [("named", row) for row in TOKENS.atoms(entities)]
    names = TOKENS.names(Decision(atoms, [1.0] * len(atoms), {}, []))
    return [(e.type, TEXT[e.start : e.end]) for e in names]


def test_names_inside_words_come_back_whole_and_apart():
    entities = (Entity("Protein", *span) for span in ((0, 4), (13, 16), (17, 20), (25, 28)))
    assert [text for _, text in found(*entities)] == ["IL-4", "p50", "p65", "IκB"]


def test_of_overlapping_names_the_longest_is_learned():
    assert found(Entity("Protein", 13, 16), Entity("Pair", 13, 20)) == [("Pair", "p50/p65")]


def test_greek_letters_are_spelled_as_in_the_corpora():
    assert TOKENS.evidence.columns["form"][0][-2] == "IkappaB"


def test_the_annotation_does_not_show_in_the_tokens_and_has_the_schemas_types():
    entities = [Entity("Gene", 0, 4), Entity("Gene", 14, 16), Entity("Cell", 17, 20)]
    document = Document("d", TEXT, [SENTENCE], entities=entities)
    (problem,) = name_problems([document], {"Gene": "Protein"})
    assert problem.evidence.columns == TOKENS.evidence.columns
    assert problem.gold == {"named": [(1, 3, "Protein")]}


def test_only_words_of_few_documents_are_withheld():
    document = Document("d", TEXT, [SENTENCE])

    def withheld(copies):
        problem, *_ = name_problems([replace(document, id=str(k)) for k in range(copies)], {})
        return problem.evidence.facts["withheld"]

    assert withheld(1) and not withheld(7)


@pytest.fixture(scope="module")
def labeller():
    return EventLabeller()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("CSK phosphorylates Src.", ["CSK", "Src"]),
        ("PTEN inhibits AKT1 in HeLa cells.", ["PTEN", "AKT1"]),
        ("MDM2 was low in p53-/- mice.", ["MDM2", "p53"]),
        ("We measured tumor necrosis factor-α by PCR.", ["tumor necrosis factor-α"]),
        ("The rest was set on impact.", []),
    ],
)
def test_the_shipped_tagger(labeller, text, names):
    (tagged,) = labeller.tag([plain.document("d", text)])
    assert [text[e.start : e.end] for e in tagged.entities] == names
