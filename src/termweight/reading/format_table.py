"""The table of file formats. formats/__init__.py says what a reader provides."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple


class Format(NamedTuple):
    """A kind of file.

    Attributes:
        module: The name of its reader in formats/.
        called: What a message calls it. For one that is not read, also what to do.
        extensions: With spaces between them.
        rows: Whether a file gives rows, or else one document.
        divisible: Whether the reader has `spans(file, size)`, the parts that it can read alone.
        bulk: How many times its bytes count towards the limit on expansion, if they swell as
            they are parsed.
        effort: Roughly how many small text files take as long to read as one of these.
    """

    module: str
    called: str
    extensions: str
    rows: bool = False
    divisible: bool = False
    bulk: int = 1
    effort: int = 1

    @property
    def reader(self) -> ModuleType:
        return import_module(f"termweight.reading.formats.{self.module}")


FORMATS = [
    TEXT := Format("text", "text", "txt"),
    Format("markdown", "Markdown", "md markdown mdx rmd qmd", effort=5),
    Format("latex", "LaTeX", "tex ltx latex", bulk=10, effort=200),
    Format("restructured", "reStructuredText", "rst", effort=20),
    Format("html", "HTML", "html htm xhtml", effort=50),
    XML := Format("xml", "XML", "xml svg", effort=50),
    Format("pdf", "a PDF", "pdf", effort=1000),
    Format("word", "a Word file", "docx docm dotx dotm", effort=100),
    Format("slides", "a PowerPoint file", "pptx pptm ppsx ppsm potx", effort=200),
    Format("opendocument", "OpenDocument", "odt ott fodt odp otp fodp", effort=100),
    Format("older_office", "an RTF file", "rtf", bulk=10, effort=100),
    Format("older_office", "a Word 97 file", "doc", bulk=10, effort=100),
    Format("older_office", "a PowerPoint 97 file", "ppt pps", bulk=10, effort=100),
    Format("epub", "an EPUB book", "epub", effort=1000),
    Format("notebook", "a notebook", "ipynb", effort=20),
    Format("subtitles", "subtitles", "srt vtt ass ssa", effort=50),
    Format("mail", "e-mail", "eml mht mhtml", bulk=10, effort=30),
    Format("mailbox", "a mailbox", "mbox mbx", rows=True),
    Format("tagged", "a list of references", "ris nbib ciw enw", rows=True, bulk=10),
    Format("bibtex", "BibTeX", "bib bibtex", rows=True, bulk=10),
    PUBMED_XML := Format("pubmed_xml", "PubMed XML", "", rows=True),
    Format("delimited", "CSV", "csv tsv tab", rows=True),
    Format("json", "JSON", "json jsonl ndjson", rows=True, divisible=True),
    Format("workbook", "a workbook", "xlsx xlsm xls ods", rows=True),
    Format("parquet", "Parquet", "parquet pq", rows=True, divisible=True),
    # Whoever finds a zip walks it as a folder, so it has no reader.
    ZIP := Format("unread", "a zip", "zip"),
    Format("unread", "an Outlook file. Save its messages as .eml or .mbox", "msg pst ost olm"),
    Format("unread", "an archive that is not a zip. Unpack it", "tar tgz 7z rar zst lz4"),
    Format("unread", "an Apple iWork file. Export it as DOCX, XLSX or PDF", "pages numbers"),
    Format("unread", "a link to Google Drive. Download the file", "gdoc gsheet gslides"),
    Format("unread", "a Kindle book. Convert it to EPUB", "mobi azw azw3"),
    Format("unread", "a DjVu or XPS file. Print it to PDF", "djvu xps oxps"),
    Format("unread", "a PostScript file. Convert it to PDF", "ps eps"),
    Format("unread", "a OneNote or WordPerfect file. Export it as DOCX", "one wpd"),
    Format("unread", "a binary or flat workbook. Save it as XLSX", "xlsb fods"),
    Format("unread", "SPSS, Stata, SAS or R data. Export it as CSV", "sav dta sas7bdat rds rdata"),
    Format("unread", "a database. Export a table of it as CSV", "sqlite sqlite3 mdb accdb duckdb"),
    Format("unread", "an Arrow or pickle file. Save it as Parquet", "feather arrow pkl pickle"),
]
BY_EXTENSION = {extension: kind for kind in FORMATS for extension in kind.extensions.split()}

# By extension, the module of the standard library whose `open` unpacks it.
COMPRESSIONS = {"gz": "gzip", "bz2": "bz2", "xz": "lzma"}
