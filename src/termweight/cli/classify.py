from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from termweight.cli import layout, options
from termweight.cli.console import mention, summarise
from termweight.cli.destination import Output
from termweight.cli.paths import INPUT_FILE, OUTPUT_FILE
from termweight.cli.plotting import plot_option
from termweight.cli.reader import Reader
from termweight.defaults import JOBS
from termweight.errors import TermweightError

if TYPE_CHECKING:
    from termweight import Analyzer, Classifier, Corpus, Scheme
    from termweight.learning.evaluation import Evaluation

_TRAINING, _PREDICTING = "Training and testing", "Predicting"
_COUNT = click.IntRange(1)


@layout.command(
    "classify examples/reviews.csv --label label",
    "classify examples/feedback.csv --label topic --keep -o labelled.xlsx",
    "classify examples/reviews.csv --predict examples/notes --why",
    "classify examples/reviews.csv --save reviews.classifier --terms 5",
    "classify --model reviews.classifier --predict examples/notes -o labelled.csv",
)
@click.argument("train", metavar="TRAIN...", nargs=-1)
@click.option("--label", metavar="COLUMN", help="The labels. Default: label, or the sub-folders.")
@layout.option(
    "--label-separator",
    metavar="TEXT",
    heading=_TRAINING,
    help="What parts several labels in one cell.",
)
@click.option("--predict", metavar="INPUT", multiple=True, help="Label these documents.")
@layout.option(
    "--predict-text",
    metavar="COLUMN",
    multiple=True,
    heading=_PREDICTING,
    help="Their text, if not that of --text.",
)
@layout.option(
    "--predict-where",
    metavar="CONDITION",
    multiple=True,
    heading=_PREDICTING,
    help="Filter them, as --where does TRAIN.",
)
@layout.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    metavar="X",
    heading=_PREDICTING,
    help="Give no label that is less sure.",
)
@layout.option(
    "--why", is_flag=True, heading=_PREDICTING, help="Add the terms behind each prediction."
)
@options.keep_option
@layout.option(
    "--terms", type=_COUNT, metavar="N", heading=_TRAINING, help="List the top terms of each class."
)
@layout.option(
    "--folds",
    type=click.IntRange(2),
    default=5,
    metavar="N",
    heading=_TRAINING,
    help="Parts to hold out in turn. Default: 5.",
)
@layout.option(
    "--balanced",
    is_flag=True,
    heading=_TRAINING,
    help="Let small classes count as much as large ones.",
)
@click.option("--save", type=OUTPUT_FILE, metavar="FILE", help="Save the classifier.")
@click.option("--model", type=INPUT_FILE, metavar="FILE", help="Use a saved one, not TRAIN.")
@plot_option("Draw the cross-validated confusion matrix")
@options.formula_options("classify", optional=True)
@options.input_options
@options.analysis_options
@options.pruning_options
@options.output_options()
@options.threads_option
def command(
    train: tuple[str, ...],
    label: str | None,
    label_separator: str | None,
    predict: tuple[str, ...],
    predict_text: tuple[str, ...],
    predict_where: tuple[str, ...],
    min_score: float | None,
    why: bool,
    keep: bool,
    terms: int | None,
    folds: int,
    balanced: bool,
    save: Path | None,
    model: Path | None,
    plot: Path | None,
    scheme: Scheme | None,
    reader: Reader,
    analyzer: Analyzer,
    pruning: dict[str, Any],
    output: Output,
    threads: int | None,
) -> None:
    """Learn labels from examples, and predict them.

    TRAIN is a table with a column of labels, or a folder with a sub-folder for each class. With
    --keep, the result is that table with its blank labels filled in, and with --predict the labels
    of other documents. Otherwise it is a cross-validated report of how often they would be right.
    """
    from termweight import Analyzer, Classifier
    from termweight.filling import filled_in, has_label

    _check_questions(bool(predict) or keep, why, terms)
    if terms and min_score is not None:
        raise TermweightError("--min-score is for predictions and the report, not for --terms.")
    is_filling = keep and not predict
    if predict_where and not predict:
        raise TermweightError("--predict-where filters --predict INPUT, so add that.")
    if predict_where and reader.where and not train:
        raise TermweightError("Without TRAIN, give --where or --predict-where, not both.")
    is_report = not (predict or terms or keep)
    if model is not None:
        trains = train or label or label_separator or balanced or save or plot or scheme or pruning
        if trains or not (predict or terms) or analyzer != Analyzer():
            raise TermweightError(
                "A saved classifier is trained already. Leave out TRAIN and the options for "
                "training, and give --predict INPUT or --terms N."
            )
        classifier = Classifier.load(model).set_params(threads=threads)
    else:
        whole, labels = _examples(reader, train, label, is_filling)
        is_labelled = has_label(whole, labels)
        corpus = whole.take(is_labelled.nonzero()[0]) if is_filling and is_labelled.any() else whole
        formula = scheme or JOBS["classify"].scheme
        classifier = Classifier(analyzer, formula, balanced=balanced, **pruning)
        classifier.set_params(threads=threads, label_separator=label_separator)
    own_text = {"text": list(predict_text)} if predict_text else {}
    where = predict_where or (() if train else None)  # Without TRAIN, --where is for --predict.
    unlabelled = reader.corpus(predict, analyzer, threads, where, **own_text) if predict else None

    evaluation = None
    if is_report or plot:
        evaluation = classifier.cross_validate(corpus, labels, folds, min_score=min_score)
    if model is None and (save or not is_report):
        classifier.fit(corpus, labels)
    if save:
        classifier.save(save)
    if evaluation and plot:
        evaluation.plot(plot)

    if unlabelled is not None:
        result = classifier.classify(unlabelled, min_score=min_score, why=why, keep=keep)
        output.write(result)
        if (left := result.bare["label"].count(None)) or min_score is not None:
            mention(lambda: f"{left:,} left unlabelled")
    elif is_filling:
        result = filled_in(classifier, whole, labels, is_labelled, min_score, why)
        output.write(result)
        left = result.bare["label"].count(None)
        filled = len(whole) - len(corpus) - left
        mention(
            lambda: f"{len(corpus):,} had a label, {filled:,} got one, {left:,} still have none"
        )
    elif terms:
        output.write(classifier.top_terms(terms))
    elif evaluation and output.format == "table":
        output.write_chunks([f"{evaluation}\n".encode()])
    elif evaluation:
        output.write(evaluation.to_table())
    advice = "add --keep to label the others" if is_report and not is_labelled.all() else ""
    summarise(*_summary(classifier, evaluation), f"saved {save}" if save else "", advice)


def _check_questions(predict: bool, why: bool, terms: int | None) -> None:
    if predict and terms:
        raise TermweightError(
            "Give --predict or --terms, not both; nor --terms with --keep. For the terms behind "
            "each prediction, add --why."
        )
    if why and not predict:
        raise TermweightError(
            "--why explains predictions, so add --predict INPUT or --keep. For each class, use "
            "--terms N."
        )


def _examples(
    reader: Reader, train: tuple[str, ...], column: str | None, with_ids: bool
) -> tuple[Corpus, str]:
    """The documents to learn from, and the column that has their labels."""
    from termweight import Analyzer
    from termweight.cells import find_column, require_column
    from termweight.documents.groups import text_as_label

    if not train:
        raise click.UsageError("Name the labelled documents to learn from, or give --model FILE.")
    changes: dict[str, Any] = {} if with_ids else {"id": False}
    corpus = reader.corpus(train, Analyzer(), None, **changes)
    column = column or next((name for name in ("label", "folder") if _has(corpus, name)), None)
    if column is None:
        listed = f" The columns are {', '.join(corpus.columns)}." if corpus.columns else ""
        raise TermweightError(
            "Where are the labels? Name their column with --label, or give a folder with a "
            f"sub-folder for each class.{listed}"
        )
    texts = [find_column(name, corpus.columns) for name in reader.options.get("text", ())]
    if require_column(column, corpus.columns) in texts:
        raise text_as_label(column)
    return corpus, column


def _has(corpus: Corpus, column: str) -> bool:
    from termweight.cells import column_text

    cells = column_text(corpus.column(column)).to_pylist() if column in corpus.columns else []
    return any(map(str.strip, cells))


def _summary(classifier: Classifier, evaluation: Evaluation | None) -> list[str]:
    if evaluation is None:
        classes, terms, result = classifier.classes_, classifier.fitted.describe(), ""
    else:
        classes, terms = evaluation.classes, evaluation.terms
        result = f"accuracy {evaluation.accuracy:.3f} in {evaluation.folds} folds"
    return [f"{len(classes):,} classes", terms, f"scheme {classifier.scheme}", result]
