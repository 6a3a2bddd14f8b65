from itertools import combinations

from rolelogic.models.reasoner import Decision
from rolelogic.syntax.document import Dependencies, Entity, Sentence
from rolelogic.syntax.events import Event, EventArgument, Trigger
from rolelogic.tasks.events import wholes as event_wholes
from rolelogic.tasks.events.scenes import placed, scene
from rolelogic.tasks.events.schema import EventSchema
from rolelogic.tasks.events.wholes import Graph, gold_atoms, whole_events

TAKES = {("Bind", "Theme", "P"), ("Up", "Theme", "<EVENT>"), ("Up", "Cause", "P")}
NEEDS = {("Bind", "Theme"), ("Up", "Theme")}
SCHEMA = EventSchema(
    frozenset(["Bind", "Up"]), frozenset(TAKES), frozenset(NEEDS), frozenset(), {}, {}
)

# Each letter is a word: u and b are triggers, and the others entities.
A, B, C, D = ENTITIES = [Entity("P", k, k + 1) for k in (4, 6, 8, 10)]
UP, BIND = Trigger("Up", 0, 1), Trigger("Bind", 2, 3)
PARSE = Dependencies([-1, 0, 1, 1, 1, 0], ["dep"] * 6)
WORDS = Sentence("d", 0, "u b A B C D", "ubABCD", range(0, 12, 2), tags="N" * 6, dependencies=PARSE)
SCENE = scene(WORDS, ENTITIES)


def event(trigger, negated=False, **roles):
    arguments = [EventArgument(role, x) for role, targets in roles.items() for x in targets]
    return Event(trigger, arguments, negated)


def plain(item):
    if isinstance(item, Entity):
        return item
    return item.trigger, item.negated, frozenset((a.role, plain(a.target)) for a in item.arguments)


def wholes(graph, atoms):
    named = [(name, row) for name, rows in atoms.items() for row in rows]
    return whole_events(SCENE, graph, Decision(named, [], {"told_extent": []}, []), SCHEMA)


def rebuilt(events):
    triggers = placed(SCENE, {e.trigger for e in events}, SCHEMA.nests, frozenset())
    return wholes(*gold_atoms(SCENE, triggers, events, SCHEMA))


def test_groups_nesting_and_marks_survive_being_taken_apart():
    ab, ac = event(BIND, Theme=[A, B]), event(BIND, True, Theme=[A, C])
    events = [ab, ac, event(UP, Theme=[ab], Cause=[D]), event(UP, Theme=[ac], Cause=[D])]
    found = rebuilt(events)
    assert len(found) == 4
    assert set(map(plain, found)) == set(map(plain, events))


def test_a_word_with_two_events_gives_the_outer_one_its_second_reading():
    inner = event(BIND, Theme=[A])
    events = [inner, event(Trigger("Up", 2, 3), Theme=[inner])]
    assert list(map(plain, rebuilt(events))) == list(map(plain, events))


def test_a_cause_with_no_theme_beside_it_makes_no_event():
    links = {2: {13: ("Theme", 0)}, 1: {2: ("Theme", 0), 16: ("Cause", 0)}}
    found = wholes(Graph({1: ("Up", 0), 2: ("Bind", 0)}, links), {})
    assert [[a.role for a in e.arguments] for e in found] == [["Theme"], ["Theme"]]


def test_a_cycle_ends():
    links = {1: {2: ("Theme", 0)}, 2: {1: ("Theme", 0)}}
    assert wholes(Graph({1: ("Up", 0), 2: ("Up", 0)}, links), {}) == []


def test_too_many_events_are_cut_with_a_warning(monkeypatch, caplog):
    monkeypatch.setattr(event_wholes, "MOST", 3)
    pairs = [p for p in combinations(ENTITIES, 2) if p not in ((A, B), (C, D))]
    assert len(rebuilt([event(BIND, Theme=pair) for pair in pairs])) == 3
    assert "over 3 events" in caplog.text
