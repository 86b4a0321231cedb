"""The built-in analyzers, and the default that picks one by each article's language."""

import re
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import Stemmer

from dbtse.contracts.analyzer import Analyzer
from dbtse.text.stop_words import stop_words
from dbtse.text.words import LONGEST_WORD, folded, words

_UNSPACED_LANGUAGES = frozenset({"zh", "yue", "wuu", "ja", "th", "lo", "km", "my", "bo", "dz"})
_NORWEGIAN = {"nb": "no", "nn": "no"}

# Neither a Snowball stemmer nor a MeCab tagger may be shared between threads.
_per_thread = threading.local()


def _thread_own(name: str, create: Callable[[str], Any]) -> Any:
    own = _per_thread.__dict__
    if name not in own:
        own[name] = create(name)
    return own[name]


@cache
def _has_stemmer(language: str) -> bool:
    try:
        Stemmer.Stemmer(language)
    except (KeyError, UnicodeError):
        return False
    return True


def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, maxCacheSize=0)


class Bigrams:
    """Character bigrams for scripts without spaces, and unstemmed words for the rest."""

    def by_word(self, language: str) -> bool:
        return language not in _UNSPACED_LANGUAGES

    def terms(self, text: str, language: str) -> list[str]:
        return words(text)


class Snowball(Bigrams):
    """Words less stop words, stemmed where Snowball knows the article's language."""

    def terms(self, text: str, language: str) -> list[str]:
        language = _NORWEGIAN.get(language, language)
        stop = stop_words(language)
        kept = [word for word in words(text) if word not in stop]
        if not kept or not _has_stemmer(language):
            return kept
        return [stem for stem in _thread_own(language, _stemmer).stemWords(kept) if stem]


class English(Snowball):
    """English stop words and stemming, whatever the article's language."""

    def terms(self, text: str, language: str) -> list[str]:
        return super().terms(text, "en")


def _tagger(name: str) -> Any:
    import fugashi
    import ipadic

    # Each line is a word and its part of speech, so that one regex can pick the words out.
    formats = r"--node-format='%m\t%f[0,1]\n' --unk-format='%m\t未知語\n' --eos-format='\n'"
    return fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} {formats}")


class Japanese:
    """Nouns and unknown words by MeCab and IPAdic, less pronouns and dependent nouns."""

    _KEPT = re.compile(rf"^(\w{{1,{LONGEST_WORD}}})\t(?:未知語|名詞\t(?!非自立|代名詞))", re.MULTILINE)
    # MeCab's time grows with the square of an unbroken run of one script.
    _PASSAGE = re.compile(r"[^。\n]{1,1000}")

    def by_word(self, language: str) -> bool:
        return False

    def terms(self, text: str, language: str) -> list[str]:
        parse = _thread_own("mecab", _tagger).parse
        return self._KEPT.findall("\n".join(map(parse, self._PASSAGE.findall(folded(text)))))


class ByLanguage:
    """The default: `japanese` for Japanese, `bigrams` for other unspaced scripts, else `snowball`."""

    def for_language(self, language: str) -> Analyzer:
        if language == "ja":
            return Japanese()
        return Bigrams() if language in _UNSPACED_LANGUAGES else Snowball()

    def by_word(self, language: str) -> bool:
        return self.for_language(language).by_word(language)

    def terms(self, text: str, language: str) -> list[str]:
        return self.for_language(language).terms(text, language)
