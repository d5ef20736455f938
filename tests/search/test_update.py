"""`update`, held against a fresh build; and which file a document belongs to."""

import json
import os
import random
import shutil
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import termweight as tw
from termweight.cli.main import cli
from termweight.reading import pieces
from termweight.search import ledger

WORDS = ["tea", "soup", "train", "night", "garden", "bread", "apple", "river", "stone", "cloud"]
ENGLISH = tw.Analyzer(language="en")


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("notes/a.md", "red tea")
    write("notes/sub/b.md", "hot soup")
    index = tw.Index.create("idx", analyzer=ENGLISH)
    index.add_files("notes")
    return index


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def contents(index):
    return {row.id: row.text for row in index.get(index.ids)}


def changes(index):
    return sorted((row.change, os.path.relpath(row.path)) for row in index.update())


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"chunk": 4, "overlap": 1, "exclude": "2.*"},
        {"split": "line", "chunk": 3, "where": {"folder": {"!=": "y"}}},
    ],
    ids=str,
)
def test_after_random_edits_it_equals_a_fresh_build(index, options):
    chance = random.Random(len(options))
    index.add_files("notes", **options)

    def text():
        return " ".join(chance.choices(WORDS, k=chance.randint(1, 9)))

    def hits(built):
        found = built.search(" ".join(WORDS), 999, keep=True, locate=True)
        return sorted((h.id, round(h.score, 9), h.text, h.path, h.line) for h in found)

    for turn in range(6):
        for _ in range(4):
            name = Path("notes", chance.choice("xy"), str(chance.randrange(4)))
            files = sorted(Path("notes").glob("[xy]/*"))
            action = chance.choice(["text", "table", *["delete", "rename"] * bool(files)])
            if action == "text":
                write(f"{name}.txt", f"{text()}\n\n{text()}")
            elif action == "table":
                rows = [f"{turn}{name.parent.name}{name.name}{n},{text()}" for n in range(3)]
                write(f"{name}.csv", "\n".join(["id,text", *chance.sample(rows, 2)]))
            elif action == "delete":
                chance.choice(files).unlink()
            else:
                (old := chance.choice(files)).replace(old.with_stem(name.name))
        index.update()
        fresh = tw.Index.create("fresh", analyzer=ENGLISH, overwrite=True)
        fresh.add_files("notes", **options)
        assert hits(index) == hits(fresh)
        assert not index.update()


def test_it_names_each_change_and_reads_nothing_else(index, monkeypatch):
    write("notes/c.md", "old bread")
    write("notes/same.md", "stone")
    index.update()
    write("notes/a.md", "green tea")
    write("notes/new.md", "night train")
    write("notes/same.md", "stone")
    Path("notes/c.md").unlink()
    Path("notes/sub/b.md").rename("notes/moved.md")
    opened, opening = [], pieces.InputFile
    monkeypatch.setattr(pieces, "InputFile", lambda s, *a: opened.append(s.name) or opening(s, *a))
    assert changes(index) == [
        ("added", "notes/new.md"),
        ("changed", "notes/a.md"),
        ("deleted", "notes/c.md"),
        ("renamed", "notes/moved.md"),
    ]
    assert opened == ["a.md", "moved.md", "new.md"]
    assert sorted(index.ids) == ["a.md", "moved.md", "new.md", "same.md"]


def test_files_that_have_settled_are_not_opened_and_nothing_is_committed(index, monkeypatch):
    monkeypatch.setattr(ledger, "SETTLING_NANOSECONDS", 0)
    index.update()
    before = Path("idx/manifest").read_bytes()
    monkeypatch.setattr("termweight.search.updating.digest_of", None)
    assert not index.update()
    assert Path("idx/manifest").read_bytes() == before


def test_an_edit_that_keeps_the_size_and_every_time_is_seen(index, monkeypatch):
    frozen, stat = os.stat("notes/a.md"), os.stat  # noqa: PTH116
    monkeypatch.setattr(os, "stat", lambda p, **k: frozen if "a.md" in str(p) else stat(p, **k))
    monkeypatch.setattr("time.time_ns", lambda: frozen.st_ctime_ns + 10**9)
    index.add_files("notes")
    write("notes/a.md", "red jam")
    monkeypatch.setattr("time.time_ns", lambda: frozen.st_ctime_ns + 10**10)
    assert changes(index) == [("changed", "notes/a.md")]


@pytest.mark.parametrize("leaves_a_mount_point", [False, True])
def test_a_missing_folder_loses_nothing(index, leaves_a_mount_point):
    write("other/c.md", "bread")
    index.add_files("other")
    Path("notes").rename("away")
    if leaves_a_mount_point:
        write("notes/.DS_Store", "")
    write("other/a.md", "river")
    result = CliRunner().invoke(cli, "index update idx --format jsonl")
    assert [json.loads(line)["change"] for line in result.stdout.splitlines()] == [
        "added",
        "missing",
    ]
    with pytest.warns(UserWarning, match="notes is missing or empty"):
        index.update()
    assert contents(index) == {
        "a.md": "red tea",
        "sub/b.md": "hot soup",
        "c.md": "bread",
        "other/a.md": "river",
    }
    shutil.rmtree("notes", ignore_errors=True)
    Path("away").rename("notes")
    assert not index.update()


@pytest.mark.filterwarnings("ignore:.*missing", "ignore:Skipped")
def test_what_is_out_of_sight_within_a_folder_is_kept(index, monkeypatch):
    write("drive/c.md", "bread")
    Path("notes/link").symlink_to("../drive")
    write("notes/rows.json", '[{"text": "apple"}]')
    with zipfile.ZipFile("notes/z.zip", "w") as archive:
        archive.writestr("d.md", "river")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "is_mount", lambda path: path.name == "sub")
        index.update()
    before = contents(index)
    assert len(before) == 5
    shutil.rmtree("drive")
    Path("notes/sub/b.md").unlink()
    write("notes/rows.json", '[{"te')
    write("notes/z.zip", "cut short")
    for _ in range(2):
        unread = [("unreadable", f"notes/{name}") for name in ("link", "rows.json", "z.zip")]
        assert changes(index) == [("missing", "notes/sub"), *unread]
        assert contents(index) == before


def test_documents_from_elsewhere_are_never_touched(index):
    by_hand = {"a.md:1": "apple", "new.md": "stone", "sub/b.md": "cloud", "7": "river"}
    index.add(list(by_hand.values()), list(by_hand))
    write("notes/new.md", "night")
    write("notes/rows.csv", "id,text\n7,train")
    Path("notes/a.md").unlink()
    Path("notes/sub/b.md").unlink()
    index.update()
    assert contents(index) == by_hand | {"new.md:new.md": "night", "rows.csv:7": "train"}


def test_a_file_does_not_replace_a_row_that_has_its_name(index):
    write("rows.csv", "id,text\nc.md,a row")
    write("c.md", "a file")
    for name in ["rows.csv", "c.md"] * 2:
        index.add_files(name)
    assert {"c.md": "a row", "c.md:c.md": "a file"}.items() <= contents(index).items()
    assert len(index) == 4


def test_a_table_replaces_the_rows_that_a_corpus_brought_from_it(index):
    write("rows.csv", "id,text\n1,apple\n2,bread")
    index = tw.Index.create("rows.idx", tw.Corpus.read("rows.csv"))
    write("rows.csv", "id,text\n1,stone")
    index.add_files("rows.csv")
    assert contents(index) == {"1": "stone", "2": "bread"}


def test_a_row_replaces_one_of_format_1_whose_origin_is_unknown(index):
    index = tw.Index.open(shutil.copytree(Path(__file__).with_name("format-1.idx"), "old"))
    write("rows.csv", "id,text\na,stone")
    index.add_files("rows.csv")
    write("rows.csv", "id,text\na,stone\nc,cloud")
    index.update()
    assert index.ids == ["c", "d", "a", "rows.csv:c"]


def test_patterns_named_files_and_overlapping_inputs_are_followed(index):
    write("logs/1.txt", "apple")
    write("one.csv", "id,text\n1,stone\n2,cloud")
    index.add_files(["logs/*.txt", "one.csv"])
    index.add_files("notes/sub", split="line")
    Path("logs/1.txt").rename("logs/1.old")
    write("logs/2.txt", "river")
    write("one.csv", "id,text\n2,night")
    write("notes/sub/b.md", "cold\nsoup")
    index.update()
    assert sorted(index.ids) == ["2", "a.md", "logs/2.txt", "sub/b.md:1", "sub/b.md:2"]


def test_a_named_file_is_read_as_it_was_at_first(index):
    rows = "id\ttext\n1\tThe night train was late.\n2\tThe soup was cold.\n"
    write("export.txt", rows)
    index.add_files("export.txt")
    write("export.txt", rows + "3\tThe bread was fresh.\n")
    index.update()
    assert index.ids[2:] == ["1", "2", "3"]


def test_a_moved_folder_takes_the_place_of_the_old(index):
    Path("notes").rename("moved")
    index.add_files("moved")
    assert not index.update()
    assert index.ids == ["a.md", "sub/b.md"]


@pytest.mark.parametrize("through_a_corpus", [False, True])
def test_a_file_never_replaces_its_namesake_on_an_unplugged_drive(index, through_a_corpus):
    if through_a_corpus:
        index = tw.Index.create("given", tw.Corpus.read("notes"))
    Path("notes").rename("unplugged")
    write("other/a.md", "river")
    index.add_files("other")
    assert list(contents(index).values()) == ["red tea", "hot soup", "river"]


def test_pruning_lets_a_moved_and_edited_file_keep_its_id(index):
    Path("notes").rename("moved")
    write("moved/a.md", "river")
    index.add_files("moved", prune=True)
    assert contents(index) == {"a.md": "river", "sub/b.md": "hot soup"}


@pytest.mark.parametrize("compacted", [False, True])
def test_what_was_deleted_stays_so_until_its_file_changes(index, compacted):
    write("notes/rows.csv", "id,text\n1,apple\n2,bread")
    index.update()
    index.delete(["a.md", "1"])
    index.add(["by hand"], ["sub/b.md"])
    if compacted:
        index.compact()
    write("notes/a.md", "red tea")
    assert not index.update()
    assert contents(index) == {"2": "bread", "sub/b.md": "by hand"}
    for text in ("green tea", "red tea"):
        write("notes/a.md", text)
        index.update()
        assert contents(index)["a.md"] == text


def test_an_index_with_no_inputs_says_so(tmp_path):
    with pytest.raises(tw.TermweightError, match="follows no folder"):
        tw.Index.create(tmp_path, ["tea"]).update()


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "options",
    [{"split": unit} for unit in ("file", "paragraph", "sentence", "line")] + [{"chunk": 7}],
    ids=str,
)
def test_a_hit_shows_its_path_and_line(index, options, ending):
    lines = ["", "", *["Plain words fill this.", ""] * 150, "A zebra stands here.", "The end."]
    Path("long.txt").write_bytes(ending.join(lines).encode())
    index.add_files("long.txt", **options)
    index.add(["zebra"])
    expected = {(str(Path("long.txt").absolute()), len(lines) - 1)}
    corpus = tw.Corpus.read("long.txt", **options)
    for source in corpus, corpus.chunks(5), tw.Index.create("given", corpus):
        assert {(h.path, h.line) for h in source.search("zebra", locate=True)} == expected
    found = {(h.path, h.line) for h in index.search("zebra", locate=True, why=True)}
    assert found == expected | {(None, None)}


@pytest.mark.parametrize("fault", ["1,again", '9,"never closed'])
@pytest.mark.parametrize("is_large", [False, True])
def test_a_faulty_table_keeps_its_rows_and_stops_no_other_file(index, monkeypatch, fault, is_large):
    write("notes/rows.csv", "id,text\n1,old bread")
    index.update()
    if is_large:  # Its first rows are then in a segment when the fault is met.
        monkeypatch.setattr("termweight.search.writer.SEGMENT_BYTES", 4000)
        monkeypatch.setattr("termweight.reading.inputfile.CHUNK_BYTES", 4000)
        monkeypatch.setattr(pieces, "_HELD_BYTES", 0)
    rows = "".join(f"{number},new apple\n" for number in range(10, 3000))
    write("notes/rows.csv", f"id,text\n1,new bread\n{rows}{fault}")
    write("notes/a.md", "green tea")
    write("notes/z.csv", "id,text\nz,river")
    with pytest.warns(UserWarning, match=r"rows\.csv"):
        found = changes(index)
    assert found == [
        ("added", "notes/z.csv"),
        ("changed", "notes/a.md"),
        ("unreadable", "notes/rows.csv"),
    ]
    assert sorted(contents(index).values()) == ["green tea", "hot soup", "old bread", "river"]
    with pytest.warns(UserWarning, match=r"rows\.csv"):
        assert changes(index) == [("unreadable", "notes/rows.csv")]
    assert len(list(Path("idx").glob("0*"))) == len(index.snapshot().documents.parts)
    write("notes/rows.csv", "id,text\n1,new bread")
    assert changes(index) == [("changed", "notes/rows.csv")]
    assert contents(index)["1"] == "new bread"


def test_an_unchanged_file_settles_how_a_new_one_writes_its_dates(index):
    write("logs/a.csv", "text,day\nold tea,25/03/2024\n")
    index.add_files("logs", where={"day": {">=": "2024-03"}})
    write("logs/b.csv", "text,day\nnew tea,01/04/2024\ncold tea,04/01/2024\n")
    assert changes(index) == [("added", "logs/b.csv")]
    assert {"new tea", "cold tea"} & set(contents(index).values()) == {"new tea"}
