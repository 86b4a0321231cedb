"""The `dbtse.analyzers` plugin."""

from typing import Protocol

DEFAULT_ANALYZER = "auto"


class Analyzer(Protocol):
    def by_word(self, language: str) -> bool:
        """Whether the text may be lower-cased and cut at ASCII spaces and punctuation beforehand.

        If so, `terms` is called once for each distinct piece, which is many times faster.
        """

    def terms(self, text: str, language: str) -> list[str]:
        """The terms of a text, in order and with repeats. Called from several threads at once."""
