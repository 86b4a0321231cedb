from datetime import date
from pathlib import Path

from dbtse.conformance import check_estimator, check_reader

SAMPLE = Path(__file__).parent.parent / "sample.ris"


def test_reader():
    first, *_, last = check_reader("ris", SAMPLE)
    assert (first.source, first.published_on) == ("Harbor Times", date(2016, 6, 29))
    assert first.body.endswith("Portley\nafter a winter in dry dock.")
    assert (last.line, last.published_on) == (26, None)


def test_estimator():
    check_estimator("median", k=5)
