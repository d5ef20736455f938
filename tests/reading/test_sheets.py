"""Sheets as people lay them out: with totals, notes, merged cells and other sheets."""

import csv
import pickle
import warnings
from dataclasses import replace

import openpyxl
import pytest

from termweight import TermweightError
from termweight.reading import Stream, read
from termweight.reading.report import Report

TEXTS = ["The tea was hot today", "We waited an hour for soup", "Cold milk and no cups"]
HEADER = ["Number", "Region", "Comment", "Hours"]
ROWS = [[1, "North", TEXTS[0], 1.5], [2, "North", TEXTS[1], 2], [3, "South", TEXTS[2], 4]]
TOTAL = ["Total", None, None, 7.5]
LAYOUTS = {
    "total": [HEADER, *ROWS, TOTAL],
    "total with no label": [HEADER, *ROWS, [None, None, None, 7.5]],
    "count and mean": [HEADER, *ROWS, ["Summe:", None, 3, "7,5"], ["Average", None, None, 2.5]],
    "total as the text": [HEADER, *ROWS, [None, None, "合計", 7.5]],
    "notes": [HEADER, *ROWS, [], TOTAL, [], ["Source: the shop"], [None, None, "By Ann"]],
    "footer": [HEADER, *ROWS, [], ["Spring cases"], ["Confidential, do not send on"], ["Acme"]],
    "subtotals": [HEADER, *ROWS[:2], [None, "North Total", None, 3.5], ROWS[2], TOTAL],
    "joined files": [HEADER, ROWS[0], HEADER, *ROWS[1:]],
    "merged across": [["About", None, "They said", "Effort"], HEADER, *ROWS],
    "merged down": [["Number", "Visit", None, "Hours"], [None, "Region", "Comment", None], *ROWS],
    "merged at the end": [["Number", "Region", "Visit"], [None, None, "Comment", "Hours"], *ROWS],
}


def saved(path, rows, merged=()):
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return path
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for cells in merged:
        workbook.active.merge_cells(cells)
    workbook.save(path)
    return path


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_reads_as_the_plain_table(layout, tmp_path, block_size):
    for name, numbers in ("a.csv", ["1", "2", "3"]), ("a.xlsx", [1, 2, 3]):
        documents = read(saved(tmp_path / name, LAYOUTS[layout]))
        assert (documents.texts.to_pylist(), list(documents.columns)) == (TEXTS, HEADER)
        assert documents.columns["Number"].to_pylist() == numbers
        assert "merged" in layout or "without the row" in documents.summary


@pytest.mark.parametrize("count", [3, 300])
def test_a_total_that_adds_up_needs_no_blank_cell(count, write, block_size):
    rows = "".join(f'Tea {n};"1.200,50"\n' for n in range(count))
    total = f"{1200.5 * count:.2f}".replace(".", ",")
    assert len(read(write("a.csv", f"product;price\n{rows}Total;{total}\n"))) == count


@pytest.mark.parametrize(
    "content",
    [
        "company,sales\nShell,300\nBP,200\nTotal,180\n",
        "id,name\n1,Shell\n2,BP\n3,Total\n",
        "text,stars\nVery good,5\nTotal rubbish,\n",
        "text,stars\nVery good,5\nAverage,\n",
        "text,label\nred tea,drink\nNote: it is hot,\nI would like some more of the soup,\n",
        "name,text\nAnn Lee,red tea\nMary Jo Ray,\n",
        "id,text\n1,red tea\n2,\n",
        "name,stars,text\nAcme,1,\nTotal Fitness,4,\nBeta,2,red tea\n",
        "text\nred tea\nTotal\n",
        "person,rating,comment\n1,Good,It came far too late\n2,Average,\n3,Poor,It never came\n",
        "person,rating,comment\n1,Good,It came far too late\n2,Average,\n",
        "rating,age,comment\nGood,30,It came far too late\nPoor,20,It never came\nAverage,41,\n",
        "firm,spend,comment\nBP,9,It came far too late\nTotal Energies,200,\nEni,4,It never came\n",
        "text,city\nShell UK,London\nBP Oil,London\nTotal,\nEsso,\nEni,\n",
        "text,state\nIt came late,\nIt never came,done\n* more parking,\n***** best in town,\n",
        "text,stars\nIt came late,2\nNote: the box was wet,\n",
        "text,more\nIt came late,no\n,I would like you to open on Sundays\n",
        "id,,text\n1,n/a,Great\n2,5,The tea was hot.\n3,6,The soup was cold.\n",
    ],
)
def test_a_record_is_not_taken_for_a_total_or_a_note(content, write, block_size):
    assert len(read(write("a.csv", content))) == content.count("\n") - 1


@pytest.mark.parametrize(
    ("name", "answer"), [("Comments", "fine"), ("Why?", "It came far too late")]
)
def test_a_long_answer_that_was_ticked_is_not_the_text(name, answer, write):
    rows = "".join(f"Neither agree nor disagree,{answer} {n}\n" for n in range(12))
    assert read(write("a.csv", f"Service,{name}\n{rows}")).text_columns == [name]


@pytest.mark.parametrize("last", ["Grand Total,15,13\n", "Total,15,26\nAverage,7.5,13\n"])
def test_one_sum_shows_a_total(last, write):
    rows = "Product,Units,Price\nRed wool scarf,10,10\nBlue cotton shirt,5,16\n"
    assert len(read(write("a.csv", rows + last))) == 2


@pytest.mark.parametrize("name", ["Review", "Any comments?"])
@pytest.mark.parametrize("other", ["Wireless Noise Cancelling Headphones", "High Street, Old Town"])
def test_long_names_are_not_taken_over_short_comments(name, other, write):
    rows = f'"1 {other}",Great sound\n"2 {other}",Broke quickly\n'
    assert read(write("a.csv", f"What,{name}\n{rows}")).text_columns == [name]


def test_short_comments_beside_other_prose_leave_the_choice_open(write):
    rows = "the pump has lost its seal,fixed today\nthe door will not close,part ordered\n"
    with pytest.raises(TermweightError, match="which column"):
        read(write("a.csv", f"Fault,Comment\n{rows}"))


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("count", [1, 40])
@pytest.mark.parametrize(
    "header",
    ["Customer Name,Contact Method,Issue Type,Customer Comments", "Kuka,Miten,Aihe,Palaute"],
)
def test_usual_names_among_the_data_make_no_header(header, count, gap, write):
    rows = ["Ann,Phone,Billing", "Bob,Email,Account", "Cy,Email,Billing", "Di,Chat,Account"] * count
    lines = [f"{row},I was charged {n} times today\n" for n, row in enumerate(rows)]
    documents = read(write("a.csv", gap.join([f"{header}\n", *lines])))
    assert (list(documents.columns), len(documents)) == (header.split(","), len(rows))


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize("first", ["call back", ""])
def test_a_last_column_of_remarks_needs_no_name(first, header, write):
    rows = f"Ann,{TEXTS[0]},{first}\nBob,{TEXTS[1]},done\nCy,{TEXTS[2]},ask\nDi,{TEXTS[0]},sent\n"
    documents = read(write("a.csv", f"Name,Comment,\n{rows}"), header=header)
    assert (list(documents.columns), len(documents)) == (["Name", "Comment", "3"], 4)


def test_rows_that_were_saved_as_one_cell_each(write):
    with pytest.warns(UserWarning, match="each row is one cell"):
        read(write("a.csv", '"Number,Comment"\n"1,The tea was hot today"\n'))


def test_a_merged_label_belongs_to_each_of_its_rows(tmp_path):
    rows = [[None, *row] for row in [[], HEADER, *ROWS]]
    rows[2][2] = north = "North of the old wall"
    documents = read(saved(tmp_path / "a.xlsx", rows, ["C3:C4", "D4:D5"]))
    assert documents.columns["Region"].to_pylist() == [north, north, "South"]
    assert documents.texts.to_pylist() == [*TEXTS[:2], ""]


def test_the_wordiest_sheet_is_read_and_its_like_are_named(tmp_path):
    workbook = openpyxl.Workbook()
    sheets = {"Codes": [["Town", "Code"], *[["York", 1]] * 9], "May": [HEADER, *ROWS]}
    for name, rows in (sheets | {"June": [HEADER, ROWS[0]]}).items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path := tmp_path / "a.xlsx")
    with pytest.warns(UserWarning, match="only the sheet 'May' is read, and not 'June'"):
        assert read(path).texts.to_pylist() == TEXTS


def test_a_page_under_the_name_of_a_workbook(write):
    with pytest.raises(TermweightError, match=r"web page.*save it as XLSX"):
        read(write("a.xls", "<table><tr><td>tea</td></tr></table>"))


def test_the_warnings_of_another_process_are_given_again(write):
    (piece,) = Stream(write("a.csv", "pear\nplum\n")).pieces()
    with warnings.catch_warnings(action="ignore"):
        list(piece.batches(report := Report()))
    with pytest.warns(UserWarning, match="--header"):
        Report().add(pickle.loads(pickle.dumps(replace(report, process=0))))
