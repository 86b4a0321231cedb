from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from babel.dates import format_date
from hypothesis import example, given, settings
from hypothesis import strategies as st
from reading import json_lines, read

from dbtse.errors import InputError
from dbtse.readers.dates import OrderNeeded, Unreadable, parse_date

DAY = date(2016, 6, 29)
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
days = st.dates(date(1971, 1, 1), date(2024, 12, 31))


def article(folder, **row):
    return read(folder, "a.jsonl", json_lines({"title": "Ferry returns", **row}))[0][0]


@pytest.mark.parametrize(
    "written",
    [
        *("2016/6/29 15:07:41", "20160629", 20160629, "29 Jun 2016", "June 29, 2016 Wednesday"),
        *("2016年6月29日", "平成28年6月29日", "29. Juni 2016", "1467212861", 1467212861000, 1467212861.5),
        *(
            "２０１６年６月２９日（水）午後3時07分",
            "2016년 6월 29일",
            "29 de junio de 2016",
            "29 июня 2016 г.",
        ),
        *("June 29th, 2016 at 11:07 p.m. EDT", "29-Jun-16", "6/29/2016", "29.06.2016", "42550", "42550.75"),
        *("29 juin 2016 à 10h30", "June 29, 2016 5pm", "2016-W26-3"),
        *("20160629150741", "2016-06-29T23:59:60Z", "Wed Jun 29 02:00:00 +0000 2016", "10:30, 29 June 2016"),
        *("29-JUN-2016 11:35:01.50", "2016-06-29 10:00:00 UTC", "15:07 29-06-2016", "10:30 Jun 29, 2016"),
    ],
)
def test_one_day_however_it_is_written(tmp_path, written):
    found = article(tmp_path, date=written)
    assert (found.published_on, found.date_origin, found.date_written) == (DAY, "column", str(written))


@pytest.mark.parametrize("zone", ["+0900", "JST", "GMT+9", "+09:00", "+0900 (JST)"])
def test_the_day_is_the_publishers_and_the_instant_is_kept(tmp_path, zone):
    found = article(tmp_path, date=f"Wed, 29 Jun 2016 02:00:00 {zone}")
    assert (found.published_on, found.published_at) == (DAY, datetime(2016, 6, 28, 17, tzinfo=UTC))


@pytest.mark.parametrize("written", ["2016-06-29T02:00:00", "29 Jun 2016 02:00 IST"])
def test_no_instant_is_made_up_without_a_sure_offset(written):
    assert parse_date(written)[:3] == (DAY, DAY, None)


def column(folder, *written, **options):
    rows = "".join(f"Story {n},{value}\n" for n, value in enumerate(written))
    return [a.published_on for a in read(folder, "a.csv", "title,date\n" + rows, **options)[0]]


def test_one_order_for_the_whole_column_however_late_the_evidence(tmp_path):
    assert column(tmp_path, *["04.03.2020"] * 3000, "23.03.2020")[0] == date(2020, 3, 4)
    assert column(tmp_path, "04/03/2020", "03/23/2020")[0] == date(2020, 4, 3)


@pytest.mark.parametrize(
    "written", [("04.03.2020", "05.06.2020"), ("04/03/2020", "23/03/2020", "03/23/2020"), ("21/03/20",)]
)
def test_a_column_that_settles_no_order_is_refused(tmp_path, written):
    with pytest.raises(InputError, match="--date-order dmy"):
        column(tmp_path, *written)


def test_date_order_leaves_iso_dates_alone(tmp_path):
    assert column(tmp_path, "2024-11-06", "04/03/2020", date_order="dmy") == [
        date(2024, 11, 6),
        date(2020, 3, 4),
    ]


@pytest.mark.parametrize(
    ("written", "first", "last"),
    [
        *((month, date(2019, 3, 1), date(2019, 3, 31)) for month in ("March 2019", "2019-03", "2019年3月")),
        *((year, date(2019, 1, 1), date(2019, 12, 31)) for year in ("2019", 2019.0)),
    ],
)
def test_a_month_or_a_year_only_bounds(tmp_path, written, first, last):
    found = article(tmp_path, date=written)
    assert (found.published_on, found.not_before, found.not_after) == (None, first, last)


@pytest.mark.parametrize(
    "written",
    [
        *(
            "",
            None,
            "None",
            "null",
            "NaT",
            "N/A",
            "0000-00-00",
            "0000-00-00 00:00:00",
            "0001-01-01T00:00:00Z",
        ),
        *(0, "1970-01-01T00:00:00Z", "1970-01-17 23:33:32", "Thu, 01 Jan 1970 00:00:00 GMT"),
        "1969-12-31T19:00:00-05:00",
    ],
)
def test_placeholders_are_undated_and_not_doubted(tmp_path, written):
    [found], intake = read(tmp_path, "a.jsonl", json_lines({"title": "x", "date": written}))
    assert (found.published_on, found.not_after, intake.doubts.counts) == (None, None, {})


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        *((written, "in the future") for written in ("2082-01-05", "9999-12-31")),
        ("2020-05-01", "later than the crawl"),
        ("0201-05-01", "before 1600"),
        *(
            (w, "not readable as a date")
            for w in ("3 days ago", "June 29", "2016-02-30", "1467212", "Q3 2019", "2016 June 5 10h")
        ),
    ],
)
def test_a_date_that_cannot_be_true_is_counted_and_kept_as_written(tmp_path, written, cause):
    row = {"title": "x", "date": written, "fetched_at": "2020-03-01T10:00:00Z"}
    [found], intake = read(tmp_path, "a.jsonl", json_lines(row))
    assert (found.published_on, found.date_written, intake.doubts.counts) == (None, written, {cause: 1})


@pytest.mark.parametrize(("name", "origin"), [("fetched_at", "crawl"), ("date_modified", "modified")])
def test_a_crawl_or_an_edit_is_only_an_upper_bound(tmp_path, name, origin):
    found = article(tmp_path, **{name: "2016-06-29 08:00:00"})
    assert (found.published_on, found.not_after, found.date_origin) == (None, DAY, origin)


def test_the_url_dates_an_article_that_has_no_other_date(tmp_path):
    url = "https://harbor.example/2016/06/29/ferry"
    found = article(tmp_path, url=url)
    assert (found.published_on, found.date_origin) == (DAY, "url")
    assert article(tmp_path, url=url, date="2016-07-01").published_on == date(2016, 7, 1)
    assert article(tmp_path, url="https://harbor.example/2016/06/29-ferries").published_on is None


@quick
@given(
    days,
    st.sampled_from(
        [
            "en",
            "en_GB",
            "de",
            "fr",
            "es",
            "pt",
            "it",
            "nl",
            "ru",
            "pl",
            "tr",
            "id",
            "ja",
            "ko",
            "zh",
            "sv",
            "el",
        ]
    ),
)
def test_long_forms_of_many_languages_round_trip(day, locale):
    written = format_date(day, "full", locale)
    if "listopada" not in written:  # November in Polish, October in Croatian
        assert parse_date(written).first == day


@quick
@given(st.datetimes(datetime(1974, 1, 1), datetime(2024, 12, 31)), st.integers(-48, 56))
def test_instants_round_trip(moment, quarter_hours):
    moment = moment.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarter_hours)))
    for written in (moment.isoformat(), format_datetime(moment)):
        assert parse_date(written)[:3] == (moment.date(), moment.date(), moment)
    assert parse_date(str(int(moment.timestamp()))).instant == moment


@quick
@given(days)
def test_numeric_forms_are_read_rightly_or_not_at_all(day):
    for written, order in ((f"{day:%d/%m/%Y}", "dmy"), (f"{day:%m/%d/%Y}", "mdy")):
        assert parse_date(written, order).first == day
        if day.day <= 12 and day.day != day.month:
            with pytest.raises(OrderNeeded):
                parse_date(written)
        else:
            assert parse_date(written).first == day


@quick
@given(st.text("0123456789 -/.:+TZ年月日JunMar٣²", max_size=30) | st.text(max_size=20))
@example("9999-12-31T23:59:59-23:59")
@example("9" * 90)
def test_any_text_is_read_or_refused_without_a_crash(text):
    try:
        period = parse_date(text)
    except (Unreadable, OrderNeeded):
        return
    assert period is None or period.first <= period.last


def test_the_zero_of_a_spreadsheet_or_database_is_no_date(tmp_path):
    written = ("1899-12-30", "1900-01-01 00:00:00.000", "1753-01-01", "1900-01-02")
    assert column(tmp_path, *written) == [None, None, None, date(1900, 1, 2)]
    assert article(tmp_path, date="1900").not_before == date(1900, 1, 1)
