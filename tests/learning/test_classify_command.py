import csv
import io
from pathlib import Path

import pytest
from click.testing import CliRunner

from termweight.cli.main import cli

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"
MAIL = {"drink": ["green tea", "black tea", "iced tea"], "travel": ["night train", "slow train"]}


def classify(*arguments):
    return CliRunner().invoke(cli, ["classify", *map(str, arguments)])


def rows(*arguments):
    result = classify(*arguments, "--format", "csv")
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("new.csv").write_text("id,text\nx,A cup of tea\ny,The train was late\n")
    for label, texts in MAIL.items():
        Path("mail", label).mkdir(parents=True)
        for number, text in enumerate(texts):
            Path("mail", label, f"{number}.txt").write_text(text)


def test_a_text_with_nothing_to_go_by_is_left_unlabelled():
    Path("odd.csv").write_text("id,text\nx,A cup of tea\ny,Привет\n", "utf-8")
    assert [row["label"] for row in rows("mail", "--predict", "odd.csv")] == ["drink", ""]
    assert "1 left unlabelled" in classify("mail", "--predict", "odd.csv").stderr


def test_the_report():
    printed = classify(REVIEWS, "--label", "label").stdout
    assert printed.startswith("Accuracy")
    assert "actual \\ predicted" in printed
    assert [row["support"] for row in rows(REVIEWS)] == ["10"] * 4


@pytest.mark.parametrize("train", [["mail"], ["mail/drink", "mail/travel"], ["mail/*/*.txt"]])
def test_sub_folders_are_classes(train):
    found = rows(*train, "--predict", "new.csv", "--why")
    assert [(row["id"], row["label"], row["why"].split(",")[0]) for row in found] == [
        ("x", "drink", "tea"),
        ("y", "travel", "train"),
    ]


def test_a_saved_classifier_predicts_the_same():
    expected = rows("mail", "--predict", "new.csv", "--save", "mail.classifier")
    assert rows("--model", "mail.classifier", "--predict", "new.csv") == expected
    assert [row["term"] for row in rows("--model", "mail.classifier", "--terms", 1)] == [
        "tea",
        "train",
    ]


def test_min_score():
    Path("new.csv").write_text("id,text\nx,green tea\ny,zzz\n")
    arguments = "mail", "--predict", "new.csv", "--min-score", 0.7
    assert [row["label"] for row in rows(*arguments)] == ["drink", ""]
    assert "1 left unlabelled" in classify(*arguments, "--keep").stderr
    assert "more left unlabelled" in classify(REVIEWS, "--min-score", 0.99).stdout


def test_several_labels_in_a_cell():
    lines = "green tea,drink\nnight train,travel\ntea on a train,Drink | travel|\n" * 5
    Path("tags.csv").write_text(f"text,label\n{lines}")
    training = "tags.csv", "--label-separator", "|"
    report = rows(*training, "--save", "tags.classifier")
    assert [(row["label"], row["support"]) for row in report] == [("drink", "10"), ("travel", "10")]
    found = rows("--model", "tags.classifier", "--predict", "tags.csv")[:3]
    assert [sorted(row["label"].split("|")) for row in found] == [
        ["drink"],
        ["travel"],
        ["drink", "travel"],
    ]
    assert "no confusion matrix" in classify(*training, "--plot", "x.png").stderr


def test_the_documents_to_label_may_have_another_text_column():
    Path("other.csv").write_text("a,b\nnight train,green tea\n")
    found = rows(REVIEWS, "--text", "text", "--predict", "other.csv", "--predict-text", "a")
    assert [row["label"] for row in found] == ["train"]


def test_ratings_are_in_order_of_size():
    Path("rated.csv").write_text("text,label\n" + "superb,10\npoor,2\n" * 2)
    assert [(row["label"], row["recall"]) for row in rows("rated.csv")] == [
        ("2", "1.0"),
        ("10", "1.0"),
    ]


def test_long_labels_are_not_learned_from_themselves():
    Path("shop.csv").write_text(
        "name,kind\n" + "pan,home and garden tools\nmap,books for a trip\n" * 2
    )
    assert "Name another as the text" in classify("shop.csv", "--label", "kind").stderr
    assert classify("shop.csv", "--label", "kind", "--text", "name").exit_code == 0


def test_an_untidy_table_trains_like_a_clean_one():
    Path("clean.csv").write_text("text,label\ngreen tea,drink\ntea,drink\ntrain,travel\n")
    Path("untidy.csv").write_text(
        "ID,Text,Label\n1,green tea,drink \n1,tea,Drink\n2,unsure,\n3,train,travel\n"
    )
    assert rows("untidy.csv", "--predict", "new.csv") == rows("clean.csv", "--predict", "new.csv")
    assert "Left out 1 of 4" in classify("untidy.csv", "--terms", 1).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name the labelled documents"),
        (["new.csv"], "Name their column with --label"),
        (["mail/drink"], "sub-folder for each class"),
        ([REVIEWS, "--label", "lable"], "Did you mean 'label'"),
        ([REVIEWS, "--label", "id"], "only example of their class"),
        ([REVIEWS, "--text", "text", "--text", "label"], "gives the answer away"),
        ([REVIEWS, "--why"], "add --predict"),
        ([REVIEWS, "--model", "new.csv"], "trained already"),
        (["--model", "new.csv", "--terms", 1], "not a termweight classifier"),
        (["mail", "--predict", "new.csv", "--save", "new.csv"], "part of the input"),
    ],
)
def test_mistakes(arguments, message):
    result = classify(*arguments)
    assert result.exit_code != 0
    assert message in result.stderr


def test_keep_fills_in_the_blank_labels_of_a_sheet():
    labelled = [f"{text},{label}" for label, texts in MAIL.items() for text in texts]
    lines = ["text,kind,n", *labelled, "green tea,travel", "iced tea,DRINK", "hot tea,", ",,1"]
    Path("sheet.csv").write_text("\n".join(lines))
    found = rows("sheet.csv", "--label", "kind", "--keep", "--why")
    assert [(row["label"], bool(row["score"]), bool(row["why"])) for row in found[-4:]] == [
        ("travel", False, False),
        ("drink", False, False),
        ("drink", True, True),
        ("", False, False),
    ]
    assert "add --keep" in classify("sheet.csv", "--label", "kind", "--folds", 2).stderr


def test_filling_in_several_labels_or_numbers():
    cells = [("green tea", '["drink"]', 1), ("night train", '["travel"]', 2)] * 3
    lines = [f'{{"text": "{text}", "tags": {tags}, "n": {n}}}' for text, tags, n in cells]
    Path("a.jsonl").write_text("\n".join([*lines, '{"text": "tea", "tags": []}']))
    assert rows("a.jsonl", "--label", "tags", "--keep")[-1]["label"] == '["drink"]'
    assert [row["label"] for row in rows("a.jsonl", "--label", "n", "--keep")][-2:] == ["2", "1"]


def test_a_reason_names_a_character_once():
    Path("zh.csv").write_text("text,label\n" + "穿,衣服\n吃,水果\n" * 3 + "穿,\n", "utf-8")
    assert rows("zh.csv", "--keep", "--why")[-1]["why"] == "穿"
