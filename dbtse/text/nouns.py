"""The paper's English analyzer: nouns and proper nouns by Brill's tagger, stemmed.

TextBlob supplies Brill's lexicon and rules. The contextual rules are applied here, each in turn to a whole
text as Brill does, since TextBlob's loop over every word and rule is ten times slower.
"""

from functools import cache, lru_cache

import numpy as np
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
_BOUNDARY = ["STAART"] * 3
_WORD, _TAG = 0, 1

# For each of a rule's arguments: whether it is a word or a tag, and the offsets at which it may stand.
_TEMPLATES: dict[str, list[tuple[int, ...]]] = {
    "CURWD": [(_WORD, 0)],
    "PREVWD": [(_WORD, -1)],
    "NEXTWD": [(_WORD, 1)],
    "PREV1OR2WD": [(_WORD, -1, -2)],
    "NEXT1OR2WD": [(_WORD, 1, 2)],
    "PREVTAG": [(_TAG, -1)],
    "NEXTTAG": [(_TAG, 1)],
    "PREV2TAG": [(_TAG, -2)],
    "NEXT2TAG": [(_TAG, 2)],
    "PREV1OR2TAG": [(_TAG, -1, -2)],
    "NEXT1OR2TAG": [(_TAG, 1, 2)],
    "PREV1OR2OR3TAG": [(_TAG, -1, -2, -3)],
    "NEXT1OR2OR3TAG": [(_TAG, 1, 2, 3)],
    "SURROUNDTAG": [(_TAG, -1), (_TAG, 1)],
    "PREVBIGRAM": [(_TAG, -2), (_TAG, -1)],
    "NEXTBIGRAM": [(_TAG, 1), (_TAG, 2)],
    "LBIGRAM": [(_WORD, -1), (_WORD, 0)],
    "RBIGRAM": [(_WORD, 0), (_WORD, 1)],
    "WDPREVTAG": [(_TAG, -1), (_WORD, 0)],
    "WDNEXTTAG": [(_WORD, 0), (_TAG, 1)],
    "WDAND2AFT": [(_WORD, 0), (_WORD, 2)],
    "WDAND2TAGBFR": [(_TAG, -2), (_WORD, 0)],
    "WDAND2TAGAFT": [(_WORD, 0), (_TAG, 2)],
}


@cache
def _rules() -> list[list[str]]:
    return [rule for rule in lexicon.context if rule[2] in _TEMPLATES]


@lru_cache(2**18)
def _likeliest_tag(word: str, opens_sentence: bool) -> str:
    tokens = [word] if opens_sentence else ["the", word]
    return find_tags(tokens, lexicon, morphology=lexicon.morphology)[-1][1]


def tagged(text: str) -> list[tuple[str, str]]:
    """Each word with its Penn Treebank tag."""
    words, first = list(_BOUNDARY), list(_BOUNDARY)
    for sentence in map(_TOKEN.findall, _SENTENCE_END.split(text.replace("’", "'"))):
        words += sentence + _BOUNDARY
        first += [_likeliest_tag(word, place == 0) for place, word in enumerate(sentence)] + _BOUNDARY
    names = list({*words, *first, *(rule[1] for rule in _rules())})
    code = {name: number for number, name in enumerate(names)}
    seen = np.array([[code[word] for word in words], [code[tag] for tag in first]])
    inside = np.flatnonzero(seen[_TAG] != code[_BOUNDARY[0]])
    for old, new, template, *arguments in _rules():
        conditions = list(zip(_TEMPLATES[template], arguments, strict=False))
        if all(argument in code for _, argument in conditions):
            places = inside if old == "*" else np.flatnonzero(seen[_TAG] == code.get(old, -1))
            for (layer, *offsets), argument in conditions:
                places = places[(seen[layer][np.add.outer(offsets, places)] == code[argument]).any(axis=0)]
            seen[_TAG, places] = code[new]
    return [(names[word], names[tag]) for word, tag in seen[:, inside].T.tolist()]


@lru_cache(2**17)
def _stems(noun: str) -> list[str]:
    return English().terms(noun, "en")


class EnglishNouns:
    """Nouns and proper nouns by Brill's tagger, as in Uejima et al."""

    def by_word(self, language: str) -> bool:
        return False

    def terms(self, text: str, language: str) -> list[str]:
        return [stem for word, tag in tagged(text) if tag.startswith("NN") for stem in _stems(word)]
