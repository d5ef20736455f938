"""`termweight search` and `termweight index`."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import termweight as tw
from termweight.cli.main import cli


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("notes/trip.md", "We took the night train to the coast.\n\nIt was late and we were cold.")
    write("notes/hot soup.md", "The soup is best when it has stood for a night.")
    write(
        "rows.csv", "id,body,year\n007,The trains were all on time,2020\nb,A train of thought,2021"
    )


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def run(line, status=0, **options):
    result = CliRunner().invoke(cli, shlex.split(line), **options)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def rows(line):
    return [json.loads(row) for row in run(f"{line} --format jsonl").splitlines()]


def ids():
    return tw.Index.open("idx").ids.tolist()


def test_a_folder_and_its_index_give_the_same_hits():
    run("index add idx notes")
    for options in ("", "--why", "--scheme lnc.ltc --top 1", "--k1 0.9"):
        assert rows(f"search notes night trains {options}") == rows(
            f"search idx night trains {options}"
        )
    assert [row["id"] for row in rows("search idx 'night trains'")] == ["trip.md", "hot soup.md"]


@pytest.mark.parametrize("source", ["rows.csv", "idx"])
def test_where(source):
    run("index add idx rows.csv")
    assert [row["id"] for row in rows(f"search {source} train --where Year=2020")] == ["007"]
    assert len(rows(f"search {source} train --where id=b --where id=007")) == 2


@pytest.mark.parametrize(
    ("name", "content", "query_ids"),
    [
        ("q.txt", "coast\nsoup\n", ["1", "2"]),
        ("topics", "coast\nsoup\n", ["1", "2"]),
        ("q.csv", "id,query\nq1,coast\nq2,soup\n", ["q1", "q2"]),
        ("q.csv", "QID,Query,note\n301,coast,a b c d e\n302,soup,f g h i j\n", ["301", "302"]),
        ("q.tsv", "301\tcoast\n302\tsoup\n", ["301", "302"]),
        ("q.tsv", "q1\tthe coast\nq2\tsome soup\n", ["q1", "q2"]),
        ("topics.txt", "301\tcoast\n302\tsoup\n", ["301", "302"]),
        ("q.jsonl", '{"_id": "a", "text": "coast"}\n{"_id": "b", "text": "soup"}', ["a", "b"]),
    ],
)
def test_a_file_of_queries_gives_a_trec_run(name, content, query_ids):
    write(name, content)
    lines = [
        line.split() for line in run(f"search notes --queries {name} --format trec").splitlines()
    ]
    assert [line[:4] for line in lines] == [
        [query_ids[0], "Q0", "trip.md", "1"],
        [query_ids[1], "Q0", "hot%20soup.md", "1"],
    ]
    assert float(lines[0][4]) == rows("search notes coast")[0]["score"]


def test_adding_a_folder_again_picks_up_changes():
    run("index add idx notes --split paragraph")
    write("notes/trip.md", "We flew.")
    write("notes/new.md", "Tea.")
    Path("notes/hot soup.md").unlink()
    run("index add idx notes --split paragraph")
    assert ids() == ["hot soup.md:1", "new.md:1", "trip.md:1"]
    assert [row["id"] for row in rows("search idx flew train cold")] == ["trip.md:1"]
    run("index add idx notes --prune")
    assert ids() == ["new.md", "trip.md"]


def test_pruning_follows_a_table_with_ids_and_the_last_file_of_a_folder():
    write("about.csv", "id,text,file\nc,About the trip,trip.md")
    run("index add idx notes")
    run("index add idx rows.csv about.csv")
    assert "soup" in stored_in("idx")
    run("index compact idx")
    for path in (Path("rows.csv"), *Path("notes").iterdir()):
        path.unlink()
    assert "no documents" in run("index add idx notes", 1)
    run("index add idx notes --prune")
    assert ids() == ["c"]


@pytest.mark.filterwarnings("ignore:Skipped")
def test_a_file_that_has_become_unreadable_keeps_its_documents():
    write("notes/rows.json", '[{"text": "tea"}, {"text": "milk"}]')
    run("index add idx notes")
    write("notes/rows.json", '[{"text": "tea"}, {"te')
    run("index add idx notes --prune")
    assert ids() == ["rows.json:1", "rows.json:2", "hot soup.md", "trip.md"]


def test_what_termweight_saved_in_a_folder_is_not_read_as_documents():
    write("notes/numbers.md", " ".join(f"the w{number}" for number in range(150)))
    expected = rows("terms notes")
    run("fit notes -o notes/saved.model")
    for _ in range(2):
        run("index add notes/x.idx notes")
        run("weights notes -o notes/parts/")
    assert rows("terms notes") == expected
    assert len(tw.Index.open("notes/x.idx")) == 3
    assert "saved model" in run("search notes/saved.model tea", 1)


def test_files_with_one_name_and_no_ids_are_all_kept():
    for folder in "ab":
        write(f"{folder}/data.csv", f"text\ntea {folder}\nsoup {folder}")
    for folder in "abab":
        run(f"index add idx {folder}/data.csv")
    assert ids() == ["data.csv:1", "data.csv:2", "b/data.csv:1", "b/data.csv:2"]


def test_a_table_replaces_a_gone_one_of_its_name_only_if_it_is_that_table():
    for folder, text in (("may", "tea"), ("moved", "tea"), ("june", "jam")):
        write(f"{folder}/export.csv", f"text\n{text}")
        run(f"index add idx {folder}/export.csv")
        shutil.rmtree(folder)
    assert ids() == ["export.csv:1", "june/export.csv:1"]


def test_an_index_inside_its_input_does_not_read_itself():
    for _ in range(2):
        run("index add notes/idx notes")
    assert tw.Index.open("notes/idx").ids.tolist() == ["hot soup.md", "trip.md"]


def test_a_copy_of_an_index_with_its_files_knows_them(tmp_path_factory, monkeypatch):
    run("index add idx notes")
    monkeypatch.chdir(shutil.copytree(".", tmp_path_factory.mktemp("copy"), dirs_exist_ok=True))
    assert tw.Index.open("idx").add_files("notes") == 2
    assert ids() == ["hot soup.md", "trip.md"]


def test_a_row_replaces_all_the_parts_of_the_row_with_its_id():
    write("long.csv", 'id,text\na,"One.\n\nTwo."\nb,Three.')
    run("index add idx long.csv --split paragraph")
    write("long.csv", "id,text\na,Four.")
    run("index add idx long.csv --split paragraph")
    assert ids() == ["b:1", "a:1"]


@pytest.mark.parametrize("segment_bytes", [1, 1 << 20])
def test_a_bad_row_late_in_a_stream_adds_nothing(monkeypatch, segment_bytes):
    monkeypatch.setattr("termweight.search.writer.SEGMENT_BYTES", segment_bytes)
    run("index add idx notes")
    write("again.csv", "id,text\nz,tea\nz,jam")
    assert "again.csv: the id 'z' is repeated" in run("index add idx rows.csv again.csv", 1)
    assert ids() == ["hot soup.md", "trip.md"]


def test_a_table_with_no_clear_text_is_indexed_as_it_is_searched():
    write("shop.csv", "Brand,Colour\nAcme,red\nBolt,green")
    run("index add idx shop.csv")
    assert rows("search idx green")[0]["score"] == rows("search shop.csv green")[0]["score"]


def test_a_typed_query_has_operators_and_typos():
    Path("d.csv").write_text("id,text\na,tea with milk\nb,tea with lemon\nc,milk and oat tea\n")
    cases = {
        "'tea -milk'": ["b"],
        "tea -milk": ["b"],
        "'-oat \"with milk\"'": ["a"],
        "lemmon": ["b"],
        "lemmon --plain": [],
        "'lemon -oat' --plain": ["b", "c"],
    }
    for query, ids in cases.items():
        assert [row["id"] for row in rows(f"search d.csv {query}")] == ids
    summary = CliRunner().invoke(cli, ["search", "d.csv", "lemmon"]).stderr
    assert "no document has 'lemmon', so searched for 'lemon'" in summary
    Path("q.txt").write_text("lemon -oat\n")
    assert len(rows("search d.csv --queries q.txt")) == 2


def stored_in(folder):
    """Every string in an index's files, deleted or not, once they are decompressed."""
    snapshot, found = tw.Index.open(folder).snapshot(), [Path(folder, "manifest").read_bytes()]
    for segment, _ in snapshot.documents.parts:
        found += segment.documents().to_pylist()
        found += *segment.postings.terms, *segment.wording(snapshot.analyzer).words
    assert len(list(Path(folder).glob("*.segment"))) == len(snapshot.documents.parts)
    return repr(found)


def test_text_that_is_not_stored_is_not_kept_as_a_column():
    run("index add idx rows.csv --no-store-text")
    assert "train of thought" not in stored_in("idx")


def test_delete_compact_info_and_check():
    run("index add idx notes")
    run("index add idx rows.csv")
    run("index delete idx 'hot soup.md' 007")
    assert "soup" in stored_in("idx")
    run("index compact idx")
    facts = {row["property"]: row["value"] for row in rows("index info idx")}
    assert (facts["documents"], facts["deleted"], facts["segments"]) == ("2", "0", "1")
    assert "soup" not in stored_in("idx")
    assert "sound" in run("index check idx")
    [segment] = Path("idx").glob("*.segment")
    segment.write_bytes(segment.read_bytes()[:-1] + b"!")
    assert segment.name in run("index check idx", 1)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("search notes", 2, "either a QUERY or --queries"),
        ("search notes tea --where year", 2, "COLUMN=VALUE"),
        ("search rows.csv notes/trip.md tea", 2, "pattern in quotes"),
        ("search idx tea --no-stem", 1, "its own analysis"),
        ("search idx tea --split line", 1, "is an index"),
        ("search idx tea --format csv -o idx/manifest", 1, "part of the input"),
        ("index add idx rows.csv --language de", 1, "its own analysis"),
        ("index add notes rows.csv", 1, "something else is there"),
        ("index add new absent.csv", 1, "no such file"),
        ("index delete idx absent", 1, "no document with the id"),
        ("index info notes", 1, "no index at"),
        ("search idx --queries twice.txt", 1, "the query id '1' is repeated"),
        ("search idx --queries bare.tsv", 1, "which column holds the queries"),
    ],
)
def test_mistakes(line, status, message):
    write("twice.txt", "1\ttea\n1\tsoup")
    write("bare.tsv", "a\ttea\nb\tsoup")
    run("index add idx notes")
    assert message in run(line, status)
    assert not Path("new").exists()
