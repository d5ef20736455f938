"""scikit-learn's text vectorizers, with the same results, on termweight's engine."""

from termweight.sklearn.count import CountVectorizer
from termweight.sklearn.tfidf import TfidfVectorizer

__all__ = ["CountVectorizer", "TfidfVectorizer"]
