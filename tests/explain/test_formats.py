import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len
from selectolax.lexbor import LexborHTMLParser

from termweight import Corpus, TermweightError

MARKUP = "<script>alert(1)</script> a|b *c* _d_ `e` [f](g) ![h](i) &amp; ~~j~~ \\ $k$"
LAYOUT_TAGS = {"h1", "h2", "p", "table", "thead", "tbody", "tr", "th", "td"}


@pytest.fixture(scope="module")
def marked_up():
    corpus = Corpus([MARKUP, "second\n# line\x1b[2J"], ids=["<b>one</b>", "*two*|"])
    return corpus.explain(term="<i>script</i>")


def cells_and_tags(html):
    body = LexborHTMLParser(html).body
    return [cell.text() for cell in body.css("td, th")], {node.tag for node in body.css("body *")}


def test_text_stays_text_in_html(marked_up):
    cells, tags = cells_and_tags(marked_up.to_html())
    assert {MARKUP, "<b>one</b>"} <= set(cells)
    assert tags - {"body"} == LAYOUT_TAGS | {"div", "style"}


def test_text_stays_text_in_markdown(marked_up):
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    cells, tags = cells_and_tags(markdown.render(marked_up.to_markdown()))
    assert tags - {"body"} == LAYOUT_TAGS | {"pre", "code"}
    assert cells == cells_and_tags(marked_up.to_html())[0]


def test_text_cannot_steer_a_terminal(marked_up):
    assert "\x1b" not in str(marked_up)


def test_a_notebook_gets_a_fragment(marked_up):
    assert marked_up._repr_html_().startswith("<div")
    assert marked_up._repr_html_() in marked_up.to_html()


@pytest.mark.parametrize("width", [40, 80, 120])
def test_text_fits_the_width_and_loses_no_number(width):
    corpus = Corpus(["我喜欢喝绿茶" * 30, "green tea " * 9, "tea " + "x" * 200, "milk", "tea milk"])
    explanation = corpus.explain(scheme="bm25", compare="sklearn")
    text = explanation.to_text(width)
    assert max(map(cell_len, text.splitlines())) <= width
    assert all(f"{weight:.6f}" in text for weight in explanation.to_table()["weight"] if weight)


def test_the_extension_picks_the_format(marked_up, tmp_path):
    pages = {"txt": marked_up.to_text(), "md": marked_up.to_markdown(), "HTML": marked_up.to_html()}
    for extension, page in pages.items():
        marked_up.save(tmp_path / f"solution.{extension}")
        assert (tmp_path / f"solution.{extension}").read_text("utf-8") == page + "\n"
    with pytest.raises(TermweightError, match=r"\.md, \.html"):
        marked_up.save(tmp_path / "solution.pdf")
