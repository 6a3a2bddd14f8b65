"""Goals that remember what a `cached` predicate gave for its keys, within one problem.

Keys that are indices get a term with a place for each, in a slot of the scope. It is read where
it is needed, since a call would cost more than the reading. Other keys go into the scope's trie.
"""

from collections.abc import Sequence

from rolelogic.grounding.goals import both, call, temporary


def recall(slot: int | None, name: str, keys: Sequence[str], kept: str) -> str:
    """Binds `kept` to what is remembered, or has the procedure `name` work it out."""
    known = temporary()
    if slot is None:
        trie = temporary()
        reads = [f"arg(2, C, {trie})", f"trie_lookup({trie}, {call(name, *keys)}, {known})"]
    else:
        terms = ["C", *(temporary() for _ in keys), known]
        steps = zip((str(slot), *keys), terms, terms[1:], strict=False)
        reads = [
            f"arg({place}, {outer}, {inner}), nonvar({inner})" for place, outer, inner in steps
        ]
    return f"({both(*reads)} -> {kept} = {known} ; {call(name, 'C', *keys, kept)})"


def remember(slot: int | None, name: str, keys: Sequence[str], kept: str) -> str:
    """A key past the end of its term is not remembered."""
    if slot is None:
        return f"arg(2, C, Trie), trie_update(Trie, {call(name, *keys)}, {kept})"
    terms = ["C", *(temporary() for _ in keys)]
    goals = []
    for place, outer, inner in zip((str(slot), *keys), terms, terms[1:], strict=False):
        old = temporary()
        made = f"new_memo({place}, {outer}, {'memo' if outer == 'C' else 'row'}, C, {inner})"
        goals.append(f"arg({place}, {outer}, {old}), (var({old}) -> {made} ; {inner} = {old})")
    return f"({both(*goals)}, nb_setarg({keys[-1]}, {terms[-1]}, {kept}) -> true ; true)"
