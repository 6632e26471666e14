import json

import pytest

from infoflow.errors import InputError
from infoflow.ingest.listings import read_listing
from tests.ingest.reading import LOAD_LISTINGS, put, read, rows, utc

SHOWN = ("announcement_id", "tickers", "released_at", "title", "price_sensitive", "document")
AT = "2025-07-03T09:30:00+10:00"


def test_the_web_table_gets_ids_that_overlapping_copies_share():
    header = "ASX Code,Date,Price sens.,Headline\n"
    row = "WOM,22/07/2025  7:26 pm,Â,Quarterly report  2  pages  207.9KB\n"
    alone, second = read(read_listing, header + row), read(read_listing, f"{header}KOA,22/07/2025 7:26 pm,,Up\n{row}")
    assert alone.select(SHOWN[1:5]).rows() == [(["WOM"], utc("2025-07-22 09:26"), "Quarterly report", None)]
    assert alone["announcement_id"][0] == second["announcement_id"][1] != second["announcement_id"][0]


def test_legacy_json_takes_its_ticker_from_the_files_name():
    item = {"id": "0242", "document_release_date": "2025-09-17T13:58:43+1000", "header": "Up", "market_sensitive": True}
    assert read(read_listing, json.dumps({"data": [item]}), "asx/2025/WOM.json").select(SHOWN).rows() == [
        ("0242", ["WOM"], utc("2025-09-17 03:58:43"), "Up", True, "asx/2025/0242.pdf")
    ]


def test_research_json_takes_its_ticker_from_the_symbol():
    item = {"documentKey": "29-03-3A7", "date": "2025-09-17T03:58:43.000Z", "headline": "Up", "isPriceSensitive": False}
    text = json.dumps({"data": {"symbol": "WOM", "items": [item]}})
    assert read(read_listing, text, "asx/2025/research.json").select(SHOWN).rows() == [
        ("29-03-3A7", ["WOM"], utc("2025-09-17 03:58:43"), "Up", False, "asx/2025/29-03-3A7.pdf")
    ]


def test_an_unknown_layout_shows_its_columns_and_a_mapping_that_loads_it():
    text = "Ref,Stock,Lodged,Subject\n7,WOM,2025-07-03 09:30,Up\n"
    with pytest.raises(InputError, match="Columns found: 'Ref', 'Stock', 'Lodged', 'Subject'") as refusal:
        read(read_listing, text)
    mapping = "[listing]" + str(refusal.value).split("[listing]")[1]
    assert read(read_listing, text, settings=mapping).select(SHOWN).rows() == [
        ("7", ["WOM"], utc("2025-07-02 23:30"), "Up", None, "asx/2025/7.pdf")
    ]


def test_a_metadata_file_beside_each_document_loads_through_a_mapping(dumps, infoflow):
    put(dumps, "asx/2025/007.meta", "Code: WOM\r\nDay: 03/07/2025\r\nTime: 09:30\r\nSubject: Quarterly\r\n  report\r\n")
    put(dumps, "asx/2025/007.pdf", "pdf")
    infoflow.configure('[listing]\ntickers = "Code"\nreleased_at = "Day"\ntime = "Time"\ntitle = "Subject"')
    infoflow.run_stages(dumps, *LOAD_LISTINGS)
    assert rows(infoflow, "listed", *SHOWN) == [
        ("007", ["WOM"], utc("2025-07-02 23:30"), "Quarterly report", None, "asx/2025/007.pdf")
    ]


def test_two_rows_with_one_id_are_one_announcement_and_overlaps_duplicate_nothing(dumps, infoflow):
    dumps.announcement("1", "WOM", AT, "Merger")
    dumps.announcement("1", "KOA", AT, "Merger")
    dumps.announcement("1", "WOM", AT, "Merger", listing="asx/2025/again.csv")
    dumps.announcement("1", "EMU", "2025-09-03T09:30:00+10:00", "Something else")
    infoflow.run_stages(dumps, *LOAD_LISTINGS)
    assert rows(infoflow, "listed", "announcement_id", "tickers") == [("1", ["KOA", "WOM"])]
    [(line, reason)] = rows(infoflow, "rejects", "line", "reason")
    assert (line, reason[:14]) == (4, "id 1 is reused")


def test_a_document_is_found_in_any_case_among_litter(dumps, infoflow):
    dumps.announcement("a1", "WOM", AT)
    for name in ("A1.PDF", "Thumbs.db", "__MACOSX/._announcements.csv", "~$announcements.xlsx", "notes.docx"):
        put(dumps, f"asx/2025/{name}", b"\0")
    infoflow.run_stages(dumps, *LOAD_LISTINGS)
    assert rows(infoflow, "listed_documents", "location") == [(str(dumps.root / "asx/2025/A1.PDF"),)]
    assert rows(infoflow, "ignored_files", "file") == [("asx/2025/notes.docx",)]


def test_an_id_that_lost_its_zeros_is_no_second_announcement(dumps, infoflow):
    dumps.announcement("007", "WOM", AT)
    dumps.announcement("7", "WOM", AT, listing="asx/2025/from-excel.csv")
    infoflow.run_stages(dumps, *LOAD_LISTINGS)
    assert rows(infoflow, "listed", "announcement_id") == [("007",)]
    assert rows(infoflow, "rejects", "reason") == [("id 7 is 007 without its leading zeros, as Excel saves it",)]


def test_a_link_out_of_the_dumps_is_not_followed(dumps, infoflow, tmp_path):
    dumps.announcement("1", "WOM", AT)
    (tmp_path / "private.pdf").write_text("private")
    (dumps.root / "asx/2025/1.pdf").symlink_to(tmp_path / "private.pdf")
    infoflow.run_stages(dumps, *LOAD_LISTINGS)
    assert infoflow.stored("listed_documents").is_empty()
    assert rows(infoflow, "ignored_files", "reason") == [("it is a link that leads outside the dumps",)]
