from rolelogic.models.reasoner import Decision
from rolelogic.syntax.document import Entity, Sentence
from rolelogic.tasks.event_names import name_parts, names
from rolelogic.tasks.event_scenes import bare_scene

TEXT = "IL-4-induced p50/p65 and IκB"
SCENE = bare_scene(Sentence("d", 0, TEXT, TEXT.split(), [0, 13, 21, 25]))


def found(parts):
    decision = Decision([("name_part", row) for row in parts], [1.0] * len(parts), {}, [])
    return [(e.type, TEXT[e.start : e.end]) for e in names(SCENE, decision)]


def test_names_inside_words_come_back_whole_and_apart():
    entities = [Entity("Protein", *span) for span in ((0, 4), (13, 16), (17, 20))]
    assert [text for _, text in found(name_parts(SCENE, entities))] == ["IL-4", "p50", "p65"]


def test_of_overlapping_names_the_longest_is_learned():
    entities = [Entity("Protein", 13, 16), Entity("Two-part", 13, 20)]
    assert found(name_parts(SCENE, entities)) == [("Two-part", "p50/p65")]


def test_a_part_that_continues_nothing_begins_a_name():
    assert found([(2, "I-A"), (4, "I-A"), (5, "I-B")]) == [("A", "4"), ("A", "p50"), ("B", "p65")]


def test_greek_letters_are_spelled_as_in_the_corpora():
    assert SCENE.columns["form"][0][-1] == "IkappaB"
