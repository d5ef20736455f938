"""PDF, through PDFium."""

import io
import re
from contextlib import closing

import pypdfium2

from termweight import limits
from termweight.parallel import fork_safe_lock
from termweight.reading.formats.pdf_streams import unpack_past, with_inert_object_streams
from termweight.reading.formats.typesetting import running_text
from termweight.reading.inputfile import InputFile

_ALEF_AND_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_pdfium_lock = fork_safe_lock()  # PDFium is not thread-safe, even across documents.


def read(file: InputFile) -> str:
    data = file.whole()
    # PDFium unpacks a page whole, and takes up to sixty times that room to lay it out.
    most = max(limits.PDF_FREE_BYTES, limits.PDF_EXPANSION_RATIO * len(data))

    def measure(packed: bytes) -> None:
        if unpack_past(packed, most):
            raise file.source.expands_too_far(limits.PDF_EXPANSION_RATIO)

    measure(data)
    if b"/Encrypt" in data and b"/ObjStm" in data:  # Opening the file would unpack those.
        with _pdfium_lock, closing(pypdfium2.PdfDocument(with_inert_object_streams(data))) as inert:
            measure(_decrypted(inert))
    with _pdfium_lock, closing(pypdfium2.PdfDocument(data)) as document:
        if pypdfium2.raw.FPDF_GetSecurityHandlerRevision(document) >= 0:
            measure(_decrypted(document))
        pages, size = [], 0
        for page in document:
            with closing(page):
                pages.append(_text(page.get_textpage()))
            file.source.check_size(size := size + len(pages[-1]), limits.DOCUMENT_BYTES)
    if not (text := running_text(pages)):
        raise file.source.error("this PDF has no text. If it is a scan, run it through OCR first.")
    return text


def _decrypted(document: pypdfium2.PdfDocument) -> bytes:
    """A copy with no encryption, in which the streams are still packed."""
    document.save(copy := io.BytesIO(), flags=pypdfium2.raw.FPDF_REMOVE_SECURITY)
    return copy.getvalue()


def _text(page: pypdfium2.PdfTextPage) -> str:
    """Arabic's lam and alef are drawn as one glyph, and PDFium gives those two backwards."""

    def in_order(pair: re.Match[str]) -> str:
        first = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(page, pair.start())
        is_one_glyph = page.get_charbox(first) == page.get_charbox(first + 1)
        return pair[0][::-1] if is_one_glyph else pair[0]

    return _ALEF_AND_LAM.sub(in_order, page.get_text_range())
