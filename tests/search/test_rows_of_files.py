"""Rows of different files that have the same ids."""

from pathlib import Path

import pytest

import termweight as tw


@pytest.fixture(params=[1, 1 << 20], ids=["a segment each", "one segment"])
def index(request, tmp_path, monkeypatch):
    monkeypatch.setattr("termweight.search.writer.SEGMENT_BYTES", request.param)
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("id,text,file\n1,apple,x\n2,apricot,x\n")
    Path("b.csv").write_text("id,text,file\n1,banana,x\n2,berry,x\n3,beet,x\n")
    return tw.Index.create("idx")


def contents(index):
    hits = index.search("apple apricot avocado banana berry beet bean", top=99)
    return dict(zip(hits["id"], (s.replace("*", "") for s in hits["snippet"]), strict=True))


ALL = {"1": "apple", "2": "apricot", "b.csv:1": "banana", "b.csv:2": "berry", "3": "beet"}


@pytest.mark.parametrize("turns", [["a.csv", "b.csv"], [["a.csv", "b.csv"]]])
def test_all_rows_are_kept_under_the_ids_that_reading_gives(index, turns):
    for inputs in turns * 2:
        index.add_files(inputs)
    assert contents(index) == ALL
    assert tw.Corpus.read(["a.csv", "b.csv"]).ids == index.ids


def test_a_row_replaces_only_its_own_and_keeps_its_id(index):
    index.add_files(["a.csv", "b.csv"])
    index.delete(["1"])
    index.compact()
    Path("b.csv").write_text("id,text\n1,bean\n")
    index.add_files("b.csv")
    assert contents(index) == {"2": "apricot", "b.csv:1": "bean", "b.csv:2": "berry", "3": "beet"}


def test_pruning_takes_the_rows_of_one_file(index):
    index.add_files(["a.csv", "b.csv"])
    Path("b.csv").unlink()
    index.add_files("a.csv", prune=True)
    assert contents(index) == {"1": "apple", "2": "apricot"}


def test_the_parts_of_a_row_go_together(index):
    Path("b.csv").write_text('id,text\n1,"banana\n\nberry"\n')
    index.add_files("a.csv", split="paragraph")
    index.add_files("b.csv", split="paragraph")
    assert index.ids == ["1:1", "2:1", "b.csv:1:1", "b.csv:1:2"]
    Path("b.csv").write_text("id,text\n1,bean\n")
    index.add_files("b.csv", split="paragraph")
    assert contents(index) == {"1:1": "apple", "2:1": "apricot", "b.csv:1:1": "bean"}


def test_a_row_does_not_replace_a_text_that_came_from_no_file(index):
    index.add(["avocado"], ids=["1"])
    index.add_files("a.csv")
    assert contents(index) == {"1": "avocado", "a.csv:1": "apple", "2": "apricot"}


def test_an_id_twice_in_the_second_file_is_still_refused(index):
    Path("b.csv").write_text("id,text\n1,banana\n1,berry\n")
    with pytest.raises(tw.TermweightError, match=r"b\.csv: the id .* is repeated"):
        index.add_files(["a.csv", "b.csv"])
    assert len(index) == 0


SHOP = """SKU,Name,Price,Added,Page,label,Description
AB-100,Trail Lantern,15,2020-01-01T10:00:00Z,https://example.org/a,sale,A bright light for the tent
CD-7,Steel Kettle,100,2021-01-01T10:00:00Z,https://example.org/b,new,It boils a litre in no time
"""


def every_kind(path, **options):
    """The table as a corpus, as an index of that, and as a compacted index that follows it."""
    corpus = tw.Corpus.read(path, **options)
    fed = tw.Index.create(path.with_name("fed"), ["unrelated"], ["x"], overwrite=True)
    fed.add_files(path, **options)
    fed.delete("x")
    fed.compact()
    return corpus, tw.Index.create(path.with_name("given"), corpus, overwrite=True), fed


@pytest.mark.parametrize("options", [{}, {"chunk": 50}], ids=str)
def test_a_row_is_found_by_the_words_of_its_other_cells(tmp_path, options):
    (path := tmp_path / "shop.csv").write_text(SHOP)
    scores = set()
    for searched in every_kind(path, **options):
        for query in "lanterns", '"trail lantern"', "lanterm", "+ab-100", "lant*":
            [hit] = searched.search(query, operators=True, typos=True, keep=True)
            assert "**" in hit.snippet
            assert hit.snippet.replace("**", "").startswith("AB-100 | Trail Lantern | A bright")
            assert "A bright light for the tent" in hit
        assert not len(searched.search("15 2020 example sale"))
        scores.add(tuple(searched.search("kettle light")["score"]))
    assert len(scores) == 1


@pytest.mark.parametrize(
    ("header", "options", "found"),
    [
        ("Name,Shelf,Description", {}, ["kettle", "kitchen"]),
        ("Name,Shelf,Description", {"text": "Description"}, []),
        ("Name,Shelf,text", {}, ["kettle"]),
    ],
)
def test_a_text_that_is_named_narrows_the_search(tmp_path, header, options, found):
    (path := tmp_path / "shop.csv").write_text(
        f"{header}\nKettle,kitchen,It boils a litre in no time"
    )
    for searched in every_kind(path, **options):
        assert [word for word in ("kettle", "kitchen") if len(searched.search(word))] == found


def test_an_index_without_texts_finds_other_cells(tmp_path):
    (path := tmp_path / "shop.csv").write_text(SHOP)
    index = tw.Index.create(tmp_path / "index", tw.Corpus.read(path), store_text=False)
    assert index.search("kettle")["snippet"] == [None]


def test_similar_compares_the_texts_alone(tmp_path):
    (path := tmp_path / "shop.csv").write_text(
        f"{SHOP}EF-1,Steel Lantern,9,,,new,It gives a bright steel light in no time\n"
    )
    _, *indexes = every_kind(path)
    texts = tw.Corpus.read(path, "Description", analyzer=indexes[0].analyzer)
    for index in indexes:
        for asked in {}, {"text": "steel lantern"}:
            assert list(index.similar(**asked)["score"]) == list(texts.similar(**asked)["score"])
