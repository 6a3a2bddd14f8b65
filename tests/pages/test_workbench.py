from pathlib import Path

from playwright.sync_api import expect

PLACE = '3.0 sibling(p, i) ^ firstword(i, "at") => role(p, i, "<i>PLACE</i>")\n'
RUNAWAY = '2.0 sibling(p, i) ^ between(1, 900000000000, n) ^ n % 2 > 2 => role(p, i, "X")'
MARKUP = "<img src=x onerror=alert(1)> </textarea><script>alert(2)</script> binds it."
expect.set_options(timeout=30_000)


def test_from_an_edit_to_a_saved_rule(toy, serve, page):
    address = serve("a.mrg", "--model", "toy", "--rules", "my.mln", "--time-limit", "2")
    assert address.startswith("http://127.0.0.1:")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(address)
    expect(page.locator(".label")).to_have_count(4)

    page.fill("#rules", PLACE.replace("firstword", "frstword"))
    expect(page.locator("#coloured .error")).to_have_text("frstword")
    expect(page.locator("#diagnostics")).to_contain_text("did you mean firstword/2?")

    page.fill("#rules", PLACE)
    expect(page.locator("#coloured .string").first).to_have_text('"at"')
    expect(page.locator(".label.added small")).to_have_text("<i>PLACE</i>")
    expect(page.locator("#diff")).to_contain_text("by my.mln:1")
    page.click(".label.added")
    expect(page.locator("#explanation")).to_contain_text("score +3.00")
    page.fill("#rules", PLACE.replace("3.0", "4.0"))
    expect(page.locator("#explanation")).to_contain_text("score +4.00")

    page.fill("[name=role]", "ARG1")
    page.fill("[name=words]", "TNF")
    page.press("[name=words]", "Enter")
    expect(page.locator("#explanation")).to_contain_text("Lost by")
    page.fill("[name=conditions]", "verb(p)")
    page.click("text=Prove")
    expect(page.locator("#explanation")).to_contain_text('constituent_type(6, "VBZ")')

    page.fill("#rules", RUNAWAY)
    expect(page.locator("#problem")).to_contain_text("more than 2 s and were stopped")
    page.fill("#rules", PLACE)
    expect(page.locator("#problem")).to_be_hidden()

    page.press("#rules", "Control+s")
    expect(page.locator("#saved")).to_have_text("saved")
    assert Path("my.mln").read_text() == PLACE
    Path("my.mln").write_text("// from outside")
    expect(page.locator("#rules")).to_have_value("// from outside")
    page.fill("#rules", "// mine")
    Path("my.mln").write_text("// theirs")
    expect(page.locator("#saved")).to_contain_text("changed on disk")
    page.click("#save")
    expect(page.locator("#saved")).to_contain_text("was not saved")
    assert (Path("my.mln").read_text(), page.input_value("#rules")) == ("// theirs", "// mine")
    page.click("#reload")
    expect(page.locator("#rules")).to_have_value("// theirs")

    page.fill("#text", MARKUP)
    expect(page.locator("#sentences")).to_contain_text("<img src=x onerror=alert(1)>")
    assert page.locator("img, #sentences script").count() == 0
    assert all(url.startswith(address.partition("?")[0]) for url in requested)


def test_a_model_that_cannot_load_ends_the_command(toy):
    Path("bad.mln").write_text("3.0 frstword(i) => role(p, i, r)")
    status, _, err = toy("serve", "--rules", "bad.mln", "--rules", "my.mln", "--port", "0")
    assert status == 1
    assert "bad.mln:1:5: error: unknown predicate frstword" in err
