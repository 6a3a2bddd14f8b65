"""When two rows of the table count as one statement."""

from rolelogic.evaluation.statements import best_scores, key
from rolelogic.formats.statement_table import UNTYPED, Statement
from rolelogic.syntax.document import Document, Entity
from rolelogic.syntax.events import EventDocument

GOLD = EventDocument(
    Document("d", ""), equivalences=[[Entity("Protein", 10, 14), Entity("Protein", 20, 24)]]
)
ROW = Statement(*[""] * len(Statement._fields))._replace(
    relation="Regulation",
    negated=False,
    nested=False,
    score=0.5,
    agent_type="Protein",
    agent_start=0,
    agent_end=4,
    target_type="Protein",
    target_start=10,
    target_end=14,
)


def test_equivalent_names_are_one_statement_with_the_best_score():
    other = ROW._replace(target_start=20, target_end=24, score=0.9)
    assert list(best_scores([other, ROW], GOLD).values()) == [0.9]


def test_the_agent_the_relation_and_negation_all_count():
    changes = [{}, {"agent_type": UNTYPED}, {"relation": "Phosphorylation"}, {"negated": True}]
    assert len({key(ROW._replace(**change), GOLD) for change in changes}) == len(changes)


def test_only_a_binding_has_no_direction():
    turned = ROW._replace(agent_start=10, agent_end=14, target_start=0, target_end=4)
    assert key(turned, GOLD) != key(ROW, GOLD)
    assert len(best_scores([row._replace(relation="Binding") for row in (ROW, turned)], GOLD)) == 1


def test_what_genia_cannot_have_is_not_scored():
    assert key(ROW._replace(target_type=UNTYPED), GOLD) is None
    assert key(ROW._replace(agent_type=UNTYPED, nested=True), GOLD) is None
