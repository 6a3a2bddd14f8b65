import pytest

from rolelogic.formats import penn
from rolelogic.tasks.roles import derived as derived_roles
from rolelogic.tasks.roles.derived import derive


def read(text):
    return [s for document in penn.read([text], "trees") for s in document.sentences]


def frames(tree):
    (sentence,) = derive(read(tree))
    return {
        frame.lemma: "; ".join(
            f"{a.role} {sentence.phrase(a.start, a.end)}" for a in frame.arguments
        )
        for frame in sentence.frames
    }


CASES = {
    "modal, negation and discourse marker": (
        """(S (ADVP (RB However)) (, ,) (NP-SBJ (NN Tax)) (VP (MD may) (RB not)
           (VP (VB activate) (NP (NN CREB)) (ADVP (FW in) (FW vivo)))))""",
        {
            "activate": "ARGM-DIS However; ARG0 Tax; ARGM-MOD may; ARGM-NEG not; ARG1 CREB; "
            "ARGM-LOC in vivo"
        },
    ),
    "passive": (
        """(S (NP-SBJ-1 (NN STAT1)) (VP (VBZ is) (VP (VBN phosphorylated) (NP (-NONE- *-1))
           (PP (IN by) (NP-LGS (NN JAK2))) (PP-LOC (IN near) (NP (PRP it))))))""",
        {"phosphorylate": "ARG1 STAT1; ARG0 by JAK2; ARGM-LOC near it"},
    ),
    "a method tagged as an agent": (
        """(S (NP-SBJ-1 (PRP It)) (VP (VBD was) (VP (VBN detected) (NP (-NONE- *-1))
           (PP (IN by) (NP-LGS (NN PCR))))))""",
        {"detect": "ARG1 It; ARGM-MNR by PCR"},
    ),
    "control": (
        """(S (NP-SBJ-1 (NN Tat)) (VP (VBD failed)
           (S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP (VB repress) (NP (PRP it)))))))""",
        {"fail": "ARG1 Tat; ARG2 to repress it", "repress": "ARG0 Tat; ARG1 it"},
    ),
    "raising": (
        """(S (NP-SBJ-1 (NN Tat)) (VP (VBZ appears)
           (S (NP-SBJ-1 (-NONE- *)) (VP (TO to) (VP (VB block) (NP (PRP it)))))))""",
        {"appear": "ARG1 Tat; C-ARG1 to block it", "block": "ARG0 Tat; ARG1 it"},
    ),
    "subject relative": (
        """(NP (NP (NNS factors)) (SBAR (WHNP-1 (WDT that)) (S (NP-SBJ (-NONE- *T*-1))
           (VP (VBP interact) (PP (IN with) (NP (NN Sp1)))))))""",
        {"interact": "ARG0 factors; R-ARG0 that; ARG1 with Sp1"},
    ),
    "object relative": (
        """(NP (NP (NNS genes)) (SBAR (WHNP-1 (WDT which)) (S (NP-SBJ (NN Myc))
           (VP (VBZ regulates) (NP (-NONE- *T*-1))))))""",
        {"regulate": "ARG1 genes; R-ARG1 which; ARG0 Myc"},
    ),
    "reduced relative, and a goal from the frame files": (
        "(NP (NP (NNS cells)) (VP (VBN exposed) (NP (-NONE- *)) (PP (TO to) (NP (NN UV)))))",
        {"expose": "ARG1 cells; ARG2 to UV"},
    ),
    "a modifier between conjuncts": (
        """(S (NP-SBJ (PRP It)) (VP (VP (VBZ has) (NP (NN zinc))) (CC and) (ADVP (RB also))
           (VP (VBZ binds) (NP (NN DNA)))))""",
        {"have": "ARG0 It; ARG1 zinc", "bind": "ARG0 It; ARGM-DIS also; ARG1 DNA"},
    ),
    "ability": (
        """(NP (NP (NN ability)) (PP (IN of) (NP (NN Id3)))
           (S (NP-SBJ (-NONE- *)) (VP (TO to) (VP (VB inhibit) (NP (NN E2A))))))""",
        {"inhibit": "ARG0 Id3; ARG1 E2A"},
    ),
    "compound participle": (
        "(NP (ADJP (NN IFN) (HYPH -) (VBN induced)) (NN kinase) (NN activity))",
        {"induce": "ARG0 IFN; ARG1 kinase; C-ARG1 activity"},
    ),
    "nominalization": (
        "(NP (NP (NN induction)) (PP (IN of) (NP (NN Fos))) (PP (IN by) (NP (NN serum))))",
        {"induce": "ARG1 of Fos; ARG0 by serum"},
    ),
    "noun compound": (
        "(NP (DT the) (NN Fos) (NN gene) (NN expression))",
        {"express": "ARG1 Fos; C-ARG1 gene"},
    ),
}

DOUBTS = {
    "a phrase of unknown role": """(S (NP-SBJ (NN Tax)) (VP (VBZ activates) (NP (NN CREB))
        (PP (IN beyond) (NP (NN doubt)))))""",
    "no function tags": "(S (NP (NN Tax)) (VP (VBZ activates) (NP (NN CREB))))",
    "two objects": "(S (NP-SBJ (NN Tax)) (VP (VBZ denies) (NP (NN CREB)) (NP (NN access))))",
    "an unlisted intransitive": "(S (NP-SBJ (NN Ice)) (VP (VBZ melts)))",
    "a moved phrase": """(S (NP-SBJ (NN Tax)) (VP (VBZ activates) (NP (NN CREB))
        (PP (-NONE- *ICH*-1))))""",
    "an agent with no hyphen": "(NP (NN ionophore) (VBN activated) (NNS platelets))",
}


@pytest.mark.parametrize("name", CASES)
def test_frames(name):
    tree, wanted = CASES[name]
    assert frames(tree) == wanted


@pytest.mark.parametrize("name", DOUBTS)
def test_a_predicate_in_doubt_is_left_out(name):
    assert frames(DOUBTS[name]) == {}


def test_sentences_keep_their_trees_and_order_across_batches(monkeypatch):
    monkeypatch.setattr(derived_roles, "_BATCH", 2)
    sentences = read(" ".join(tree for tree, _ in CASES.values()))
    derived = derive(sentences)
    assert [s.tree for s in derived] == [s.tree for s in sentences]
    assert [[f.lemma for f in s.frames] for s in derived] == [list(w) for _, w in CASES.values()]
    assert derive([]) == []


@pytest.mark.parametrize("corpus", ["genia", "craft"])
def test_treebanks_give_well_formed_frames(shared, corpus):
    lines = (shared / "corpora" / corpus / "train.trees").read_text("utf-8").split("\n")[:200]
    found = [frame for s in derive(read(" ".join(lines))) for frame in s.frames]
    assert len(found) > 200
    for frame in found:
        spans = sorted([(frame.start, frame.end), *((a.start, a.end) for a in frame.arguments)])
        assert all(spans[k][1] <= spans[k + 1][0] for k in range(len(spans) - 1))
        assert not any("?" in a.role or "none" in a.role for a in frame.arguments)
