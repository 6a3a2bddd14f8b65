import gzip
import io
import lzma
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rolelogic.errors import RolelogicError
from rolelogic.formats import textfile
from rolelogic.formats.inputs import FORMATS, read_documents
from rolelogic.formats.recognition import recognise

TITLE, ABSTRACT = "TNF and β cells.", "TNF activates the kinase."
TREE = "(TOP (S (NP (NN TNF)) (VP (VBZ binds)) (. .)))\n"
# For each format: what comes before the records, a record, and what comes after them.
LAYOUTS = {
    "pubmed-xml": (
        '<?xml version="1.0"?>\n<PubmedArticleSet>',
        f"<PubmedArticle><MedlineCitation><PMID>7</PMID><Article><ArticleTitle>{TITLE}"
        f"</ArticleTitle><Abstract><AbstractText>{ABSTRACT}</AbstractText></Abstract></Article>"
        "</MedlineCitation></PubmedArticle>",
        "</PubmedArticleSet>\n",
    ),
    "jats": (
        "<pmc-articleset>",
        '<article><front><article-meta><article-id pub-id-type="pmid">7</article-id><title-group>'
        f"<article-title>{TITLE}</article-title></title-group></article-meta></front>"
        f"<body><p>{ABSTRACT}</p></body></article>\n",
        "</pmc-articleset>",
    ),
    "bioc-xml": (
        "<collection>",
        f"<document><id>7</id><passage><offset>0</offset><text>{TITLE}</text></passage>"
        f"<passage><offset>17</offset><text>{ABSTRACT}</text></passage></document>\n",
        "</collection>",
    ),
    "bioc-json": (
        '{"source": "x", "documents": [',
        f'{{"id": "7", "passages": [{{"offset": 0, "text": "{TITLE}"}}, '
        f'{{"offset": 17, "text": "{ABSTRACT}"}}]}},',
        '{"passages": []}]}',
    ),
    "medline": ("", f"PMID- 7\nTI  - {TITLE}\nAB  - TNF activates\n      the kinase.\n\n", ""),
    "pubmed-text": (
        "",
        f"1. Cell. 2020 Apr;1(2):3-4.\n\n{TITLE}\n\nLee A.\n\n{ABSTRACT}\n\nPMID: 7\n\n",
        "",
    ),
    "pubtator": ("", f"7|t|{TITLE}\n7|a|{ABSTRACT}\n7\t0\t3\tTNF\tGene\t7124\n\n", ""),
    "jsonl": ("", f'{{"pmid": 7, "title": "{TITLE}", "abstract": "{ABSTRACT}"}}\n', ""),
    "csv": ("PMID,Title,Abstract\n", f"7,{TITLE},{ABSTRACT}\n", ""),
    "tsv": ("PMID\tTitle\tAbstract\n", f"7\t{TITLE}\t{ABSTRACT}\n", ""),
}
# From the SOURCE.md of the samples: documents, those with an abstract, and a phrase.
SAMPLES = {
    "pubmed-xml/pubmed6.xml": (1, 1, "one of the best single MLSS predictors"),
    "pubmed-xml/pubmed1.xml": (2, 1, "diheme flavin-free subunit"),
    "pubmed-xml/bookdocument.xml": (1, 1, "viral diseases continue to emerge"),
    # SOURCE.md counts 24, but the abstract of 30688251 is an empty element.
    "pubmed-xml/pubmed20n1016.xml.gz": (26, 23, "protein samples were prepared from culture media"),
    "medline/pubmed_result2.txt": (4, 4, "Benchmarking algorithms in structural bioinformatics"),
    "medline/pubmed-balloongui-set.nbib": (20, 18, "impact of balloon guide catheter (BGC) use"),
    "pubmed-abstract-text/nlp_lund-first12.txt": (
        12,
        11,
        "alter the character, behavior, and fate",
    ),
    "pubmed-abstract-text/aplicativo-first8.txt": (
        8,
        8,
        "lymphocyte subsets of cerebrospinal fluid",
    ),
    "jats/pone.0046493.nxml": (1, 1, "tuberculosis remains one of the most threatening"),
    "jats/PMC362866.nxml": (1, 1, "the first to be programmed or specified during embryogenesis"),
    "jats/efetch_pmc.xml": (1, None, "originally published with an error in table 2"),
    "pubtator/ex1": (4, None, "in utero onset of the rhythm disturbances"),
    "pubtator/CDR-first10.PubTator": (10, None, "hypertensive rats the decrease in blood pressure"),
    "pubtator/sample_pubator_overlapping.txt": (1, None, "rare and aggressive subtype of DLBCL"),
    "bioc-xml/ex2": (1, None, "Berberine exhibits polytrophic medicinal roles"),
    "bioc-xml/everything.xml": (2, None, "测试Non-ASCII"),
    "bioc-xml/collection.xml": (10, 9, "commonly used intervention to improve upper limb function"),
    "bioc-json/everything.json": (2, None, "测试Non-ASCII"),
    "bioc-json/elliptic-coordination.json": (1, None, "Since the discovery of BRCA1 and BRCA2"),
    "brat/PMID-18286479.txt": (1, None, "The adaptor protein Grb10"),
    "brat/example1.txt": (1, None, "no PPI relation between protein 1 and protein 2"),
    "brat/000-introduction.txt": (1, None, "Citibank was involved in moving"),
    "penn/113CWL018.mrg": (1, None, "Kids today face overwhelming pressures"),
    "penn/15018652.tree": (1, None, "is not required for germ cell specification"),
    "conll-2012/pmed.0010029.gold_conll": (1, None, "may generate many more cases"),
    "propbank/pmed.0010029.prop": (1, None, "may generate many more cases"),
    "propbank/110CYL067.prop": (1, None, "Your contribution to Goodwill will mean more"),
    "conllu/en_pud-excerpt.conllu": (10, None, "She has also been charged with"),
    "conllu/15018652.conllu": (1, None, "is not required for germ cell specification"),
}


def read(path, content, **options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_documents([path], **options))


@pytest.mark.parametrize("sample", SAMPLES)
def test_sample(shared, sample, caplog):
    count, abstracts, phrase = SAMPLES[sample]
    documents = list(read_documents([shared / "formats" / sample]))
    assert len(documents) == count
    assert any(phrase in " ".join(document.text.split()) for document in documents)
    assert abstracts in (None, sum("\n" in document.text for document in documents))
    assert not caplog.records


@pytest.mark.parametrize(
    ("sample", "count"),
    [
        ("pubtator/CDR-first10.PubTator", 142),
        ("pubtator/sample_pubator_overlapping.txt", 82),
        ("bioc-json/elliptic-coordination.json", 9),
        ("bioc-xml/everything.xml", 5),
    ],
)
def test_sample_entities(shared, sample, count):
    assert sum(len(d.entities) for d in read_documents([shared / "formats" / sample])) == count


def test_sample_without_trees(shared):
    (document,) = read_documents([shared / "formats/conll-2012/TC-A.key"])
    assert [len(sentence.words) for sentence in document.sentences] == [9, 11]
    assert document.text.startswith("a1 a2 junk b1")


def test_sample_with_nothing_to_label(shared):
    with pytest.raises(RolelogicError, match="nothing to label"):
        list(read_documents([shared / "formats/bioc-json/abbr.json"]))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: f"\n\n{text}\n\n".encode(),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["clean", "windows", "cr", "padded", "gzip"],
)
def test_every_format_gives_the_same_document(tmp_path, layout, save):
    content = save("".join(LAYOUTS[layout]))
    document = read(tmp_path / "a.txt", content)[0]
    assert (document.id, document.breaks) == ("7", [17])
    assert (document.text[:16], document.text[17:]) == (TITLE, ABSTRACT)
    assert layout in FORMATS
    assert read(tmp_path / "a.txt", content, input_format=layout)[0] == document


@pytest.mark.parametrize("layout", LAYOUTS)
def test_records_stream(tmp_path, layout):
    before, record, after = LAYOUTS[layout]
    path = tmp_path / "a"
    path.write_text(before + record.replace("kinase", "k" * 30_000) * 150 + after, "utf-8")
    next(read_documents([path], input_format=layout))  # so that imports are not measured
    tracemalloc.start()
    count = sum(1 for document in read_documents([path]) if document.text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 150
    assert peak < path.stat().st_size * 0.6


@settings(
    derandomize=True,
    max_examples=400,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from(sorted(LAYOUTS)), st.data())
def test_damage_gives_documents_or_a_message(tmp_path, layout, data):
    text = "".join(LAYOUTS[layout])
    at = data.draw(st.integers(0, len(text)))
    insert = data.draw(st.text('<>/&;"{}[]:,|\t\r\n -09é', max_size=3))
    try:
        documents = read(
            tmp_path / "a", text[:at] + insert + text[at + data.draw(st.integers(0, 9)) :]
        )
    except RolelogicError as error:
        assert str(error).startswith(str(tmp_path / "a"))
        return
    for document in documents:
        assert all(0 < offset < len(document.text) for offset in document.breaks)
        assert all(0 <= e.start < e.end <= len(document.text) for e in document.entities)


@pytest.mark.parametrize(
    "text",
    [
        "(A) Cells were lysed (B) and stained.",
        "(A) (B) Cells were lysed.",
        "[Hypothyroidism: a case study].",
        "[3H]thymidine uptake rose.",
        "<5% of cells died.",
        "<i>E. coli</i> grows.",
        "{alpha}-Actinin binds actin.",
        "Abstract\nTNF binds.",
        "We screened each\ntitle, abstract, and full text of the papers.",
        "1. Introduction\n\nTNF binds.\n\nIt acts.\n\nPMID: 7\n",
        "# Results\nTNF binds.",
    ],
)
def test_prose_is_prose(text):
    assert recognise(text, "a.txt") == "text"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TREE + TREE[:-3], "a.txt:2: .*bracket"),
        ("1\tTNF\t_\t_\tNN\t_\t0\troot\t_\t_\n2\tbinds\t_\n", "a.txt:2: .*10 columns"),
        (TREE[1:], "a.txt:1: "),
        ("<html><p>TNF binds.</p></html>", "<html> is not PubMed XML"),
        ("<PubmedArticleSet>\n<PubmedArticle>", "a.txt:2: .*XML is broken or cut off"),
        ('{"text": "TNF binds."}\n{"text": "TNF', "a.txt:2: .*JSON is broken"),
        ('{"body": "TNF binds."}', "no title, abstract or text"),
        ("T1\tProtein 0 3\tTNF\n", "standoff"),
        ("TY  - JOUR\nTI  - TNF\n", "RIS"),
        (b"%PDF-1.7\n", "PDF"),
        (b"PK\x03\x04", "Word, Excel"),
        (b"\x7fELF\0\0", "binary"),
        (lzma.compress(b"TNF binds."), "an archive.*unpack it"),
        ("TNF binds.".encode("utf-16"), "--encoding utf-16"),
        ("TNF binds.\n5 µM".encode("cp1252"), "a.txt:2: .*not UTF-8.*--encoding"),
        (gzip.compress(b"TNF binds. " * 99, mtime=0)[:-9], "gzip file is cut off"),
        (" \n", "nothing to label"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(RolelogicError, match=message):
        read(tmp_path / "a.txt", content)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1253"])
def test_encoding(tmp_path, encoding):
    content = "".join(LAYOUTS["pubmed-xml"]).encode(encoding)
    assert read(tmp_path / "a", content, encoding=encoding)[0].text.startswith(TITLE)


@pytest.mark.parametrize("option", ["encoding", "input_format"])
def test_unknown_option_value(tmp_path, option):
    with pytest.raises(RolelogicError, match=r"unknown .*'klingon'"):
        read(tmp_path / "a", ABSTRACT, **{option: "klingon"})


def test_record_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(textfile, "LONGEST_RECORD", 1000)
    for content in ("a" * 2000, "a\n" * 2000):
        with pytest.raises(RolelogicError, match="over 1,000 characters"):
            read(tmp_path / "a", content)


def test_standard_input(monkeypatch):
    data = gzip.compress("".join(LAYOUTS["medline"]).encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert [(d.id, d.origin) for d in read_documents(["-"])] == [("7", "stdin:1")]


def test_folder(tmp_path, caplog):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/up").symlink_to(tmp_path)
    for name in (
        "b.txt",
        "sub/c.txt",
        "a.txt",
        ".hidden",
        "README.md",
        "LICENSE",
        "annotation.conf",
    ):
        (tmp_path / name).write_text(ABSTRACT)
    (tmp_path / "a.a1").write_text("T1\tProtein 0 3\tTNF\n")
    (tmp_path / "a.a2").write_text("never opened")
    (tmp_path / "empty.txt").touch()
    assert [d.id for d in read_documents([tmp_path])] == ["a", "b", "empty", "c"]
    assert "empty.txt: warning: there is nothing to label" in caplog.text
    assert [len(d.entities) for d in read_documents(sorted(tmp_path.glob("a.*")))] == [1]


def test_a_missing_file_is_reported_before_any_work(tmp_path):
    (tmp_path / "a").write_text(ABSTRACT)
    with pytest.raises(RolelogicError, match="no such file"):
        next(read_documents([tmp_path / "a", tmp_path / "b"]))


@pytest.mark.parametrize("roles", [False, True])
def test_roles_are_read_only_on_request(tmp_path, roles):
    (tmp_path / "a.mrg").write_text(TREE)
    (tmp_path / "a.prop").write_text("a.mrg 0 1 gold bind bind.01 ----- 0:1-ARG1 1:0-rel\n")
    (document,) = read_documents([tmp_path], roles=roles)
    assert bool(document.sentences[0].frames[0].arguments) == roles


@pytest.mark.parametrize("roles", [False, True])
def test_brat_roles_over_trees(tmp_path, roles):
    (tmp_path / "a.mrg").write_text(TREE)
    (tmp_path / "a.txt").write_text("TNF binds.")
    (tmp_path / "a.ann").write_text(
        "T1\tPredicate 4 9\tbinds\nT2\tArgument 0 3\tTNF\nE1\tPredicate:T1 ARG1:T2\n"
    )
    (document,) = read_documents([tmp_path], roles=roles)
    (sentence,) = document.sentences
    assert sentence.tree
    assert [a.role for f in sentence.frames or () for a in f.arguments] == ["ARG1"] * roles
    (tmp_path / "a.mrg").unlink()
    assert next(read_documents([tmp_path])).entities == []


def test_a_treebank_needs_no_heavy_library(tmp_path):
    (tmp_path / "a").write_text(TREE)
    script = (
        "import sys; from rolelogic.formats.inputs import read_documents as read;"
        "list(read(sys.argv[1:])); print({'lxml', 'numpy', 'pandas'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, tmp_path / "a"]).strip() == b"set()"
    )
