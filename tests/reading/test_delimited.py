import csv
import gzip
import io
import random

import pytest

from termweight import TermweightError
from termweight.reading import read

IDS = ["007", "b2", "NA"]
TEXTS = ['Crème brûlée, and a "fine" café too', "Two lines\nof text; both count here", ""]
ROWS = [["id", "text", "year"], *([i, t, "2024"] for i, t in zip(IDS, TEXTS, strict=True))]


def as_csv(rows=ROWS, **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return file.getvalue()


SAVED = {
    "clean": as_csv(),
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "bars": as_csv(delimiter="|"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "byte-order mark": "\ufeff" + as_csv(quoting=csv.QUOTE_ALL),
    "windows": as_csv(lineterminator="\r\n"),
    "old mac": as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line end": as_csv().rstrip(),
    "utf-16": as_csv(delimiter="\t").encode("utf-16"),
    "excel's hint": "sep=;\n" + as_csv(delimiter=";"),
    "title": "Reviews, spring\n\n" + as_csv(),
    "details": as_csv([["Exported", "today", ""], ["By", "the shop", ""], *ROWS]),
    "empty rows": as_csv([ROWS[0], [], ROWS[1], ["", " ", ""], ["  "], *ROWS[2:], ["", "", ""]]),
    "names in another case": as_csv([[" ID", "Text ", "Year"], *ROWS[1:]]),
    "spaces after commas": as_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "empty last column": as_csv([[*row, ""] for row in ROWS]),
    "last cell left out": as_csv([*ROWS[:2], ROWS[2][:2], ROWS[3]]),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_reads_the_same(way, write, block_size):
    documents = read(write("a.csv", SAVED[way]))
    assert (documents.ids.to_pylist(), documents.texts.to_pylist()) == (IDS, TEXTS)
    assert documents.columns["year"][0].as_py() == "2024"


def test_gzip_of_several_members(write):
    data = as_csv().encode()
    path = write("a.CSV.GZ", gzip.compress(data[:30]) + gzip.compress(data[30:]))
    assert read(path).texts.to_pylist() == TEXTS


@pytest.mark.parametrize("seed", range(25))
def test_random_cells_read_back(seed, write, block_size):
    rng = random.Random(seed)
    pieces = ["tea", "é", "茶", '"', '""', ",", ";", "\t", "\n", "\r\n", "\r", " ", "\\", "\0"]
    texts = ["x" + "".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(30)]
    rows = [["id", "text"], *enumerate(texts)]
    data = as_csv(rows, delimiter=rng.choice(",;\t"), lineterminator="\r\n")
    assert read(write("a.csv", data), encoding="utf-8").texts.to_pylist() == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,text\n1,a\n2,"open\n3,c\n', "line 3: a quote opens"),
        ('id,text\n1,"open\n2,"b"\n3,c\n', "line 2: a quote opens"),
        ('id,text\r1,"a\rb"\r\r2,"open', "line 5: a quote opens"),
        ('"id,text\n1,a\n', "line 1: a quote opens"),
        ('id,text\n1,"a\nb"\n2,tea, hot\n', "line 4: this row has 3 cells where the table has 2"),
        ("label,body\nx,a, b\ny,c, d, e\nz,f, g\n", "line 2: this row has 3 cells"),
        ("id,text\n1,cut\nhere\n", "line 3: this row ends before its text"),
        ('id,text\n1,"a\nb"\n\n2,c\n1 ,d\n', r"line 6: the id '1' is repeated from .*line 2"),
        ("", "empty"),
        ("id,text\n", "empty"),
        ("```csv\nbody\ntea\n```\n", "code fence"),
    ],
)
def test_errors_name_the_line(content, message, write, block_size):
    with pytest.raises(TermweightError, match=f"a.csv.*{message}"):
        read(write("a.csv", content), text="body" if "label" in content else None)


def test_stray_quotes_swallow_nothing(write, block_size):
    tabs = 'id\ttext\n1\t"Good\n2\ta 5" nail\n3\tsaid so"\n'
    assert read(write("a.tsv", tabs)).texts.to_pylist() == ['"Good', 'a 5" nail', 'said so"']
    commas = 'id,text\n1,a 5" nail\n2,"Good" he said\n3,"x, y"\n'
    assert read(write("a.csv", commas)).texts.to_pylist() == ['a 5" nail', "Good he said", "x, y"]


PROSE = ["The tea was hot, and good.", "We waited an hour for soup.", "Cold milk, no cups, sadly."]


@pytest.mark.parametrize(
    "rows",
    [
        [["review"], *([text] for text in PROSE)],
        [["Spring report"], [], ["review"], *([text] for text in PROSE)],
        [["# Exported: today"], ["label", "review"], *(["x", text] for text in PROSE)],
        [["Shop report"], ["key", "review"], *enumerate(PROSE)],
        [["Who", "", "What", ""], ["a", "b", "c", "review"], *([1, 2, 3, text] for text in PROSE)],
        [["", "review", "kind"], *([n, text, "text"] for n, text in enumerate(PROSE))],
        [["Age", "Please tell us about your visit"], *([30, text] for text in PROSE)],
        [[text] for text in PROSE],
        [[label, text] for label, text in zip(["ham", "spam", "ham"], PROSE, strict=True)],
        [[n + 1, text] for n, text in enumerate(PROSE)],
    ],
)
@pytest.mark.parametrize("delimiter", ",\t")
def test_header_and_prose_are_found_without_known_names(rows, delimiter, write):
    assert read(write("a.csv", as_csv(rows, delimiter=delimiter))).texts.to_pylist() == PROSE


@pytest.mark.parametrize("header", ["text\n", "review\n", ""])
def test_one_column_needs_no_quotes(header, write):
    assert read(write("a.csv", header + "\n".join(PROSE))).texts.to_pylist() == PROSE


def test_guesses_can_be_overridden(write):
    path = write("a.csv", "Acme\nBeta:Two\n")
    assert read(path, header=False).texts.to_pylist() == ["Acme", "Beta:Two"]
    path = write("b.csv", "n:text\n1:a,b\n")
    assert read(path, delimiter=":").texts.to_pylist() == ["a,b"]


def test_a_row_can_be_a_whole_book(write):
    book = 'She said "yes", and left.\n' * 200_000
    documents = read(write("a.csv", as_csv([["name", "body"], ["Emma", book], ["Ivy", book]])))
    assert documents.texts.to_pylist() == [book, book]


def test_a_column_given_by_number_is_not_taken_for_a_name(write):
    assert read(write("a.csv", "2,red tea\n1,soup\n"), text="2").texts.to_pylist() == [
        "red tea",
        "soup",
    ]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("Acme Ltd\nBeta Corp\nGamma and Sons\n", ["Acme Ltd", "Beta Corp", "Gamma and Sons"]),
        ("the cat sat\nthe dog ran\n", ["the cat sat", "the dog ran"]),
        ("Is the tea hot?\nWhy is milk white?\n", ["Is the tea hot?", "Why is milk white?"]),
        ("Great!\nThe tea was hot.\n", ["Great!", "The tea was hot."]),
        ("Red tea,N/A,5,6\nHot soup,1,2,3\n", ["Red tea", "Hot soup"]),
        ("Country,2019,2020\nPeru,5,6\n", ["Peru"]),
        ("# Exported: today\n# By: Ann\nSupplier\nAcme Ltd\n", ["Acme Ltd"]),
        ("doc1,red tea\ndoc2,hot soup\n", ["red tea", "hot soup"]),
        ("Company Name\nBeta Corp\nAcme Ltd\n", ["Beta Corp", "Acme Ltd"]),
        ("Nom du client\nBeta Corp\nAcme Ltd\n", ["Beta Corp", "Acme Ltd"]),
        ("Firmenname\nBeta Corp\nAcme Ltd\n", ["Beta Corp", "Acme Ltd"]),
        ("饮料,看法\n绿茶,很好喝而且价格便宜\n", ["很好喝而且价格便宜"]),
        ("1,great product\n2,bad smell\n", ["great product", "bad smell"]),
        ("drink\nRed Tea\nHot Milk\n", ["Red Tea", "Hot Milk"]),
        ("Auftraggeber\nBeta Bau GmbH\nAcme AG\n", ["Beta Bau GmbH", "Acme AG"]),
        ("Reviews of May\ntext\nred tea\nhot soup\n", ["red tea", "hot soup"]),
        ("col1,col2\nA17,It was good and hot\n", ["It was good and hot"]),
        ("Sent,Tell us about it\n2024/01/02 9:11:12 AM GMT+1,It was too hot\n", ["It was too hot"]),
        ("Dept,Tell us about it\n" + "Sales,It was too hot\n" * 12, ["It was too hot"] * 12),
        ("City Bakery\nAcme Ltd\n", ["City Bakery", "Acme Ltd"]),
        ("What did you drink?\nA cup of tea\n", ["A cup of tea"]),
        ("name,Tell us about the food\nAnn,It was good and hot\n", ["It was good and hot"]),
        ("Legal Entity\nAcme Ltd\nBeta Corp\n", ["Acme Ltd", "Beta Corp"]),
        (
            "channel,note\nmail,It came late today\n\ntext,Thanks\n",
            ["It came late today", "Thanks"],
        ),
        ("lang,said\nen,good tea\n\nid,teh enak\n", ["good tea", "teh enak"]),
        ("Exported,2024-05-01\n\nlabel,text\nx,red tea\n", ["red tea"]),
        ("review\nred tea\n\ntext\nhot soup\n", ["red tea", "text", "hot soup"]),
        ("review,The tea was hot.\nnews,Soup is up.\n", ["The tea was hot.", "Soup is up."]),
        ("Spring reviews\n\ntext\nred tea\nhot soup\n", ["red tea", "hot soup"]),
        ("Survey export, May 2024\nid,body\n1,red tea\n2,soup\n", ["red tea", "soup"]),
        ("id,author,comment\n1,Ann Lee,Great\n2,Bob Ray,Bad\n", ["Great", "Bad"]),
    ],
)
def test_short_cells_are_told_from_names(content, texts, write):
    assert read(write("a.csv", content)).texts.to_pylist() == texts


@pytest.mark.parametrize(
    "content",
    [
        "pear\nplum\n",
        "Thornby (UK)\nAsh Lane Dairy Ltd\n",
        "Thornby\nAsh Lane Dairy\nMill Road Garage\n",
        "Too slow\nThe tea was hot.\nfine\nThe soup was cold.\n",
        "acme corp\nAsh Lane Dairy\nMill Road Garage\n",
        "Thornby Ltd,Leeds\nAsh Lane Dairy,York\n",
        "red tea\ntext\nhot soup\n",
        "red tea\ncold milk\n\ntext\nhot soup\n",
    ],
)
def test_an_unclear_first_row_is_kept_with_a_warning(content, write):
    path = write("a.csv", content)
    rows = len(list(filter(None, content.splitlines())))
    with pytest.warns(UserWarning, match="read as data.*--header"):
        assert len(read(path)) == rows
    assert (len(read(path, header=False)), len(read(path, header=True))) == (rows, rows - 1)


def test_a_word_above_sentences_is_a_name_and_is_reported(write):
    summary = read(write("a.csv", "\n".join(["Musings", *PROSE]))).summary
    assert "3 documents" in summary
    assert "first row taken for the header" in summary
    assert "first row" not in read(write("a.csv", "name\nplum\n")).summary


@pytest.mark.parametrize("text", ["The café was good", "It’s £5", "Müller"])
def test_too_little_text_to_tell_the_encoding(text, write):
    path = write("a.csv", f"id,text\n1,{text}\n".encode("cp1252"))
    with pytest.raises(TermweightError, match="Give --encoding"):
        read(path)
    assert read(path, encoding="cp1252").texts[0].as_py() == text


def test_a_stray_byte_garbles_no_utf8(write):
    path = write("a.csv", "text\ncrème brûlée\n".encode() + "café\n".encode("cp1252"))
    with pytest.raises(TermweightError, match=r"line 3: this is not valid utf-8.*--encoding"):
        read(path)


@pytest.mark.parametrize(
    "option", [{"id": True}, {"id": ["id"]}, {"text": 1.5}, {"header": "no"}, {"sheet": 1}], ids=str
)
def test_an_option_of_the_wrong_kind(option, write):
    with pytest.raises(TermweightError, match=f"{next(iter(option))} must be"):
        read(write("a.csv", as_csv()), **option)
