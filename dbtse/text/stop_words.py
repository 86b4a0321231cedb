"""Words too common to tell one article from another."""

from functools import cache

# Function words only: the stopwords-iso list for English also drops words such as "bill" and "fire".
_ENGLISH = """
about above across after again against all almost along already also although always am among an and another
any anyone anything are aren around as at be became because become been before being below between both but by
can cannot could couldn did didn do does doesn doing don done down during each either else enough even ever
every few for from further get got had hadn has hasn have haven having he her here hers herself him himself
his how however if in into is isn it its itself just least less ll many me might more most much must my myself
neither never no nor not now of off often on once one only onto or other others our ours ourselves out over
own per rather re said same say says shall she should shouldn since so some someone something still such than
that the their theirs them themselves then there therefore these they this those though through thus to too
toward towards under until up upon us ve very via was wasn we well were weren what whatever when where whether
which while who whom whose why will with within without would wouldn yet you your yours yourself
"""


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return frozenset(_ENGLISH.split())
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))
