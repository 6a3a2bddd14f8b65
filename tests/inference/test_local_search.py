"""The local searches, against the solver, on programs that are small enough for it to close."""

import random

import numpy as np
import pytest

from rolelogic.inference import neighbourhoods, solver
from rolelogic.inference.annealing import anneal
from rolelogic.inference.parts import Part
from rolelogic.inference.relaxation import Relaxation


def colouring(seed, nodes=12):
    """Exactly one of three colours for each node, and a price for each edge within a colour."""
    draw = random.Random(seed)
    program = Relaxation([0.0, *(draw.uniform(-1, 1) for _ in range(3 * nodes))])
    for node in range(nodes):
        own = [3 * node + colour for colour in (1, 2, 3)]
        program.require(1, own, [], 0)
        program.require(2, [-atom for atom in own], [], 0)
        for other in draw.sample(range(node), min(node, 3)):
            for colour in (1, 2, 3):
                pair = [-3 * node - colour, -3 * other - colour]
                program.require(1, pair, [draw.uniform(0.5, 2)], 1)
    return Part.of(program.rows, np.array(program.scores))


@pytest.mark.parametrize("seed", range(2))
def test_each_reaches_the_optimum(seed):
    exact, annealed, explored = (colouring(seed) for _ in range(3))
    solver.branch(exact, 30, lambda: False)
    assert exact.closed

    def done(part):
        return part.cost < exact.cost + 1e-9

    for attempt in range(30):
        if not done(annealed):
            anneal(annealed, 0.1, 1, 1000 * attempt, lambda: False)
    assert annealed.cost == pytest.approx(exact.cost)
    lawful = explored.around(np.ones(len(explored.costs), np.bool_))
    lawful.costs, lawful.cost = -lawful.costs, np.inf
    solver.branch(lawful, 30, lambda: False)
    assert explored.offer(lawful.flips)  # the worst of the worlds
    neighbourhoods.improve(explored, 20, np.random.default_rng(0), lambda: done(explored))
    assert explored.cost == pytest.approx(exact.cost)
