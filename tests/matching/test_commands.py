import csv
import io
from pathlib import Path

import pytest
from click.testing import CliRunner
from pyarrow.parquet import read_table

import termweight as tw
from termweight.cli.main import cli

EXAMPLES = Path(__file__).parents[2] / "examples"
CUSTOMERS, COMPANIES = EXAMPLES / "customers.csv", EXAMPLES / "companies.csv"


def run(*arguments):
    return CliRunner().invoke(cli, [*map(str, arguments), "--format", "csv"])


def rows(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_match_lists_every_left_row():
    found = rows("match", CUSTOMERS, COMPANIES, "--text", "name", "--block", "city")
    expected = ["c1", "c1", "c2", "c3", "c4", "c5", "c7", "c7", "c8", "c9", "", "c3"]
    assert [row["right_id"] for row in found] == expected
    summary = run("match", CUSTOMERS, COMPANIES, "--text", "name").stderr
    assert "pairs: 11, rows with no match: 1" in summary


def test_the_right_list_may_name_its_columns_otherwise(tmp_path):
    other = tmp_path / "other.csv"
    other.write_text("code,brand,kind,town\nx,Blue Heron,Books,Hull\ny,Blue Heron,Books,york\n")
    found = rows(
        *("match", CUSTOMERS, other, "--text", "name", "--block", "city", "--min-score", 1),
        *("--right-text", "brand", "--right-text", "kind"),
        *("--right-id", "code", "--right-block", "town"),
    )
    assert [(row["left_id"], row["right_id"]) for row in found if row["score"]] == [("12", "y")]
    assert "--right-text" in run("match", CUSTOMERS, other, "--text", "name").stderr


def test_match_within_one_list():
    found = rows("match", CUSTOMERS, "--text", "name", "--why")
    pairs = [(row["left_id"], row["right_id"]) for row in found if row["shared"]]
    assert pairs == [("1", "2"), ("4", "12"), ("7", "8")]


def test_dedupe():
    groups = {row["id"]: row["group"] for row in rows("dedupe", CUSTOMERS, "--text", "name")}
    assert groups["4"] == groups["12"] != groups["11"]
    unique = rows("dedupe", CUSTOMERS, "--text", "name", "--unique")
    assert {row["id"] for row in unique} == set(groups.values())


def test_similar_on_files_and_on_an_index(tmp_path):
    corpus = tw.Corpus.read(EXAMPLES / "notes")
    tw.Index.create(tmp_path / "notes.idx", corpus.texts, corpus.ids)
    for source in (EXAMPLES / "notes", tmp_path / "notes.idx"):
        assert rows("similar", source, "--doc", "trip.md")[0]["other_id"] == "packing.md"
        assert rows("similar", source, "--like", "hot soup")[0]["other_id"] == "soup.md"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["match", CUSTOMERS, "--text", "name", "--block", "citty"], "Did you mean 'city'"),
        (["match", CUSTOMERS, "--text", "name", "--right-id", "id"], "second list"),
        (["dedupe", CUSTOMERS, "--text", "name", "--min-score", 80], "0<=x<=1"),
        (["similar", EXAMPLES / "notes", "--doc", "trip"], "Did you mean 'trip.md'"),
    ],
)
def test_mistakes_are_named(arguments, message):
    result = run(*arguments)
    assert result.exit_code != 0
    assert message in result.stderr


def test_every_block_column_counts(tmp_path):
    left, right = tmp_path / "left.csv", tmp_path / "right.csv"
    left.write_text("text,city,year\nacme,York,1\n")
    right.write_text("text,city,year\nacme,York,2\nacme,Hull,1\nacme,york,1\n")
    blocks = "--block", "city", "--block", "year"
    assert [row["right_id"] for row in rows("match", left, right, *blocks)] == ["3"]
    assert [row["group"] for row in rows("dedupe", right, *blocks)] == ["1", "2", "3"]


def test_whole_records_by_default_with_both_sides_kept(tmp_path):
    sheets = EXAMPLES / "members.csv", EXAMPLES / "donors.csv"
    found = rows("match", *sheets, "--one-to-one", "--keep")
    assert [row["right_ID"] for row in found[:4]] == ["d1", "d2", "d3", ""]
    assert (found[2]["left_phone"], found[2]["right_Phone"]) == ("N/A", "01632 960103")
    summary = run("dedupe", *sheets).stderr
    assert "records of 'name'" in summary
    assert "chosen from the scores; groups: 8" in summary


def test_repeated_texts_reach_parquet_as_text(tmp_path):
    table = tw.match(["tea"] * 5 + ["soup"])
    table.save(tmp_path / "pairs.parquet")
    assert read_table(tmp_path / "pairs.parquet").equals(table.to_arrow())


@pytest.mark.parametrize("where", [[], ["--where", "id!=none"]])
def test_dedupe_pairs_the_columns_of_files_with_other_headers(tmp_path, where):
    ours, theirs = tmp_path / "a.csv", tmp_path / "b.csv"
    ours.write_text(
        "No,Name,Street,City\n1,Anna Schmidt,12 Mill Lane,Leeds\n2,John Smith,4 Harbour Road,York\n"
        "3,Wei Zhang,88 Orchard Street,Hull\n"
    )
    theirs.write_text(
        "Town,Donor,Address\nLeeds,Ana Schmidt,12 Mill Lane\nBath,John Smith,Quarry Hill\n"
        "Hull,Zhang Wei,88 Orchard St\n"
    )
    found = rows("dedupe", ours, theirs, "--merge", *where)
    assert [(row["Name"], row["Donor"]) for row in found] == [
        ("Anna Schmidt", "Ana Schmidt"),
        ("John Smith", ""),
        ("Wei Zhang", "Zhang Wei"),
        ("", "John Smith"),
    ]


def test_a_filter_does_not_make_the_file_a_column_to_compare():
    files = EXAMPLES / "members.csv", EXAMPLES / "donors.csv"
    assert rows("dedupe", *files, "--why", "--where", "id!=none") == rows("dedupe", *files, "--why")
