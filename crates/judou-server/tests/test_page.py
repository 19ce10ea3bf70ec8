"""The proofreading page, in Chromium."""

import json
import random

import pytest
from playwright.sync_api import expect

CLASSICAL = "學而不思則罔思而不學則殆"


def paste(page, text):
    # `fill` would type it, and Chromium lays out the box anew for each typed line.
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.press("#pasted", "ControlOrMeta+v")
    expect(page.locator("#pasted")).to_have_value(text)
    page.click("#begin")
    settle(page)


def open_file(page, name, data):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": data})


def settle(page):
    expect(page.locator("section").first).to_have_attribute("aria-busy", "false")


def shows(page, text):
    page.wait_for_function("text => book.textContent === text", arg=text)


def click_gap(page, place):
    cell = page.locator(f'[data-place="{place}"]')
    cell.click(position={"x": 16, "y": cell.bounding_box()["height"] / 2})


def exported(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.suggested_filename, download.value.path().read_bytes()


@pytest.mark.parametrize(
    ("text", "job", "result"),
    [
        ("南京市长江大桥", "segment", "南京市 长江 大桥"),
        ("아버지가방에 들어가 신다", "space", "아버지가 방에 들어가신다"),
        (CLASSICAL, "punctuate", "學而不思則罔，思而不學則殆。"),
    ],
)
def test_the_script_suggests_the_job(page, text, job, result):
    paste(page, text)
    expect(page.locator("#job")).to_have_value(job)
    shows(page, result)
    assert exported(page, "#export-text")[1].decode() == result
    for change in (".inserted", ".deleted"):
        expect(page.locator(change)).to_have_count(int(job == "space"))


def test_a_second_tab_takes_the_text_over_with_its_corrections(page):
    paste(page, "南京市长江大桥")
    click_gap(page, 5)
    expect(page.locator("#undo")).to_be_enabled()
    second = page.context.new_page()
    second.goto(page.url)
    shows(second, "南京市 长江大桥")
    expect(page.locator("#notice")).to_contain_text("another tab")
    expect(page.locator("#book")).to_be_hidden()


def test_a_correction_is_undone_redone_and_survives_a_reload(page):
    paste(page, "𠮷，南京市长江大桥")
    click_gap(page, 7)
    shows(page, "𠮷 ， 南京市 长江大桥")
    page.keyboard.press("Control+z")
    shows(page, "𠮷 ， 南京市 长江 大桥")
    page.click("#redo")
    shows(page, "𠮷 ， 南京市 长江大桥")
    page.reload()
    shows(page, "𠮷 ， 南京市 长江大桥")
    name, corpus = exported(page, "#export-corpus")
    assert name.endswith(".jsonl") and json.loads(corpus) == {
        "text": "𠮷，南京市长江大桥",
        "gaps": {"7": ""},
    }
    page.click("#home")
    page.click("#recent a")
    page.click("#undo")
    shows(page, "𠮷 ， 南京市 长江 大桥")


def test_the_keyboard_alone_sets_marks(page):
    paste(page, CLASSICAL)
    for key in [*["ArrowRight"] * 7, ";", "["]:
        page.keyboard.press(key)
    expect(page.locator("#book")).to_contain_text("罔；“思")
    expect(page.locator("#book")).to_contain_text("”")
    page.click("#vertical")
    expect(page.locator("#reader")).to_have_css("writing-mode", "vertical-rl")
    expect(page.locator("#book")).to_contain_text("罔；「思")
    page.keyboard.press("Delete")
    expect(page.locator("#book")).to_contain_text("罔思")


def test_a_key_goes_to_the_next_doubt(page):
    # No model is sure of nonsense.
    text = "".join(random.Random(0).choices(CLASSICAL, k=200))
    paste(page, "長江\n" * 1500 + text)
    page.select_option("#job", "punctuate")
    settle(page)
    page.keyboard.press("n")
    expect(page.locator(".cursor .doubtful")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator(".own")).to_have_count(1)


@pytest.mark.parametrize(
    ("name", "form", "encoding"),
    [
        (
            "a.xml",
            '<?xml version="1.0"?><TEI><text><body><p>學而不思<lb/>則罔{}思而不學則殆{}</p></body></text></TEI>',
            "utf-8",
        ),
        ("a.txt", "#+TITLE: 論語\r\n<pb:KR_1a>學而不思¶\r\n則罔{}思而不學則殆{}¶\r\n", "utf-16"),
    ],
)
def test_a_book_is_exported_in_its_own_format(page, name, form, encoding):
    open_file(page, name, form.format("", "").encode(encoding))
    settle(page)
    click_gap(page, 6)
    page.click('[data-mark="！"]')
    shows(page, "學而不思則罔！思而不學則殆。")
    assert exported(page, "#export-text") == (
        name.replace(".", ".judou."),
        form.format("！", "。").encode(encoding),
    )


def test_an_encoding_is_named_or_refused(page):
    open_file(page, "a.txt", "长江大桥".encode("gbk"))
    expect(page.locator("#notice")).to_contain_text("not valid UTF-8")
    page.select_option("#encoding", "gb18030")
    open_file(page, "a.txt", "长江大桥".encode("gbk"))
    shows(page, "长江 大桥")


def test_markup_stays_text(page):
    markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
    open_file(page, markup, f"长江{markup}".encode())
    settle(page)
    assert page.inner_text("#book").replace(" ", "").strip() == f"长江{markup}".replace(" ", "")
    page.click("#home")
    expect(page.locator("#recent a")).to_have_text(markup)
    assert page.title() == "judou" and page.locator("img, body script").count() == 0


def test_a_model_learns_from_the_corrections(page):
    places = ["北京", "上海", "武汉", "成都", "广州", "西安"]
    lines = [
        f"长江大桥{verb}{place}" for place in places for verb in ("不在", "通往", "靠近", "远离")
    ]
    paste(page, "\n".join([*lines, "长江大桥很长"]))
    click_gap(page, 2)
    page.click("#learn")
    expect(page.locator("#report")).to_contain_text("20 are needed")
    page.keyboard.press("Escape")
    for line in range(1, len(lines)):
        click_gap(page, 9 * line + 2)
    expect(page.locator("#book p").last).to_contain_text("长江 大桥")
    page.click("#learn")
    expect(page.locator("#report")).to_contain_text("0% right before and 100% after")
    assert b"model-labelled" in exported(page, "#download")[1]
    page.click("#use")
    expect(page.locator("#book p").last).to_contain_text("长江大桥")
    page.reload()
    expect(page.locator("#book p").last).to_contain_text("长江大桥 ")


def test_a_long_book_is_set_only_where_it_is_read(page):
    open_file(page, "book.txt", (CLASSICAL * 42_000).encode())
    settle(page)
    assert 0 < page.locator("[data-place]").count() < 20_000
    page.evaluate("reader.scrollTo(0, reader.scrollHeight)")
    expect(page.locator("section").last).to_contain_text("殆。")


def test_labels_follow_the_language_and_fit_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    paste(page, CLASSICAL)
    for language, undo in [("zh", "撤销"), ("ko", "실행 취소")]:
        page.select_option("#language", language)
        expect(page.locator("#undo")).to_have_text(undo)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#next")).to_be_in_viewport()
