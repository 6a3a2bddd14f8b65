import pickle
import random

import numpy as np
import pytest

from rolelogic.grounding.grounder import Grounder
from rolelogic.grounding.storage import Evidence
from rolelogic.language.sources import read_sources
from rolelogic.learning.examples import Labelled
from rolelogic.learning.settings import Settings
from rolelogic.models.reasoner import Reasoner
from rolelogic.models.training import Corpus, train
from rolelogic.models.workers import Workers

TOPICS = """
hidden topic(page, subject) from may
may(page, subject)
word(page, term)
links(page, page)
may(p, s) :- word(p, _), (s = "art" v s = "law").
may(p, +s) ^ word(p, +w) => topic(p, +s)
word(p, _) => |topic(p, s)| <= 1.
"""
NEIGHBOURS = "links(p, q) ^ may(q, s) => (topic(p, s) <=> topic(q, s))"
WORDS = {"art": ["canvas", "opera"], "law": ["court", "statute"]}


def page(seed):
    subject = random.Random(seed).choice(sorted(WORDS))
    word = random.Random(-seed).choice(WORDS[subject])
    return Labelled(Evidence({"word": [("a", word)]}), {"topic": [("a", subject)]})


def linked(seed):
    """Only the link says what page b is about."""
    first = page(seed)
    facts = {"word": [*first.evidence.facts["word"], ("b", "the")], "links": [("a", "b")]}
    ((_, subject),) = first.gold["topic"]
    return Labelled(Evidence(facts), {"topic": [("a", subject), ("b", subject)]})


def learn(rules, problems, **settings):
    corpus = Corpus(problems, lambda problem: problem, ["word", "links"])
    return train(read_sources(texts={"m": rules}), corpus, Settings(**settings), Workers(1))


def right(trained, problems):
    decisions = Reasoner(trained.program, trained.weights).decide([p.evidence for p in problems])
    return [
        {row for _, row in decision.atoms} == set(problem.gold["topic"])
        for problem, decision in zip(problems, decisions, strict=True)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_separable_labels_are_learned(seed):
    trained = learn(TOPICS, [page(k) for k in range(60)], seed=seed)
    assert all(right(trained, [page(k) for k in range(100, 120)]))


def test_a_global_formula_gets_a_weight_and_decides():
    problems, unseen = [linked(k) for k in range(200)], [linked(k) for k in range(300, 320)]
    assert not all(right(learn(TOPICS, problems), unseen))
    trained = learn(TOPICS + NEIGHBOURS, problems)
    assert min(trained.weights.global_weights.values()) > 0
    assert all(right(trained, unseen))


def test_training_twice_gives_the_same_weights():
    problems = [linked(k) for k in range(80)]
    first, second = (learn(TOPICS + NEIGHBOURS, problems).weights for _ in range(2))
    assert len(first.values) and np.array_equal(first.values, second.values)
    assert first.global_weights == second.global_weights


def test_unreachable_gold_is_counted_and_does_no_harm():
    facts = Evidence({"word": [("a", "canvas")]})
    absent = Labelled(facts, {"topic": [("a", "art"), ("a", "sport")]})
    both = Labelled(Evidence({"word": [("a", "both")]}), {"topic": [("a", "art"), ("a", "law")]})
    trained = learn(TOPICS, [*map(page, range(60)), absent, absent, both])
    assert trained.counts == {"gold": 66, "no candidate": 2, "forbidden": 1}
    assert all(right(trained, [page(k) for k in range(100, 120)]))


def test_an_experts_weight_is_left_alone():
    trained = learn(TOPICS + '50 word(p, "opera") => topic(p, "law")', [page(1)], epochs=1)
    opera = Labelled(Evidence({"word": [("a", "opera")]}), {"topic": [("a", "law")]})
    (decision,) = Reasoner(trained.program, trained.weights).decide([opera.evidence])
    assert decision.atoms == [("topic", ("a", "law"))]
    assert decision.scores[0] == pytest.approx(50, abs=2)


def test_a_pickled_grounder_grounds_the_same():
    grounder = Grounder(learn(TOPICS, [page(0)]).program)
    first, second = (
        own.ground({0: page(0).evidence}).atoms.named(np.arange(2))
        for own in (grounder, pickle.loads(pickle.dumps(grounder)))
    )
    assert first == second == [("topic", ("a", "art")), ("topic", ("a", "law"))]
