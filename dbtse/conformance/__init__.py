"""Checks for a plugin's own test suite. They need no database, and raise AssertionError with the cause."""

from dbtse.conformance.checks import check_analyzer, check_estimator, check_matcher, check_reader
from dbtse.conformance.corpora import corpus_of, toolkit_for

__all__ = ["check_analyzer", "check_estimator", "check_matcher", "check_reader", "corpus_of", "toolkit_for"]
