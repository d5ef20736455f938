"""The text of a file that is one document: plain text, HTML, PDF or DOCX.

Paragraphs come out with a blank line between them.
"""

import io
import logging
import re
from itertools import accumulate

from termweight import limits
from termweight.reading import unpacking
from termweight.reading.decoding import whole_text
from termweight.reading.report import Report
from termweight.reading.sources import Source

_UNSEEN_TAGS = ["script", "style", "template", "noscript", "iframe", "noembed", "noframes", "rt"]
_BLOCK_TAGS = (
    "address,article,aside,blockquote,caption,center,dd,details,dialog,div,dl,dt,fieldset,"
    "figcaption,figure,footer,form,h1,h2,h3,h4,h5,h6,header,hr,legend,li,main,nav,ol,p,pre,"
    "section,summary,table,title,tr,ul"
)
_SPACED_TAGS = "br,button,img,input,label,option,td,text,textarea,th"
_CONTAINER_TAG = re.compile(r"<(/?)(?:div|[uod]l|blockquote|section|article|table|center)\b", re.I)
_PARAGRAPH_MARK = "\u2029"

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Word stores a text box twice, and keeps moved text at its old place as well.
_WORD_COPIES = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    f"{_WORD}moveFrom",
)


def extract_text(source: Source, encoding: str | None, report: Report) -> str:
    match source.format:
        case "pdf":
            return _pdf_text(source)
        case "docx":
            return _docx_text(source)
        case "html":
            return _html_text(source, whole_text(source, encoding, report, limits.DOCUMENT_BYTES))
    text = whole_text(source, encoding, report, limits.DOCUMENT_BYTES)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _html_text(source: Source, html: str) -> str:
    """As a browser sets it: `<b>T</b>ea` is one word, and two table cells are two."""
    from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

    # The parser looks through all the open elements at each new one.
    depths = accumulate(-1 if closes else 1 for closes in _CONTAINER_TAG.findall(html))
    if max(depths, default=0) > limits.HTML_DEPTH:
        raise source.error(
            f"its elements nest over {limits.HTML_DEPTH:,} deep, which is the limit. Close them."
        )
    page = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    page.strip_tags(_UNSEEN_TAGS)
    for tags, mark in ((_BLOCK_TAGS, _PARAGRAPH_MARK), (_SPACED_TAGS, " ")):
        for node in page.css(tags):
            node.insert_before(mark)
            node.insert_after(mark)
    paragraphs = (page.root.text() if page.root else "").split(_PARAGRAPH_MARK)
    return "\n\n".join(filter(None, (" ".join(text.split()) for text in paragraphs)))


def _pdf_text(source: Source) -> str:
    from pypdf import PdfReader

    # pypdf logs each flaw that it gets past, and with no handler they all reach the terminal.
    if not (logger := logging.getLogger("pypdf")).handlers:
        logger.addHandler(logging.NullHandler())
    file = io.BytesIO(unpacking.whole(source))
    try:
        text = "\n\n".join(page.extract_text() for page in PdfReader(file).pages)
    except Exception as error:  # A damaged file can raise nearly anything.
        problem = f"it cannot be read as a PDF ({error}). Save it again, with no password."
        raise source.error(problem) from None
    if not text.strip():
        raise source.error("this PDF has no text. If it is a scan, run it through OCR first.")
    return text


def _docx_text(source: Source) -> str:
    """Walks the XML, since the library's paragraphs leave out tables and tracked insertions."""
    from docx import Document

    file = unpacking.office_file(source)
    try:
        body = Document(file).element.body
    except Exception as error:  # A damaged file can raise nearly anything.
        problem = f"it cannot be read as a Word file ({error}). Save it again, with no password."
        raise source.error(problem) from None
    for copy in list(body.iter(*_WORD_COPIES, f"{_WORD}pPr")):
        copy.clear()
    nodes = body.iter(*(_WORD + tag for tag in ("t", *_WORD_MARKS)))
    parts = (_WORD_MARKS.get(node.tag.removeprefix(_WORD)) or node.text or "" for node in nodes)
    return "".join(parts).strip()
