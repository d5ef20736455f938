"""A matrix's arrays are filled before their length is known."""

import numpy as np
import pytest
from sklearn.feature_extraction import text as reference

from termweight import sklearn as drop_in
from termweight.engine import texts
from termweight.engine.spool import Spool


@pytest.mark.parametrize("documents", [None, 7, 10**15])
def test_it_holds_all_parts_whatever_the_forecast(documents):
    parts = [np.arange(size, dtype=np.int32) for size in (0, 1, 5, 0, 3000, 2, 90_000)]
    spool = Spool(documents, np.int32)
    places = [spool.add(part, 1) for part in parts]
    whole = spool.finish()
    assert whole.flags.owndata
    assert whole.tolist() == np.concatenate(parts).tolist()
    assert [whole[place].tolist() for place in places] == [part.tolist() for part in parts]


@pytest.mark.parametrize("options", [{}, {"min_df": 30}, {"max_features": 3}, {"max_df": 2}])
def test_pruned_rows_overwrite_no_batch_that_still_waits(options, monkeypatch):
    monkeypatch.setattr(texts, "BATCH_BYTES", 2000)
    monkeypatch.setenv("TERMWEIGHT_THREADS", "5")
    rng = np.random.default_rng(0)
    documents = [" ".join(f"w{n}" for n in rng.zipf(1.3, row // 4)) for row in range(1000)]
    ours = drop_in.CountVectorizer(**options).fit_transform(documents)
    expected = reference.CountVectorizer(**options).fit_transform(documents)
    assert ours.nnz == len(ours.indices) == expected.nnz
    assert (ours != expected).nnz == 0
