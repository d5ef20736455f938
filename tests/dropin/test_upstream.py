"""Runs the installed scikit-learn's own tests of its vectorizers on ours."""

import re
import subprocess
import sys

RUN = """
import sys, pytest
from sklearn.feature_extraction import text
from termweight.sklearn import CountVectorizer, TfidfVectorizer

class Swap:
    def pytest_collection(self):
        # Only the test module may see our classes: ours are built on the originals.
        originals = text.CountVectorizer, text.TfidfVectorizer
        text.CountVectorizer, text.TfidfVectorizer = CountVectorizer, TfidfVectorizer
        from sklearn.feature_extraction.tests import test_text
        text.CountVectorizer, text.TfidfVectorizer = originals
        assert test_text.TfidfVectorizer is TfidfVectorizer

module = "sklearn.feature_extraction.tests.test_text"
sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", "--pyargs", module], plugins=[Swap()]))
"""


def test_scikit_learns_own_tests_pass(tmp_path):
    run = subprocess.run([sys.executable, "-c", RUN], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-5000:] + run.stderr[-2000:]
    assert int(re.search(r"(\d+) passed", run.stdout)[1]) > 100
