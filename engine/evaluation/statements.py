"""When a row of the table is the same as one that annotated events give.

A row is right if its agent, relation, target and negation all are. A name is known by where it
starts, up to Equiv lines. GENIA annotates only proteins, so an untyped agent or Binding partner
counts as none. Rows that GENIA cannot have are not scored: those with no protein as a target or
partner, and nested ones that only an untyped agent gives a row.
"""

from collections.abc import Iterable
from typing import NamedTuple

from rolelogic.formats.statement_table import UNTYPED, Statement
from rolelogic.syntax.events import EventDocument


class Key(NamedTuple):
    document: str
    agent: int | None
    relation: str
    target: int
    negated: bool


def key(row: Statement, gold: EventDocument) -> Key | None:
    """None for a row that cannot be scored."""
    same = {(e.start, e.end): group[0].start for group in gold.equivalences for e in group}
    agent, target = (
        None if kind in ("", UNTYPED) or start is None else same.get((start, end or 0), start)
        for kind, start, end in (
            (row.agent_type, row.agent_start, row.agent_end),
            (row.target_type, row.target_start, row.target_end),
        )
    )
    if row.relation == "Binding":
        agent, target = sorted((agent, target), key=lambda at: -1 if at is None else at)
    if target is None or (row.nested and agent is None):
        return None
    return Key(row.document, agent, row.relation, target, row.negated)


def best_scores(rows: Iterable[Statement], gold: EventDocument) -> dict[Key, float]:
    """Each distinct statement that can be scored, with its best score."""
    ranked = sorted(rows, key=lambda row: row.score)
    return {own: row.score for row in ranked if (own := key(row, gold))}
