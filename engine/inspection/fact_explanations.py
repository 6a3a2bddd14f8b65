"""Why a fact holds, or why it does not, in words."""

from collections.abc import Iterator, Sequence

from rolelogic.inspection.cases import Case, answered
from rolelogic.inspection.explanations import indented
from rolelogic.inspection.proofs import Fact, Proof, Prover
from rolelogic.inspection.rules import fact_text, rows_of, value_of
from rolelogic.inspection.why_not import WhyNot
from rolelogic.language.formulae import Atom
from rolelogic.language.program import Row

_DEPTH, _DEEPEST = 2, 40  # rules below the fact, in a brief account and in a full one
_FACTS = 5  # that a brief account proves


def fact_lines(cases: Sequence[Case], atom: Atom, everything: bool = False) -> Iterator[str]:
    """Of each fact that fits `atom`, which may have variables. `cases` are of one inspection."""
    for case, answers in answered(cases, atom):
        yield from _facts(case, atom, rows_of(atom, answers), everything)


def _facts(case: Case, atom: Atom, rows: Sequence[Row], everything: bool) -> Iterator[str]:
    yield from (case.heading, "")
    for row in rows if everything else rows[:_FACTS]:
        prover = Prover(case.inspection, case.problem)
        proof = prover.prove((atom.predicate, row), _DEEPEST if everything else _DEPTH)
        assert proof is not None
        yield from (*indented(2, _lines(case, proof, set())), "")
    if len(rows) > _FACTS and not everything:
        yield from (f"  {len(rows) - _FACTS} more; --all proves them too", "")
    if not rows:
        yield f"  {case.inspection.book.text(atom, {})} does not hold."
        row = tuple(v for term in atom.parts if (v := value_of(term, {})) is not None)
        if len(row) == len(atom.parts):
            yield from indented(4, WhyNot(case, "", (), everything).underived(atom.predicate, row))
        yield ""


def _lines(case: Case, proof: Proof, shown: set[Fact], top: bool = True) -> Iterator[str]:
    (name, row), place = proof.fact, proof.place
    if place and proof.fact in shown:
        yield f"{fact_text(name, row)}  (see above)"
        return
    yield f"{fact_text(name, row)}  " + (f"by {place}" if place else f"({proof.ground})")
    if top:
        typed = zip(row, case.inspection.program.predicates[name].types, strict=True)
        nodes = (value for value, kind in typed if kind == case.NODE and value in case.nodes)
        if named := ", ".join(map(case.node, dict.fromkeys(nodes))):
            yield f"about {named}"
    if place:
        shown.add(proof.fact)
    for one in proof.premises:
        yield from indented(2, [one] if isinstance(one, str) else _lines(case, one, shown, False))
