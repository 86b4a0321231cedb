"""Cutting text of any script into words."""

import unicodedata

import regex

# Hangul has spaces, but its particles stick to the word, so it too compares best as bigrams.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTER = r"\p{L}\p{M}\p{N}"
_RUN = regex.compile(rf"([[{_LETTER}]&&[{_UNSPACED}]]+)|([[{_LETTER}]--[{_UNSPACED}]]+)", regex.V1)
_INVISIBLE = regex.compile("[\u00ad\u2060\ufeff]")

LONGEST_WORD = 60
"""Anything longer is an encoded blob, not a word."""


def folded(text: str) -> str:
    """Lower case, with full-width, half-width and decomposed forms made one."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower()


def words(text: str) -> list[str]:
    """Folded words and numbers, with overlapping character bigrams for scripts written without spaces."""
    if text.isascii() and text.isalnum():
        return [text.lower()] if _is_word(text) else []
    found: list[str] = []
    for unspaced, word in _RUN.findall(folded(text)):
        if unspaced:
            found += map(str.__add__, unspaced, unspaced[1:]) if len(unspaced) > 1 else [unspaced]
        elif _is_word(word):
            found.append(word)
    return found


def _is_word(run: str) -> bool:
    return 1 < len(run) <= LONGEST_WORD or (len(run) == 1 and run.isdigit())
