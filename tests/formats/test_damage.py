"""Seeded fuzzing: a damaged file gives sound documents, or messages that name it; never a crash.

ROLELOGIC_FUZZ sets the number of trials for each format.
"""

import gzip
import os
import random
import re

import pytest

from rolelogic.errors import RolelogicError
from rolelogic.evaluation.role_files import read_pairs
from rolelogic.evaluation.roles import score
from rolelogic.formats import brat_configuration, dictionaries, plain, standoff_events
from rolelogic.formats.databases import Database, read_queries
from rolelogic.formats.faults import Fault
from rolelogic.formats.inputs import read_documents, read_leniently
from rolelogic.paths.model_text import load_model
from rolelogic.paths.structure import load_structure

TRIALS = int(os.environ.get("ROLELOGIC_FUZZ", "120"))
TEXT = "TNF binds IL-2. It does not induce p53.\n"
TREES = """( (S (NP-SBJ-1 (NN TNF))
   (VP (VBZ binds) (NP (NN IL-2)) (S (NP (-NONE- *-1)))) (. .)))
(TOP (S (NP (PRP It)) (VP (VBZ does) (RB not) (VP (VB induce) (NP (NN p53)))) (. .)))
"""
CONLLU = """# newdoc id = a
# text = TNF binds IL-2.
1\tTNF\tTNF\tNOUN\tNN\t_\t2\tnsubj\t_\t_
2\tbinds\tbind\tVERB\tVBZ\t_\t0\troot\t_\t_
3-4\tIL-2.\t_\t_\t_\t_\t_\t_\t_\t_
3\tIL-2\tIL-2\tNOUN\tNN\t_\t2\tobj\t_\tSpaceAfter=No
4\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_

"""
RELEASE = """d 0 0 TNF NN (TOP(S(NP*) - - (ARG0*)
d 0 1 binds VBZ (VP* bind bind.01 (V*)
d 0 2 it PRP (NP*)))) - - (ARG1*)

"""
COLUMNS_2005 = "TNF NN (S1(S(NP*) - (A0*)\nbinds VBZ (VP* bind (V*)\nit PRP (NP*)))) - (A1*)\n\n"
ENTITIES = "T1\tProtein 0 3\tTNF\nT2\tProtein 10 12;13 14\tIL 2\nN1\tReference T1 U:1\tTNF\n"
EVENTS = (
    "T3\tBinding 4 9\tbinds\nT4\tRegulation 28 34\tinduce\nE1\tBinding:T3 Theme:T1 Theme2:T2\n"
    "E2\tRegulation:T4 Theme:E1\nM1\tNegation E2\n*\tEquiv T1 T2\n"
)
ROLES = (
    "T1\tPredicate 4 9\tbinds\nT2\tArgument 0 3\tTNF\nT3\tArgument 10 14\tIL-2\n"
    "E1\tPredicate:T1 ARG0:T2\nR1\tARG1 Arg1:T1 Arg2:T3\n#1\tAnnotatorNotes E1\thead=0 lemma=bind\n"
)
ARTICLE = (
    "<PubmedArticle><MedlineCitation><PMID>1</PMID><Article><ArticleTitle><i>A</i> b</ArticleTitle>"
    '<Abstract><AbstractText Label="AIM">C &amp; d.</AbstractText></Abstract></Article>'
    "</MedlineCitation></PubmedArticle>\n"
)
BIOC = (
    '{"id": "1", "passages": [{"offset": 0, "text": "TNF binds.", "annotations": [{"text": "TNF", '
    '"infons": {"type": "Gene"}, "locations": [{"offset": 0, "length": 3}]}]}]}\n'
)
JATS = (
    '<article><front><article-meta><article-id pub-id-type="pmc">1</article-id></article-meta>'
    '</front><body><sec><title>A</title><p>B<xref ref-type="bibr">1</xref> c.<fig><caption>D'
    "</caption></fig></p></sec></body></article>"
)
BIOC_XML = (
    "<collection><document><id>1</id><passage><offset>0</offset><text>TNF binds.</text><annotation>"
    '<infon key="type">Gene</infon><location offset="0" length="3"/><text>TNF</text></annotation>'
    "</passage></document></collection>"
)
# The first file is the one to name, and the last is the one that is damaged.
SAMPLES = {
    "penn": {"a.mrg": TREES},
    "release": {"a.conll": RELEASE * 2},
    "2005": {"a.conll": COLUMNS_2005 * 2},
    "conllu": {"a.conllu": CONLLU * 2},
    "conllu beside": {"a.txt": TEXT[:16], "a.conllu": CONLLU},
    "propbank": {
        "a.mrg": TREES,
        "a.prop": "a.mrg 0 1 gold bind-v bind.01 ----- 0:1*3:1-ARG0 1:0-rel 2:1,4:0-ARG1\n",
    },
    "events": {"a.txt": TEXT, "a.ann": ENTITIES + EVENTS},
    "a2": {"a.txt": TEXT, "a.a1": ENTITIES, "a.a2": EVENTS},
    "roles": {"a.txt": TEXT, "a.mrg": TREES, "a.ann": ROLES},
    "pubtator": {
        "a": "1|t|TNF binds.\n1|a|It does.\n1\t0\t3\tTNF\tGene\t7\n1\tCID\tD1\tD2\n\n" * 2
    },
    "medline": {"a": "PMID- 1\nTI  - A binds\n      B.\nAB  - It does.\n\n" * 2},
    "xml": {"a.xml": f"<PubmedArticleSet>{ARTICLE * 2}</PubmedArticleSet>"},
    "jsonl": {"a.jsonl": '{"pmid": 1, "title": "A.", "abstract": ["B \\u00e9.", "C."]}\n' * 3},
    "bioc": {"a.json": BIOC * 2},
    "jats": {"a.xml": JATS},
    "bioc-xml": {"a.xml": BIOC_XML},
    "pubmed-text": {"a": "1. Cell. 2020;1:3.\n\nA b.\n\nLi A.\n\nIt is.\n\nPMID: 7\n\n" * 2},
    "csv": {"a.csv": 'pmid,title,abstract\n1,A.,"B, ""c""\nd."\n2,E.,F.\n'},
}
# Files that hold no documents, each with a use of it.
OTHERS = {
    "evidence": (
        'Cites(A, B)\n!Cites(B, "a \\"b")  // c\n/* d */ ?Year(A, -1.5e3). Year(B, 2)\n',
        lambda path: Database({"Cites": 2, "Year": 2}).read(path),
    ),
    "queries": (
        'Cites(a, "B"), Year  // c\nTopic(p, Sport)\n',
        lambda p: [*read_queries([str(p)])],
    ),
    "dictionary": (
        'name,type,id\n"IL-2, a",Protein,A\nTNF,Protein\n',
        lambda path: dictionaries.read([path]).over(plain.document("a", TEXT)),
    ),
    "annotation.conf": (
        "[entities]\nA\n[events]\n<X>=A|<EVENT>\nBinding Theme+:<X>, Site{0-2}:<ANY>\n",
        brat_configuration.read,
    ),
    "props": ("-\t(A0*)\nbind\t(V*)\n-\t(A1*\n-\t*)\n\n", lambda p: score(read_pairs(p, p))),
    "labels": (
        '{"document": "a", "sentence": 0, "start": 0, "end": 9, "text": "TNF binds", "frames": '
        '[{"trigger": {"start": 4, "end": 9, "text": "binds", "lemma": "bind"}, "arguments": '
        '[{"role": "ARG0", "start": 0, "end": 3}]}], "tokens": ["TNF", "binds"]}\n',
        lambda path: score(read_pairs(path, path)),
    ),
    "learned grammar": (
        "sequence token\n0.5 positive\n1 start -> c c\n1 c = a\n0.5 negative\n1 start = a a\n",
        lambda path: load_model(path).analyse(("a", "+x", "a", "+y")),
    ),
    "grammar": (
        "start: a b*\na: SYMBOL~1..4\nb: SYMBOL+\nSYMBOL: /x/\n",
        load_structure,
    ),
}
SPLINTERS = [
    *"()*-_:;,.\"'{}[]<>&#\\|\t\n\r 0²٣é\u2028\xa0",
    "",
    "-1",
    "9" * 5000,
    "\udce9",
    "null",
]


def damaged(text, chance):
    parts = re.findall(r"\w+|\W", text) if chance.random() < 0.8 else text.splitlines(True)
    for _ in range(chance.randint(1, 3)):
        k = chance.randrange(len(parts) + 1)
        new = chance.choice([SPLINTERS, parts or SPLINTERS, [""]])
        parts[k : k + chance.choice([0, 1, 1, 1, 2, 9999])] = [chance.choice(new)]
    return "".join(parts)


def assert_sound(document):
    document.text.encode()
    for entity in document.entities:
        assert 0 <= entity.start <= entity.end <= len(document.text)
    for sentence in document.sentences or ():
        size, start = len(sentence.words), sentence.offsets[0] - document.start
        assert document.text[start : start + len(sentence.text)] == sentence.text
        if tree := sentence.tree:
            assert [tree.starts[leaf] for leaf in tree.leaves] == list(range(size))
            for node, parent in list(enumerate(tree.parents))[1:]:
                assert 0 <= parent < node
                assert tree.starts[parent] <= tree.starts[node] < tree.ends[node]
                assert tree.ends[node] <= tree.ends[parent]
        if sentence.dependencies:
            assert all(-1 <= head < size for head in sentence.dependencies.heads)
        for frame in sentence.frames or ():
            assert 0 <= frame.head < size
            assert all(0 <= x.start < x.end <= size for x in (frame, *frame.arguments))


@pytest.mark.parametrize("kind", SAMPLES)
def test_damage(tmp_path, kind):
    files = {tmp_path / name: text for name, text in SAMPLES[kind].items()}
    first, last = next(iter(files)), list(files)[-1]
    named = last if last.suffix == ".prop" else first
    readers = [
        lambda: read_documents([named], roles=True),
        lambda: read_leniently(named, None, "utf-8"),
    ]
    if kind in ("events", "a2"):
        readers.append(lambda: (item.document for item in standoff_events.read_corpus([named])))
    for path, text in files.items():
        path.write_text(text)
    assert all(next(reader()).text for reader in readers)
    for seed in range(TRIALS):
        text = damaged(files[last], random.Random(seed))
        last.write_bytes(text.encode(errors="surrogateescape"))
        for reader in readers:
            try:
                for item in reader():
                    if isinstance(item, Fault):
                        assert item.message.startswith(str(tmp_path))
                    else:
                        assert_sound(item)
            except RolelogicError as error:
                assert str(error).startswith(str(tmp_path))
            except Exception as error:
                error.add_note(f"seed {seed}: {text[:2000]!r}".replace("9" * 50, ""))
                raise


@pytest.mark.parametrize("kind", OTHERS)
def test_damage_to_other_files(tmp_path, kind):
    (whole, use), path = OTHERS[kind], tmp_path / "a"
    path.write_text(whole)
    use(path)
    for seed in range(TRIALS):
        text = damaged(whole, random.Random(seed))
        path.write_bytes(text.encode(errors="surrogateescape"))
        try:
            use(path)
        except RolelogicError as error:
            assert str(path) in str(error)
        except Exception as error:
            error.add_note(f"seed {seed}: {text[:2000]!r}".replace("9" * 50, ""))
            raise


def test_a_gzip_cut_anywhere_is_never_taken_for_whole(tmp_path):
    data = gzip.compress(SAMPLES["jsonl"]["a.jsonl"].encode())
    for size in range(2, len(data)):
        (tmp_path / "a.gz").write_bytes(data[:size])
        *_, last = read_leniently(tmp_path / "a.gz", None, "utf-8")
        assert last.kind == "file" and "cut off" in last.message
