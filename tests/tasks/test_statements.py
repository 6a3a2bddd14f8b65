"""The table of statements. Entities come from a dictionary, so that the tagger does not decide."""

import csv
import io
from dataclasses import replace

import pytest
from scipy.special import logit

import rolelogic
from rolelogic.commands.main import main
from rolelogic.formats import plain, standoff
from rolelogic.formats.standoff_events import with_events
from rolelogic.syntax.document import Entity
from rolelogic.tasks.dispatch import LabelOptions
from rolelogic.tasks.statements.labeller import StatementLabeller

PROTEINS = [
    "JAK2",
    "STAT5",
    "STAT3",
    "CSK",
    "Src",
    "PTEN",
    "Akt",
    "IL-4",
    "IL-10",
    "CD23",
    "TNF",
    "TRAF2",
    "CD40",
    "Ras",
    "ERK2",
]


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    path = tmp_path_factory.mktemp("statements") / "names.tsv"
    lines = [f"{name}\tProtein\tP:{name}" for name in PROTEINS]
    path.write_text("\n".join([*lines, "aspirin\tChemical\tCHEBI:15365"]))
    return path


@pytest.fixture(scope="module")
def model(names):
    return rolelogic.load("events", dictionary=names)


def rows(model, text, *columns):
    table = model.statements(text)[["agent", "relation", "target", *columns]]
    return list(table.itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "text",
    [
        "JAK2 phosphorylates STAT5.",
        "STAT5 is phosphorylated by JAK2.",
        "We observed the phosphorylation of STAT5 by JAK2.",
    ],
)
def test_a_kinase_and_its_substrate_share_one_row(model, text):
    expected = ("JAK2", "Phosphorylation", "STAT5", "P:JAK2", "P:STAT5", False)
    assert rows(model, text, "agent_id", "target_id", "negated") == [expected]


def test_what_a_sentence_excepts_is_not_asserted(model):
    found = rows(model, "Dexamethasone inhibits NF-kappa B but not cell growth.", "negated")
    assert [row[2] for row in found if not row[3]] == ["NF-kappa B"]


def test_cells_and_time(model):
    found = rows(model, "JAK2 phosphorylates STAT5 in T cells after 10 min.", "location", "time")
    assert [row[3:] for row in found] == [("in T cells", "after 10 min")]


def test_what_is_no_protein_stays(model):
    text = "Dexamethasone inhibits NF-kappa B. Aspirin does not inhibit cell growth."
    assert rows(model, text, "agent_type", "agent_id", "negated") == [
        ("Dexamethasone", "Negative_regulation", "NF-kappa B", "untyped", "", False),
        ("Aspirin", "Negative_regulation", "cell growth", "Chemical", "CHEBI:15365", True),
    ]


@pytest.mark.parametrize(
    ("text", "agent", "perturbation"),
    [
        ("CSK siRNA increased Src phosphorylation.", "CSK", "siRNA"),
        ("Knockdown of PTEN increased Akt phosphorylation.", "PTEN", "Knockdown"),
        ("Dominant-negative Ras increased ERK2 phosphorylation.", "Ras", "Dominant-negative"),
        ("PTEN-/- cells increased Akt phosphorylation.", "PTEN", "-/-"),
        ("Src phosphorylation was increased by CSK siRNA.", "CSK", "siRNA"),
        ("CSK increased Src phosphorylation.", "CSK", ""),
    ],
)
def test_a_perturbation_is_told_and_no_sign_is_flipped(model, text, agent, perturbation):
    ((by, relation, _, told),) = rows(model, text, "perturbation")
    assert (by, relation, told) == (agent, "Positive_regulation of Phosphorylation", perturbation)


def test_a_participle_does_not_act_on_its_own_agent(model):
    assert rows(model, "Staurosporine-induced apoptosis was inhibited by Akt.") == [
        ("Staurosporine", "Positive_regulation", "apoptosis"),
        ("Akt", "Negative_regulation", "Staurosporine-induced apoptosis"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "TNF-induced NF-kappaB activation was blocked by aspirin.",
            [
                ("TNF", "Positive_regulation", "NF-kappaB"),
                ("aspirin", "Negative_regulation", "NF-kappaB"),
            ],
        ),
        (
            "Treatment with curcumin inhibits the production of prostaglandins and leukotrienes.",
            [
                ("curcumin", "Negative_regulation of Gene_expression", "prostaglandins"),
                ("curcumin", "Negative_regulation of Gene_expression", "leukotrienes"),
            ],
        ),
        (
            "Dexamethasone had no effect on CD23 expression.",
            [("Dexamethasone", "Regulation of Gene_expression", "CD23")],
        ),
        ("Aspirin is a potent inhibitor of Akt.", [("Aspirin", "Negative_regulation", "Akt")]),
        ("PTEN negatively regulates Akt.", [("PTEN", "Negative_regulation", "Akt")]),
        ("Curcumin bound tubulin.", [("Curcumin", "Binding", "tubulin")]),
    ],
)
def test_wordings_beyond_a_verb_between_two_proteins(model, text, expected):
    assert rows(model, text) == expected


@pytest.mark.parametrize(
    ("subject", "word"),
    [
        ("The JAK2 inhibitor aspirin", "inhibitor"),
        ("Inhibition of JAK2 with aspirin", "Inhibition"),
    ],
)
def test_a_drug_perturbs_and_is_not_perturbed(model, subject, word):
    found = rows(model, f"{subject} blocked STAT5 phosphorylation.", "perturbation")
    assert [(row[0], row[3]) for row in found if row[0]] == [("JAK2", word), ("aspirin", "")]


def test_an_exception_denies_only_its_own_row(model):
    found = rows(model, "Dasatinib, but not imatinib, inhibited Src.", "negated")
    assert [(row[0], row[3]) for row in found] == [("Dasatinib", False), ("imatinib", True)]
    found = rows(model, "IL-4 reduced the expression of CD23 and CD40, but not of TNF.", "negated")
    assert [row[2] for row in found if row[3]] == ["TNF"]


def test_a_residue_is_no_location(model):
    assert rows(model, "Akt phosphorylates STAT3 at Ser727.", "location")[0][3] == ""


@pytest.mark.parametrize(("weight", "gain"), [(0.5, 0.02), (5.0, 0.2)])
def test_a_rule_that_backs_an_event_raises_its_score(model, names, tmp_path, weight, gain):
    (tmp_path / "my.mln").write_text(
        f'{weight} word(t, "detected") => event(t, "Gene_expression")\n'
        f'{weight} word(t, "detected") ^ link_match(t, i, "Theme") => link(t, i, "Theme")\n'
    )
    backed = rolelogic.load("events", tmp_path / "my.mln", dictionary=names)
    (low,), (high,) = (m.statements("CD23 was detected.")["score"] for m in (model, backed))
    assert 0 < low < low + gain < high < 1


def test_a_rule_file_adds_a_clue_in_log_odds(model, names, tmp_path):
    (tmp_path / "my.mln").write_text(
        '#include "statements/statements.mln"\n'
        'clue(c, a, x, "hedged", 2) :- row(c, a, _, x), row_mark(c, "speculated").\n'
        'clue_weight("hedged", -0.5).'
    )
    own = rolelogic.load("events", tmp_path / "my.mln", dictionary=names)
    texts = ["JAK2 phosphorylates STAT5.", "JAK2 may phosphorylate STAT5."]
    before, after = (logit(each.statements(texts)["score"]) for each in (model, own))
    assert list(after - before) == pytest.approx([0, -1], abs=0.02)


def test_a_rule_file_extends_the_perturbations(names, tmp_path):
    (tmp_path / "my.mln").write_text('perturbing("degron").')
    model = rolelogic.load("events", tmp_path / "my.mln", dictionary=names)
    table = model.statements("A CSK degron increased Src phosphorylation.")
    assert list(table["perturbation"]) == ["degron"]


def test_annotated_events_flatten_and_a_denial_reaches_only_its_own_row():
    text = "IL-10 does not inhibit IL-4-induced expression of CD23. JAK2 phosphorylates STAT5."
    words = {"Protein": "IL-10 IL-4 CD23 JAK2 STAT5", "Gene_expression": "expression"}
    words |= {"Negative_regulation": "inhibit", "Positive_regulation": "induced phosphorylates"}
    mentions = [(kind, w, text.index(w)) for kind, own in words.items() for w in own.split()]
    lines = [f"T{n}\t{k} {a} {a + len(w)}\t{w}" for n, (k, w, a) in enumerate(mentions, 1)]
    lines += [
        "E1\tGene_expression:T6 Theme:T3",
        "E2\tPositive_regulation:T8 Theme:E1 Cause:T2",
        "E3\tNegative_regulation:T7 Theme:E2 Cause:T1",
        "E4\tPhosphorylation:T9 Theme:T5",
        "E5\tPositive_regulation:T9 Theme:E4 Cause:T4",
        "M1\tNegation E3",
        "M2\tSpeculation E4",
    ]
    entities = [Entity(kind, a, a + len(w)) for kind, w, a in mentions[:5]]
    document = replace(plain.document("a", text), entities=entities)
    gold = with_events(document, standoff.parse([("a.a2", lines)], text))
    (found,) = StatementLabeller(LabelOptions("events")).annotated([gold])
    assert [(s.agent, s.relation, s.target, s.negated, s.speculated) for s in found.statements] == [
        ("IL-10", "Negative_regulation of Gene_expression", "CD23", True, False),
        ("IL-4", "Positive_regulation of Gene_expression", "CD23", False, False),
        ("JAK2", "Phosphorylation", "STAT5", False, True),
    ]


def test_the_command_gives_the_dataframes_rows_above_the_least_score(model, names, tmp_path):
    source, out = tmp_path / "a.txt", tmp_path / "out.tsv"
    source.write_text("TRAF2 binds CD40. Dexamethasone inhibits NF-kappa B. IL-4 induces CD23.")
    table = model.statements(source)
    least = sorted(table["score"])[1]
    options = ["--dictionary", str(names), f"--min-score={least}", "--jobs", "1", "-o", str(out)]
    assert main(["label", str(source), "--model", "events", "--format", "table", *options]) == 0
    written = list(csv.DictReader(io.StringIO(out.read_text()), delimiter="\t"))
    assert list(written[0]) == list(table.columns)
    assert [row["target"] for row in written] == list(table[table["score"] >= least]["target"])
    assert (len(written), written[0]["negated"]) == (2, "false")


def test_a_text_with_no_statement_and_a_model_of_roles(model):
    assert model.statements(["", "It rained."]).empty
    with pytest.raises(rolelogic.RolelogicError, match="--model events"):
        rolelogic.load().statements("TNF binds.")


def test_rules_of_roles_see_entities_and_the_table_has_their_identifiers(names, tmp_path):
    (tmp_path / "my.mln").write_text(
        '#include "syntax/entities.mln"\n'
        '9.0 event_trigger(p) ^ sibling(p, i) ^ entity(i, "Chemical") => role(p, i, "DRUG")\n'
    )
    table = rolelogic.load("roles", tmp_path / "my.mln", dictionary=names).table(
        "The enzyme binds aspirin."
    )
    assert list(table.iloc[-1][["role", "text", "identifiers"]]) == [
        "DRUG",
        "aspirin",
        "CHEBI:15365",
    ]


def test_identifiers_reach_brat_and_are_read_back(names, tmp_path):
    (tmp_path / "a.txt").write_text("JAK2 phosphorylates STAT5.")
    options = ["--dictionary", str(names), "--format", "brat", "-o", str(tmp_path / "out")]
    assert main(["label", str(tmp_path / "a.txt"), "--model", "events", "--jobs=1", *options]) == 0
    table = rolelogic.load("events").statements(tmp_path / "out" / "a.txt")
    assert list(table["agent_id"]) == ["P:JAK2"]
