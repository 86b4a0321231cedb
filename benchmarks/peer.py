"""The script that a user would write instead: python benchmarks/peer.py ARTICLES.jsonl

scikit-learn's TF-IDF, then the date of the nearest dated article. It stores nothing.
"""

import csv
import json
import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

with Path(sys.argv[1]).open(encoding="utf-8") as file:
    rows = list(map(json.loads, file))
known = [n for n, row in enumerate(rows) if row["published_at"]]
unknown = [n for n, row in enumerate(rows) if not row["published_at"]]
tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype="float32")
matrix = tfidf.fit_transform(row["title"] + " " + row["body"] for row in rows)
_, nearest = NearestNeighbors(metric="cosine", n_jobs=-1).fit(matrix[known]).kneighbors(matrix[unknown], 1)
days = (rows[known[place]]["published_at"][:10] for (place,) in nearest)
csv.writer(sys.stdout).writerows(zip((rows[n]["id"] for n in unknown), days, strict=True))
