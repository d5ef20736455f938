import dataclasses
import json
import subprocess
import sys

import pytest

from termweight import Scheme, TermweightError
from termweight.weighting.presets import PRESETS


def test_the_default_is_the_textbook_formula():
    assert Scheme() == Scheme.of("Textbook")
    assert Scheme().formula == "count/length × ln(N/df)"


def test_smart_codes_are_in_base_10_and_may_have_a_query_side():
    scheme = Scheme.of("lnc.ltc")
    assert (scheme.tf, scheme.idf, scheme.norm, scheme.log_base) == ("log", "none", "l2", 10)
    assert scheme.query == Scheme("log", "plain", "l2", 10)
    assert Scheme.of("Lnn").tf == "log-average"


@pytest.mark.parametrize(
    ("name", "query"), [("bm25", "counts"), ("lucene-classic", "counts"), ("cosine", "cosine")]
)
def test_query_side(name, query):
    assert Scheme.of(name).query == Scheme.of(query)


def test_a_name_never_outlives_a_change():
    assert Scheme.of("tidytext").name == "tidytext"
    assert dataclasses.replace(Scheme.of("sklearn"), tf="log").name == "cosine"
    assert Scheme.of("bm25", k1=1.2).name == "tf=bm25 idf=bm25 norm=none k1=1.2"


@pytest.mark.parametrize(
    "scheme", [*PRESETS, "lnc.ltc", Scheme("bm25", "df+1", "pivoted", 3, 0.9, 0.4, 0.1)], ids=str
)
def test_survives_json(scheme):
    scheme = Scheme.of(scheme)
    loaded = Scheme.from_dict(json.loads(json.dumps(scheme.to_dict())))
    assert (loaded, loaded.name) == (scheme, scheme.name)


def test_saved_fields_count_for_more_than_the_saved_name():
    assert Scheme.from_dict(Scheme.of("bm25").to_dict() | {"k1": 2}).k1 == 2


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Scheme.of("sklern"), "Did you mean 'sklearn'.*textbook.*SMART"),
        (lambda: Scheme.of("lxc"), "idf n, t, p"),
        (lambda: Scheme.of(None), "Unknown scheme"),
        (lambda: Scheme.of("bm25", k=1), "Did you mean 'k1'"),
        (lambda: Scheme(tf="logg"), "Did you mean 'log'.*augmented"),
        (lambda: Scheme(idf="smoth"), "Did you mean 'smooth'"),
        (lambda: Scheme(norm="l3"), "pivoted"),
        (lambda: Scheme(log_base=1), "log_base must be e or a number above 1"),
        (lambda: Scheme(log_base="ten"), "log_base must be"),
        (lambda: Scheme(k1=float("nan")), "k1 must be"),
        (lambda: Scheme(b=1.5), "b must be a number from 0 to 1"),
        (lambda: Scheme.from_dict({"tf": "log"}), "saved scheme needs"),
    ],
)
def test_errors_name_the_fix(make, message):
    with pytest.raises(TermweightError, match=message):
        make()


def test_a_scheme_needs_no_numpy_until_it_computes():
    script = "import sys, termweight; termweight.Scheme.of('ltc'); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
