"""Files whose names hide their format: what comes down a pipe, and exports saved as .txt."""

import re

from termweight.cells import folded
from termweight.parallel import in_groups
from termweight.reading.format_table import BY_EXTENSION, PUBMED_XML, TEXT, XML, Format
from termweight.reading.header import usual_names_in
from termweight.reading.inputfile import InputFile, with_plain_line_ends
from termweight.reading.options import ReadOptions
from termweight.reading.report import Report
from termweight.reading.sources import Source

_START_BYTES = 16 << 10
_HEADER_LINE = r"(?:[-\w]++:|[ \t]).*+\n"
# How each format begins, by its extension.
_SIGNATURES = {
    "pdf": r"%PDF-\d",
    "rtf": r"\{\\rtf",
    "html": r"(?:<\?xml[^>]*>\s*)?<(?i:!doctype html|html\b)",
    "xml": r"<\?xml\s",
    "vtt": r"WEBVTT|\d+\n\d\d:\d\d:\d\d,\d+ --> ",
    "mbox": r"From \S+ .*\d\d:\d\d.*\n[-\w]+: ",
    "eml": rf"(?={_HEADER_LINE})(?:{_HEADER_LINE})*?"
    r"(?i:message-id: <|mime-version: |received: (?:from|by) )",
    "ris": r"(?:(?:Provider:|Link to the Ovid|\d+\.\n)(?:.*+\n){0,6}?)?TY  - [A-Z]+ *\n\w\w  - ",
    "nbib": r"PMID- *\d+\n",
    "ciw": r"FN .*\nVR \d|PT [A-Z]\n[A-Z]{2} ",
    "bib": r"(?:Scopus\nEXPORT.*\s+)?@(?i:article|book|inproceedings|incollection|misc)\s*\{",
    "tex": r"(?:%.*+\n\s*+)*+\\documentclass\b",
    "tsv": r"PT\tAU\t",
}
_SIGNATURE = re.compile("|".join(f"(?P<{name}>{start})" for name, start in _SIGNATURES.items()))
# These are read as they are typed, which the user should know.
_MARKUP = {"adoc", "sgm", "sgml", "ics", "vcf", "wiki", "org"}
_JSON_START = re.compile(r'(\[\s*[\[{]?|\{)\s*"')
# A comma and then a space is how prose goes on.
_BETWEEN_CELLS = re.compile(r"[;\t|]|,(?! )")


def plain_text(file: InputFile) -> str | None:
    """The text of a small file in a folder, if it is nothing else. There may be a million."""
    source = file.source
    if source.format.module != "text" or not source.in_folder or source.extension in _MARKUP:
        return None
    text = file.small_text()
    return text if text and not _SIGNATURE.match(text.lstrip(), 0, _START_BYTES) else None


def true_format(source: Source, options: ReadOptions, report: Report) -> Format:
    """By its start, if its extension says only text or XML. Sites export pages as .doc too."""
    if source.format not in (TEXT, XML) and source.extension != "doc":
        return source.format
    with source.explaining():
        first_chunks = next(in_groups(InputFile(source, options).chunks(), _START_BYTES), [])
    data = b"".join(first_chunks)[:_START_BYTES]
    is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    start = data.decode("utf-16" if is_utf16 else "utf-8-sig", "replace")
    start = with_plain_line_ends(start).lstrip()
    if start.startswith("<") and "<PubmedArticleSet" in start:
        return PUBMED_XML
    if found := _SIGNATURE.match(start):
        kind = BY_EXTENSION[str(found.lastgroup)]
    elif source.format == TEXT and source.extension == "txt":
        kind = _table_format(source, start, is_utf16, options, report)
    else:
        kind = source.format
    if kind != source.format:
        report.note(f"recognised as {kind.called}")
    elif source.extension in _MARKUP:
        report.note(f".{source.extension} read as it is typed, with its markup")
        if not source.in_folder:
            problem = "its markup is counted as words. To avoid that, convert it to HTML or PDF."
            report.warn(f"{source.shown}: {problem}")
    return kind


def _table_format(
    source: Source, start: str, is_utf16: bool, options: ReadOptions, report: Report
) -> Format:
    """A named column makes it a table. A broken one stays a table, so that its fault is told."""
    lines = start.split("\n")
    is_json = _JSON_START.match(start)
    first = _BETWEEN_CELLS.split(lines[0].replace('"', ""))
    apparent = is_json or (len(first) > 1 and usual_names_in(first))
    # Excel's "Unicode Text" is UTF-16, and its "Text" is not. Only in quotes has a line no tab.
    has_tabs = '\t"' in start or all("\t" in line for line in lines[:-1] if line)
    is_sheet = len(lines) > 1 and "\t" in lines[0].strip() and has_tabs
    if is_sheet and options.split != "line" and (is_utf16 or (apparent and not source.in_folder)):
        return BY_EXTENSION["json" if is_json else "tsv"]
    if source.in_folder:
        return TEXT
    if options.columns:
        cells = re.split(f'[,;\t|"\n{re.escape(options.delimiter or ",")}]', start)
        names = set(map(folded, cells))
        if apparent or any(folded(name) in names or name.isdecimal() for name in options.columns):
            return BY_EXTENSION["json" if is_json else "csv"]
        report.note("plain text with no such column")
    elif apparent and not options.split and options.header is None:
        report.warn(
            f"{source.shown} looks like a table, but is read as plain text. "
            "To read its rows, name the column with --text (text= in Python)."
        )
    return TEXT
