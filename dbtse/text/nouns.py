"""The paper's English analyzer: nouns and proper nouns by a Brill tagger, stemmed."""

from functools import cache, lru_cache
from typing import Any

import regex

from dbtse.errors import PluginError
from dbtse.text.analyzers import English

try:
    from textblob._text import find_tags
    from textblob.en import lexicon
except ImportError:
    raise PluginError("the english-nouns analyzer needs the `nouns` extra: pip install '.[nouns]'") from None

_SENTENCE_END = regex.compile(r"(?<=[.!?])\s+|\n\s*\n")
_TOKEN = regex.compile(r"\w+(?:-\w+)*|['’]\w+|[^\w\s]")


@cache
def _rules() -> dict[str, Any]:
    return {"lexicon": dict(lexicon.items()), "morphology": lexicon.morphology, "context": lexicon.context}


@lru_cache(2**17)
def _stems(noun: str) -> list[str]:
    return English().terms(noun, "en")


class EnglishNouns:
    """Nouns and proper nouns by Brill's lexicon and rules, as in Uejima et al."""

    def by_word(self, language: str) -> bool:
        return False

    def terms(self, text: str, language: str) -> list[str]:
        sentences = filter(None, map(_TOKEN.findall, _SENTENCE_END.split(text)))
        tagged = (pair for sentence in sentences for pair in find_tags(sentence, **_rules()))
        return [stem for word, tag in tagged if tag.startswith("NN") for stem in _stems(word)]
