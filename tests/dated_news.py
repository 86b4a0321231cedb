"""Planted news for dating: events that fade over a few days, some of whose reports name their weekday."""

import random
from datetime import date, timedelta

START = date(2021, 3, 1)


def dated_news(events=150, days=200, *, dated=0.3, seed=0, start=START, weekdays=0.6, first=0):
    """`truth` is each article's day, and `published_at` has it for a share of them."""
    rng = random.Random(seed)
    articles = []
    for event in range(first, first + events):
        begins = start + timedelta(rng.randrange(days))
        for report in range(rng.choice([1, 2, 4, 8, 10])):
            day = begins + timedelta(int(rng.expovariate(0.6)))
            words = [f"e{event}x{n}" for n in rng.sample(range(14), 7)]
            words += [f"w{int(rng.paretovariate(0.4)) % 2000}x" for _ in range(25)]
            rng.shuffle(words)
            said = f"said on {day:%A} " if rng.random() < weekdays else ""
            named = f" held on {day - timedelta(rng.randrange(4)):%B %d}" if rng.random() < 0.25 else ""
            quote = " ".join(f"q{event}x{n}" for n in range(8)) if rng.random() < 0.6 else ""
            articles.append(
                {
                    "id": f"e{event}r{report}",
                    "source": f"outlet{rng.randrange(4)}",
                    "title": " ".join(words[:4]),
                    "body": f"{' '.join(words[4:9])} {said}{' '.join(words[9:])}{named} {words[0]} {quote}",
                    "language": "en",
                    "published_at": day.isoformat() if rng.random() < dated else None,
                    "truth": day.isoformat(),
                }
            )
    return articles
