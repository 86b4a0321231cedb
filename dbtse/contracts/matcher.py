"""The `dbtse.matchers` plugin: a dataclass whose fields are its options."""

from collections.abc import Mapping
from typing import Protocol

from dbtse.contracts.toolkit import Toolkit
from dbtse.errors import InputError
from dbtse.model.corpus import Corpus, Rows
from dbtse.model.stories import Matching

SAMPLE = 1500
"""A corpus of part of the archive still begins with so many rows that are a fair sample of all of it."""
MOST_DAYS = 36_500


class Matcher(Protocol):
    @property
    def days(self) -> int:
        """The furthest apart that a pair may be."""

    def match(self, corpus: Corpus, rows: Rows, toolkit: Toolkit, model: Mapping[str, float]) -> Matching:
        """Match the rows with one another. The rest of the corpus is background, and stays alone.

        `model` is empty, or that of the run to which the rows are being added.
        """


def check_days(days: int) -> None:
    if not 0 <= days <= MOST_DAYS:
        raise InputError(f"days must be between 0 and {MOST_DAYS:,}, not {days}")
