"""Rules that run away: the limits that stop them, and the message that names them.

Prolog's own error says little of where it was, and goals are shared among rules. So the request is
run again with each rule counting its steps, which costs the ordinary run nothing.
"""

import re
from collections import Counter
from collections.abc import Iterable

from rolelogic.errors import RolelogicError
from rolelogic.grounding.bridge import PrologError
from rolelogic.language.diagnostics import NOWHERE, Diagnostic, Place, RuleError
from rolelogic.language.formulae import atoms
from rolelogic.language.program import Program

# Megabytes of stack, and steps, for one problem. Early in training many atoms are true at once, so
# a search needs more room than finding the candidates does.
GROUNDING, SEARCHING, LARGE = (256, 20_000_000), (1024, 300_000_000), (1536, 600_000_000)
STEPS_PER_PAIR = 200  # more, for each pair of its indices, so that a long sentence has room
# For the candidates of one request, each times the formulae that may score it; a site counts as
# twelve atoms. Their groundings then take about 250 MB.
ROOM = 36_000_000
_BUSY = 0.05  # of the busiest rule's steps


def limits(program: Program) -> str:
    jobs = {"_": LARGE} if program.large else {"ground": GROUNDING, "search": SEARCHING}
    return "\n".join(
        f"limits({job}, {megabytes << 20}, {steps}, {STEPS_PER_PAIR})."
        for job, (megabytes, steps) in jobs.items()
    )


class NoRoom(RolelogicError):
    """The candidates did not fit, from the problem of this number on."""

    def __init__(self, problem: int) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return "error: there are more candidate labels than the limit allows; split the sentence"


def is_runaway(error: PrologError) -> bool:
    return "resource_error" in error.reason or "too_many_steps" in error.reason


def fault(
    program: Program, error: PrologError, steps: Iterable[tuple[Place, int]]
) -> RolelogicError:
    """Of the busy rules, that of the last file is blamed: the others are busy on its behalf."""
    counts: Counter[Place] = Counter()
    for place, count in steps:
        counts[place] += count * (place is not NOWHERE)
    most = max(counts.values(), default=0)
    if not most:
        return error
    busy = [place for place, count in counts.items() if count >= _BUSY * most]
    recursive = {
        atom.place: (name, clause.place)
        for name in program.recursive
        for clause in program.predicates[name].clauses
        for atom in atoms(clause.body)
    }
    place = max(busy, key=lambda place: (place.source.rank, place in recursive, counts[place]))
    limit = re.search(r"too_many_steps\((\d+)", error.reason)
    reached = f"after {int(limit[1]):,} steps" if limit else "at the limit of its memory"
    if "resource_error(text)" in error.reason:
        reached = "at a text of over 10,000 characters"
    if place in recursive:
        name, place = recursive[place]
        problem = f"{name} recurs without end, or too deeply: it was stopped {reached}"
        advice = "each step must come nearer to a case that needs no recursion"
    else:
        problem = f"this rule has too many groundings: it was stopped {reached}"
        advice = "give it fewer variables, or a condition that links them"
    return RuleError([Diagnostic(place, problem, advice)])
