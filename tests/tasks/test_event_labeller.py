"""The shipped events model, on sentences written for these tests."""

import re
from dataclasses import replace

import pytest

from rolelogic.formats import plain
from rolelogic.syntax.document import Entity
from rolelogic.syntax.events import Event
from rolelogic.tasks.events.labeller import EventLabeller


@pytest.fixture(scope="module")
def labeller():
    return EventLabeller()


def document(marked, kind="Protein"):
    """The names in square brackets are entities."""
    text = re.sub(r"[\[\]]", "", marked)
    spans = [m.span() for m in re.finditer(r"\[.*?\]", marked)]
    entities = [Entity(kind, a - 2 * k, b - 2 * k - 2) for k, (a, b) in enumerate(spans)]
    return replace(plain.document("d", text), entities=entities)


def show(found, item):
    if not isinstance(item, Event):
        return found.text(item)
    arguments = ", ".join(f"{a.role}={show(found, a.target)}" for a in item.arguments)
    return f"{'!' * item.negated}{'?' * item.speculated}{item.type}({arguments})"


def outermost(labeller, marked, kind="Protein"):
    labels = labeller.label([document(marked, kind)])
    assert not labels.conflicts
    (found,) = labels.documents
    inner = {argument.target for event in found.events for argument in event.arguments}
    return sorted(show(found, event) for event in found.events if event not in inner)


@pytest.mark.parametrize(
    ("text", "events"),
    [
        (
            "[IL-4] inhibits the expression of [CD14] and [CD16].",
            [
                "Negative_regulation(Theme=Gene_expression(Theme=CD14), Cause=IL-4)",
                "Negative_regulation(Theme=Gene_expression(Theme=CD16), Cause=IL-4)",
            ],
        ),
        (
            "[TRAF2] binds to [CD40] and [CD30].",
            ["Binding(Theme=TRAF2, Theme=CD30)", "Binding(Theme=TRAF2, Theme=CD40)"],
        ),
        (
            "[IL-6]-induced phosphorylation of [STAT3] was rapid.",
            ["Positive_regulation(Theme=Phosphorylation(Theme=STAT3), Cause=IL-6)"],
        ),
        ("[STAT5] was not phosphorylated.", ["!Phosphorylation(Theme=STAT5)"]),
        ("[TRAF2] failed to bind [CD40].", ["!Binding(Theme=TRAF2, Theme=CD40)"]),
        ("The cells were washed with [BSA].", []),
        ("Gene expression was induced in these cells.", []),
    ],
)
def test_whole_events(labeller, text, events):
    assert outermost(labeller, text) == events


@pytest.mark.parametrize(
    "denial", ["does not", "did not", "cannot", "doesn't", "does not directly"]
)
def test_a_denied_phosphorylation_is_never_a_fact(labeller, denial):
    events = outermost(labeller, f"[JAK2] {denial} phosphorylate [STAT5].")
    assert events
    assert all(event.startswith("!") for event in events)


def test_not_only_denies_nothing(labeller):
    events = outermost(labeller, "[TRAF2] not only binds [CD40] but is also abundant.")
    assert events == ["Binding(Theme=TRAF2, Theme=CD40)"]


def test_the_tagger_finds_proteins_where_none_are_annotated(labeller):
    assert outermost(labeller, "IL-10 inhibits the expression of ICAM-1 in monocytes.") == [
        "Negative_regulation(Theme=Gene_expression(Theme=ICAM-1), Cause=IL-10)"
    ]


def test_the_schema_says_which_annotations_are_proteins(labeller):
    text = "The expression of [IL-2] was measured."
    assert outermost(labeller, text, "Gene") == outermost(labeller, text) != []
    assert outermost(labeller, text, "Disease") == []


def test_a_sentence_gets_the_same_events_in_any_batch(labeller):
    texts = ["[IL-4] induces [CD23] expression.", "...", "Nothing.", "[p50] binds [p65]."]
    documents = list(map(document, texts))
    together = labeller.label(documents).documents
    alone = [labeller.label([one]).documents[0] for one in documents]
    assert together[0].events
    for a, b in zip(together, alone, strict=True):
        assert [(show(a, e), e.score) for e in a.events] == [
            (show(b, e), e.score) for e in b.events
        ]


def test_rules_cannot_make_a_cycle_or_break_the_schema(tmp_path):
    rules = tmp_path / "greedy.mln"
    rules.write_text(
        "9.0 linkable(t, i) ^ candidate(t) ^ target(i) ^ (r = Theme v r = Cause) => link(t, i, r)\n"
    )
    text = "[IL-4] induces and inhibits the expression of [CD23]."
    (found,) = EventLabeller(rules=[rules]).label([document(text)]).documents
    assert any(isinstance(a.target, Event) for e in found.events for a in e.arguments)
    below = {
        (e.trigger, a.target.trigger)
        for e in found.events
        for a in e.arguments
        if isinstance(a.target, Event)
    }
    assert not any((b, a) in below for a, b in below)
    for event in found.events:
        assert "Theme" in [argument.role for argument in event.arguments]
        if "egulation" not in event.type:
            assert all(a.role == "Theme" and isinstance(a.target, Entity) for a in event.arguments)


@pytest.mark.parametrize(
    "text",
    [
        "No phosphorylation of [STAT5] occurred.",
        "Phosphorylation of [STAT5] was not detected.",
        "The kinase was not able to phosphorylate [STAT5].",
        "The kinase did not bind or phosphorylate [STAT5].",
    ],
)
def test_other_denials(labeller, text):
    assert "!Phosphorylation(Theme=STAT5)" in " ".join(outermost(labeller, text))


def test_a_denial_of_one_conjunct_spares_the_other(labeller):
    assert outermost(labeller, "These cells express [CD4] but not [CD8].") == [
        "!Gene_expression(Theme=CD8)",
        "Gene_expression(Theme=CD4)",
    ]


def test_a_denied_cause_spares_the_other_and_a_denial_reaches_over_or(labeller):
    assert outermost(labeller, "[IL-4] but not [IL-2] induces [CD23].") == [
        "!Positive_regulation(Theme=CD23, Cause=IL-2)",
        "Positive_regulation(Theme=CD23, Cause=IL-4)",
    ]
    found = outermost(labeller, "These cells express [CD4] but not [CD8] or [CD19].")
    assert [event.startswith("!") for event in found] == [True, True, False]


def test_only_sentences_with_an_entity_are_parsed(labeller):
    text = "The cells were washed twice. They expressed [IL-2]."
    for given in (document(text), replace(document(text), entities=())):
        (found,) = labeller.label([given]).documents
        assert [s.dependencies is not None for s in found.document.sentences] == [False, True]
