"""Seeded archives whose answers are known, made of nonsense words."""

import json
import random
from datetime import date, timedelta

from dbtse.model.article import Article
from dbtse.pipeline.store import store_articles

START = date(2021, 3, 1)


def news(events=30, reports=6, *, seed=0, first=0, topics=3, undated=3):
    """Event n happens on day 3n in topic n % topics. Every `undated`-th report has lost its date."""
    rng = random.Random(seed)
    articles = []
    for event in range(first, first + events):
        day = (START + timedelta(3 * event)).isoformat()
        for report in range(reports):
            own = [f"e{event}x{n}" for n in rng.sample(range(12), 9)]
            topical = [f"t{event % topics}x{rng.randrange(25)}" for _ in range(20)]
            filler = [f"w{int(rng.paretovariate(0.5)) % 3000}x" for _ in range(30)]
            articles.append(
                {
                    "id": f"e{event}r{report}",
                    "source": f"outlet{report}",
                    "title": " ".join(own[:4]),
                    "body": " ".join(own + topical + filler),
                    "published_at": None if undated and report % undated == undated - 1 else day,
                    "topic": f"topic{event % topics}" if event < topics and report == 0 else None,
                    "language": "en",
                    "truth": day,
                }
            )
    return articles


def store(archive, articles, **options):
    def article(given):
        day = given.get("published_at")
        fields = {key: given[key] for key in Article._fields if key in given and key != "published_at"}
        return Article(external_id=given.get("id"), published_on=day and date.fromisoformat(day), **fields)

    return store_articles(archive, map(article, articles), **options)


def write(path, articles):
    """As JSON Lines, without the answers."""
    lines = (json.dumps({key: value for key, value in a.items() if key != "truth"}) for a in articles)
    path.write_text("\n".join(lines) + "\n")
    return path
