import csv
import io
from pathlib import Path

from click.testing import CliRunner

import termweight as tw
from termweight.cli.main import cli

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"


def run(*arguments):
    result = CliRunner().invoke(cli, [*map(str, arguments), "--format", "csv"])
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout))), result.stderr


def test_keywords_by_a_column_are_the_librarys():
    rows, summary = run("keywords", REVIEWS, "--by", "label", "--top", 3)
    assert [row["term"] for row in rows] == tw.Corpus.read(REVIEWS).keywords(3, by="label")["term"]
    assert "4 groups by label" in summary


def test_keywords_against_a_saved_model(tmp_path):
    tw.Vectorizer().fit(["the harbour", "a harbour"]).save(tmp_path / "m.model")
    (tmp_path / "a.md").write_text("The harbour and the zeppelin")
    rows, _ = run("keywords", tmp_path / "a.md", "--model", tmp_path / "m.model")
    assert [row["term"] for row in rows] == ["zeppelin", "harbour"]


def test_cluster_says_which_k_it_chose():
    rows, summary = run("cluster", REVIEWS)
    assert list(rows[0]) == ["id", "cluster", "name"]
    assert "chose 4 clusters" in summary
    rows, summary = run("cluster", REVIEWS, "-k", 2, "--summary")
    assert sum(int(row["size"]) for row in rows) == 40
    assert "chose" not in summary
