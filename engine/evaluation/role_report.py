"""Role scores as text, in the layout of `srl-eval.pl`."""

from rolelogic.evaluation.roles import Counts, Scores
from rolelogic.formats.columns import conll_role

_HEADING = f"{'':10}    corr.  excess  missed    prec.    rec.      F1"
_RULE = "-" * 60


def report(scores: Scores) -> str:
    """The table of `srl-eval.pl` in its own layout, and then the scores that it lacks."""
    roles = {conll_role(role): counts for role, counts in scores.roles.items()}
    lines = [
        f"Number of Sentences    :      {scores.sentences:6}",
        f"Number of Propositions :      {scores.propositions:6}",
        f"Percentage of perfect props : {scores.perfect_percent:6.2f}",
        "",
        _HEADING,
        _RULE,
        _row("Overall", scores.overall),
        "-" * 10,
        *(_row(role, roles[role]) for role in sorted(roles)),
        _RULE,
        _row("V", scores.verb),
        _RULE,
        *_section("Arguments by kind", {"ARGX": scores.argx, "ARGM": scores.argm}),
        *_section(
            "Propositions: correct when every numbered argument is, or every argument",
            {"ARGX props": scores.argx_propositions, "Full props": scores.whole_propositions},
        ),
    ]
    if scores.verbal and scores.non_verbal and scores.non_verbal.propositions:
        for kind, part in (("Verbal", scores.verbal), ("Non-verbal", scores.non_verbal)):
            rows = {kind: part.overall, "numbered": part.argx, "modifiers": part.argm}
            lines += _section(
                f"Arguments of the {part.propositions} {kind.lower()} predicates", rows
            )
    if scores.predicates.excess or scores.predicates.missed:
        lines += _section(
            "The predicates differ. Those that the gold lacks are skipped above, and counted here",
            {"Predicates": scores.predicates, "End to end": scores.end_to_end},
        )
    if scores.other_lemmas:
        note = "srl-eval.pl would count all their arguments as missed"
        lines += ["", f"{scores.other_lemmas} predicate(s) have another lemma; {note}."]
    return "\n".join(lines) + "\n"


def _section(title: str, rows: dict[str, Counts]) -> list[str]:
    return ["", title, *(_row(name, counts) for name, counts in rows.items())]


def _row(name: str, counts: Counts) -> str:
    return (
        f"{name:>10}   {counts.correct:6}  {counts.excess:6}  {counts.missed:6}"
        f"   {counts.precision:6.2f}  {counts.recall:6.2f}  {counts.f1:6.2f}"
    )
