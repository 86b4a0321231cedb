"""Identifying the language of an article that came without one."""

import re
from functools import cache
from typing import Any

UNKNOWN = "und"

_SAMPLE = 400
_TOO_FEW_WORDS = 3
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]")
_ENGLISH = frozenset(("the", "and", "that", "with", "from", "have", "said", "which", "were", "been", "this"))
# A headline is little evidence, and one that is misjudged is stemmed unlike its neighbours. So a
# language must beat English, or be widely published, by these margins of log-likelihood.
_HEAD_START = {
    "en": 12.0,
    **dict.fromkeys(("es", "de", "fr", "pt", "it", "ru", "ar", "zh", "id", "nl", "hi"), 6.0),
}


def identify(title: str, body: str) -> str:
    """Depends on this text alone, so the answer is the same in any order of loading."""
    sample = f"{title[:_SAMPLE]} {body[:_SAMPLE]}"
    words = sample.lower().split()
    if not words:
        return UNKNOWN
    if not sample.isascii() and len(_KANA.findall(sample)) * 10 > len(sample):
        return "ja"
    if len(_ENGLISH.intersection(words)) >= 2 and sum(map(_ENGLISH.__contains__, words)) * 16 > len(words):
        return "en"
    if not any(map(str.isalpha, sample)):
        return UNKNOWN
    if sample.isascii() and len(words) <= _TOO_FEW_WORDS:
        return "en"
    # The model's three-letter labels are varieties, such as Pidgin, that claim ordinary short texts.
    likeliest = [ranked for ranked in _model().rank(sample.lower())[:16] if len(ranked[0]) == 2] or [
        (UNKNOWN, 0)
    ]
    return max(likeliest, key=lambda ranked: ranked[1] + _HEAD_START.get(ranked[0], 0))[0]


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
