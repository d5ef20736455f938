import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from termweight import Corpus, TermweightError

TEXTS = ["red tea", "hot soup"]


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_columns_come_from_any_kind_of_table(kind):
    corpus = Corpus(TEXTS, columns=kind({"Year": [2020, 2021], "shop": ["a", "b"]}))
    assert corpus.column(" year").to_pylist() == [2020, 2021]
    assert corpus.column("shop").to_pylist() == ["a", "b"]


def test_a_column_named_by_a_number():
    assert Corpus(TEXTS, columns={0: [5, 6]}).column(0).to_pylist() == [5, 6]


def test_columns_need_names():
    with pytest.raises(TermweightError, match="columns must map"):
        Corpus(TEXTS, columns=[5, 6])


def test_ids_need_an_order():
    with pytest.raises(TermweightError, match="ids must be a list"):
        Corpus(TEXTS, ids={"a", "b"})
