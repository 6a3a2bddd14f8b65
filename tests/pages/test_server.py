import os
from pathlib import Path

import pytest

from rolelogic.formats import penn
from rolelogic.pages.rule_file import RuleFile
from rolelogic.pages.server import application
from rolelogic.pages.session import Session, Setup

PLACE = '3.0 sibling(p, i) ^ firstword(i, "at") => role(p, i, "PLACE")\n'


class InProcess:
    """A worker without the process."""

    def __init__(self, edited):
        self.session = Session(Setup("toy", edited=edited, cache=False))

    def ask(self, document, *request):
        self.session.read(document)
        return self.session.answer(*request)


@pytest.fixture
def open_client(toy):
    def opened(path):
        documents = list(penn.read(Path("a.mrg").read_text().splitlines(True), "a.mrg"))
        client = application(
            InProcess(path), path and RuleFile(path), documents, "t0k"
        ).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = "Bearer t0k"
        return client

    return opened


@pytest.fixture
def client(open_client):
    return open_client(Path("my.mln"))


def ask(client, action, rules="", **fields):
    return client.post(f"/{action}", json={"document": 0, "rules": rules, **fields}).json


def test_an_edit_relabels_without_touching_the_file(client):
    assert "PLACE" in ask(client, "labels", PLACE)["html"]
    assert "by my.mln:1" in ask(client, "diff", PLACE)["html"]
    assert "PLACE" not in ask(client, "labels")["html"]
    assert not Path("my.mln").exists()


def test_errors_and_warnings_have_their_places(client):
    (error,) = ask(client, "labels", "\n" + PLACE.replace("firstword", "frstword"))["diagnostics"]
    assert (error["line"], error["column"], error["advice"]) == (2, 21, "did you mean firstword/2?")
    slips = PLACE.replace('"at"', '"At"') + "word(i, +w) => role(p, i, +r)"
    found = ask(client, "warnings", slips)["diagnostics"]
    assert [(w["line"], w["severity"]) for w in found] == [(1, "warning"), (2, "warning")]
    assert "needs training" in found[1]["problem"]


def test_a_removed_label_is_explained_by_why_not(client):
    rules = 'firstword(i, "in") => !role(p, i, r).'
    assert "Forbidden" in ask(client, "explain", rules, key="1 role 6 7 ARGM-LOC")["html"]


def test_a_file_of_the_model_is_replaced_by_the_editors_text(open_client):
    Path("toy/expert.mln").write_text(PLACE)
    with Path("toy/model.mln").open("a") as model:
        model.write('#include "expert.mln"\n')
    client = open_client(Path("toy/expert.mln"))
    assert "PLACE" not in ask(client, "labels")["html"]
    assert "by toy/expert.mln:1" in ask(client, "diff", PLACE)["html"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "localhost.example.org:8642", "Origin": "http://localhost.example.org:8642"},
        {"Origin": "http://example.org"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(client, headers):
    body = {"rules": PLACE, "version": "", "document": 0}
    for method, path in [("GET", "/"), ("GET", "/rules"), ("PUT", "/rules"), ("POST", "/labels")]:
        assert client.open(path, method=method, json=body, headers=headers).status_code in (
            400,
            403,
        )
    assert not Path("my.mln").exists()


def test_nothing_is_answered_without_the_token(client):
    del client.environ_base["HTTP_AUTHORIZATION"]
    body = {"rules": PLACE, "version": "", "document": 0}
    wrong = [{}, {"query_string": "token="}, {"query_string": "token=t0é"}, {"auth": ("t0k", "")}]
    for given in [*wrong, {"headers": {"Authorization": "Bearer t0"}}]:
        for route in ["GET /", "GET /documents/0", "GET /rules", "PUT /rules", "POST /labels"]:
            method, path = route.split()
            assert client.open(path, method=method, json=body, **given).status_code == 403
    assert not Path("my.mln").exists()
    assert client.get("/?token=t0k").status_code == 200


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"data": {"rules": "", "text": ""}}, 415),
        ({"json": []}, 400),
        ({"json": {"text": "", "rules": 1}}, 400),
        ({"json": {"document": 7, "rules": ""}}, 404),
        ({"json": {"text": "a" * 100_001, "rules": ""}}, 413),
    ],
)
def test_a_bad_request_gets_a_message(client, body, status):
    reply = client.post("/labels", **body)
    assert (reply.status_code, list(reply.json)) == (status, ["error"])


def test_saving_writes_only_the_named_file(client):
    before = set(os.listdir())
    reply = client.put("/rules", json={"rules": PLACE, "version": "", "path": "other.mln"})
    assert set(os.listdir()) - before == {"my.mln"}
    assert client.get("/rules").json == {"text": PLACE, "version": reply.json["version"]}


def test_without_a_file_nothing_is_saved(open_client):
    assert open_client(None).put("/rules", json={"rules": "", "version": ""}).status_code == 403


@pytest.mark.parametrize("existed", [False, True])
def test_a_change_on_disk_is_never_overwritten(client, existed):
    if existed:
        Path("my.mln").write_text("// first")
    version = client.get("/rules").json["version"]
    Path("my.mln").write_text("// other")
    before = set(os.listdir())
    assert client.put("/rules", json={"rules": PLACE, "version": version}).status_code == 409
    assert (Path("my.mln").read_text(), set(os.listdir())) == ("// other", before)


def test_saving_keeps_the_line_ends_and_the_byte_order_mark(client):
    Path("my.mln").write_bytes(b"\xef\xbb\xbf// a\r\n")
    known = client.get("/rules").json
    saved = client.put("/rules", json={**known, "rules": known["text"] + "// b\n"}).json
    assert Path("my.mln").read_bytes() == b"\xef\xbb\xbf// a\r\n// b\r\n"
    assert saved["version"] == client.get("/rules").json["version"]
