"""Small tables give the same rows however they were saved, or say what is ambiguous."""

import csv
import io
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infoflow.errors import InputError
from infoflow.ingest.listings import read_listing
from infoflow.ingest.side_tables import read_labels, read_prices, read_universe
from tests.ingest.reading import read, utc


def as_csv(table, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(table)
    return text.getvalue()


def as_workbook(table):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in table:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


SAVED = {
    "clean": as_csv,
    "bom": lambda table: as_csv(table).encode("utf-8-sig"),
    "crlf": lambda table: as_csv(table, lineterminator="\r\n"),
    "semicolons": lambda table: as_csv(table, delimiter=";"),
    "tabs": lambda table: as_csv(table, delimiter="\t"),
    "windows-1252": lambda table: as_csv(table).encode("cp1252"),
    "utf-16": lambda table: as_csv(table, delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "xlsx": as_workbook,
    "header case": lambda table: as_csv([[f" {name.replace('_', ' ').title()} " for name in table[0]], *table[1:]]),
    "title row": lambda table: as_csv([["Export of 31 July, 2025"], [], *table]),
    "empty rows": lambda table: as_csv([table[0], [""] * len(table[0]), *table[1:], [], [""] * len(table[0])]),
}
TABLES = {
    "listing": (
        read_listing,
        [
            ["id", "tickers", "released_at", "title", "file"],
            ["007", "WOM KOA", "2025-07-03 09:30", 'Café’s "result"; up, £5m', "docs/007.pdf"],
        ],
        {
            "announcement_id": "007",
            "tickers": ["KOA", "WOM"],
            "released_at": utc("2025-07-02 23:30"),
            "title": 'Café’s "result"; up, £5m',
            "document": "asx/2025/docs/007.pdf",
        },
    ),
    "labels": (
        read_labels,
        [["announcement_id", "story_id", "annotator", "link", "first", "back"], ["007", "s1", "Zoë", "1", "0", ""]],
        {"announcement_id": "007", "annotator": "Zoë", "is_link": True, "is_first": False, "is_back": None},
    ),
    "universe": (
        read_universe,
        [["ticker", "from", "to"], ["WOM", "2025-07-03", ""]],
        {"ticker": "WOM", "from_date": date(2025, 7, 3), "to_date": None},
    ),
    "prices": (
        read_prices,
        [["ticker", "date", "close"], ["WOM", "2025-07-03", "1.25"]],
        {"ticker": "WOM", "date": date(2025, 7, 3), "close": 1.25},
    ),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("kind", TABLES)
def test_every_table_reads_the_same_however_it_was_saved(kind, way):
    reader, table, expected = TABLES[kind]
    assert read(reader, SAVED[way](table)).select(*expected, "reason").to_dicts() == [expected | {"reason": None}]


def listed(**cells):
    row = {"id": "1", "tickers": "WOM", "released_at": "2025-07-03 09:30", "file": ""} | cells
    return read(read_listing, as_csv([row, row.values()])).row(0, named=True)


@pytest.mark.parametrize("written", ["wom", "WOM.AX", "wom.ax", "ASX:WOM", "ASX: WOM", "WOM, WOM.AX"])
def test_tickers_become_bare_codes(written):
    assert listed(tickers=written)["tickers"] == ["WOM"]


@pytest.mark.parametrize(
    "written",
    [
        "03/07/2025 14:05",
        "3/7/25 2:05 PM",
        "03.07.2025 14:05:00",
        "3 Jul 2025 2:05pm",
        "2025-07-03T04:05:00Z",
        "2025-07-03T14:05:00+1000",
        "2025-07-03 14:05 AEST",
    ],
)
def test_times_are_day_first_and_in_the_exchanges_zone(written):
    assert listed(released_at=written)["released_at"] == utc("2025-07-03 04:05")


def test_a_workbooks_own_dates_and_numbers_are_read():
    saved = as_workbook([["id", "tickers", "released_at"], [1234, "WOM", datetime(2025, 7, 3, 14, 5)]])
    assert read(read_listing, saved).select("announcement_id", "released_at").rows() == [
        ("1234", utc("2025-07-03 04:05"))
    ]


def test_backslashes_in_a_path_are_folders():
    assert listed(file="July\\1.pdf")["document"] == "asx/2025/July/1.pdf"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"released_at": "2025-04-06 02:30"}, "came twice in Australia/Sydney"),
        ({"released_at": "2025-10-05 02:30"}, "clocks went forward"),
        ({"released_at": "2025-07-03"}, "no time of day"),
        ({"released_at": "45841.58"}, "serial number"),
        ({"released_at": "07/31/2025 10:00"}, "month first"),
        ({"id": "2.92403E+12"}, "damaged by a spreadsheet"),
        ({"tickers": "NYSE:WOM"}, "is not written like"),
        *(({"file": path}, "outside its dump") for path in ("../2024/1.pdf", "/srv/1.pdf", "C:\\dumps\\1.pdf")),
    ],
)
def test_an_ambiguous_or_damaged_value_is_rejected_with_its_cause(cells, cause):
    assert cause in listed(**cells)["reason"]


def test_a_file_written_month_first_is_refused_rather_than_half_misread():
    text = "ticker,date,close\nWOM,07/03/2025,1\nWOM,07/31/2025,2\n"
    with pytest.raises(InputError, match=r"line 3.*month first"):
        read(read_prices, text)
    american = read(read_prices, text, settings="exchange.day_first = false")
    assert american["date"].to_list() == [date(2025, 7, 3), date(2025, 7, 31)]


def test_flags_may_be_words():
    written = ["yes", "No", "TRUE", "false", "1.0", "perhaps"]
    text = "announcement_id,story_id,annotator,link\n" + "".join(f"1,s{word},Ada,{word}\n" for word in written)
    found = read(read_labels, text)
    assert found["is_link"].to_list() == [True, False, True, False, True, None]
    assert found["reason"].to_list() == [None] * 5 + ["link is 'perhaps', and not 1, 0, yes, no or empty"]


def test_a_comma_in_a_price_is_read_as_its_column_uses_it():
    def closes(*written):
        lines = (f"WOM;2025-07-0{day};{price}\n" for day, price in enumerate(written, 1))
        return read(read_prices, "ticker;date;close\n" + "".join(lines))

    assert closes("1,234", "0,5")["close"].to_list() == [1.234, 0.5]
    assert closes("1,234", "$0.5")["close"].to_list() == [1234, 0.5]
    assert "ambiguous" in closes("1,234")["reason"][0]


def test_a_damaged_row_costs_only_itself_and_is_named_by_its_line():
    text = 'id,tickers,released_at,title\n1,WOM,2025-07-03 09:30,"Two\nlines"\n2,WOM,2025-07-03 09:30,Up, again\n'
    found = read(read_listing, text + '3,WOM,2025-07-03 09:30,"Open\n4,WOM,2025-07-03 09:30,Fine\n')
    assert [(line, reason is None) for line, reason in found.select("line", "reason").rows()] == [
        (2, True),
        (4, False),
        (5, False),
        (6, True),
    ]


def test_a_field_or_a_table_past_its_limit_is_refused():
    text = f"id,tickers,released_at,title\n1,WOM,2025-07-03 09:30,{'x' * 2**21}\n2,WOM,2025-07-03 09:30,Fine\n"
    reasons = read(read_listing, text, settings="limits.csv_field_mb = 1")["reason"].to_list()
    assert reasons == ["a field is over the limit of 1 MB (csv_field_mb in [limits])", None]
    with pytest.raises(InputError, match="over 1 MB"):
        read(read_listing, text, settings="limits.table_mb = 1")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.text("ab é’€,;\t|\"'\n", min_size=1).filter(str.strip), min_size=1, max_size=4),
    st.sampled_from(sorted(SAVED)),
)
def test_any_title_survives_any_way_of_saving(titles, way):
    table = [["id", "tickers", "released_at", "title"], *(["1", "WOM", "2025-07-03 09:30", each] for each in titles)]
    assert read(read_listing, SAVED[way](table))["title"].to_list() == [" ".join(each.split()) for each in titles]
