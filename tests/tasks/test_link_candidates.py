from rolelogic.syntax.document import Dependencies, Document, Entity, Sentence
from rolelogic.syntax.events import Link, Trigger, observed_schema
from rolelogic.tasks.events.link_candidates import candidates

TEXT = "Ras blocks Myc synthesis Max"
TREE = Dependencies([1, -1, 3, 1], ["nsubj", "root", "nn", "dobj"])
SENTENCE = Sentence("d", 0, TEXT[:24], TEXT.split()[:4], [0, 4, 11, 15], dependencies=TREE)
RAS, MYC, MAX = Entity("Drug", 0, 3), Entity("Gene", 11, 14), Entity("Gene", 25, 28)
BLOCKS, SYNTHESIS = Trigger("Block", 4, 10), Trigger("Make", 15, 24)


def test_the_schema_and_the_sentence_bound_the_candidates():
    seen = [
        Link(BLOCKS, "Cause", RAS),
        Link(BLOCKS, "Theme", SYNTHESIS),
        Link(SYNTHESIS, "Theme", MYC),
    ]
    document = Document("d", TEXT, [SENTENCE], entities=[RAS, MYC, MAX])
    found = list(candidates(document, [SYNTHESIS, BLOCKS], observed_schema(seen)))
    assert [candidate.link for candidate in found] == seen
    assert [" ".join(c.path) for c in found] == ["blocks +nsubj", "blocks +dobj", "synthesis +nn"]
