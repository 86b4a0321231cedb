"""Planted news in made-up words: each event has words of its own, of which each report uses some."""

import itertools
import random
from datetime import date, timedelta

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]


def on(day):
    return None if day is None else (date(2024, 3, 1) + timedelta(day)).isoformat()


class Newsroom:
    def __init__(self, seed=0):
        self.random = random.Random(seed)
        self.common = self.words(400)
        self.articles = []
        self.events = {}
        self.numbers = itertools.count()

    def words(self, count):
        return ["".join(self.random.choices(SYLLABLES, k=4)) for _ in range(count)]

    def report(self, event, source, day, id=None, footer="", **fields):
        own = self.events.setdefault(event, self.words(30))
        body = [*self.random.sample(own, 20), *self.random.choices(self.common, k=25)]
        self.random.shuffle(body)
        article = {
            "id": id or f"{event}-{source}-{next(self.numbers)}",
            "source": source,
            "published_at": on(day),
            "title": " ".join(self.random.sample(own[:8], 6)),
            "body": f"{' '.join(body)}\n\n{footer}",
            "language": "en",
            "story": event,
            **fields,
        }
        self.articles.append(article)
        return article

    def fill(self, days, sources="abc", shared=2, alone=2, **fields):
        """Each day, some events that every outlet reports, and some that one does."""
        start = len(self.articles)
        for day in days:
            for number, source in itertools.product(range(shared), sources):
                self.report(f"s{day}.{number}", source, day, id=f"s{day}.{number}{source}", **fields)
            for number, source in itertools.product(range(alone), sources):
                self.report(f"x{day}.{number}{source}", source, day, id=f"x{day}.{number}{source}", **fields)
        return self.articles[start:]


def grouped(names, labels):
    groups = {}
    for name, label in zip(names, labels, strict=True):
        groups.setdefault(label, set()).add(name)
    return {frozenset(group) for group in groups.values()}


def planted(articles):
    return grouped([a["id"] for a in articles], [a["story"] for a in articles])


def stored(query):
    return grouped(*zip(*query("SELECT external_id, story_id FROM dbtse.current_stories"), strict=True))
