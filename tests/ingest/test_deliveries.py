"""What later deliveries, `forget` and `check` do, through the whole pipeline."""

import shutil

import pytest

from tests.ingest.reading import put, utc

TEXT = "Wombat Limited advises that net profit rose 45.3% to $13,500,000 in the half."


@pytest.fixture
def delivered(dumps):
    dumps.announcement("007", "WOM", "2025-07-03T09:30:00+10:00", "Half-year result", TEXT)
    dumps.story("s", "WOM", "2025-07-03T09:35:00+10:00", "Wombat profit up", "Net profit rose 45 pct to A$13.5 mln.")
    return dumps


def test_a_corrected_file_replaces_its_rows_and_absence_deletes_nothing(delivered, infoflow):
    delivered.announcement("008", "WOM", "2025-07-03T11:00:00+10:00", "Sent by mistake", TEXT)
    infoflow.run(delivered)
    (delivered.root / "asx/2025/announcements.csv").unlink()
    delivered.announcement("007", "WOM", "2025-07-03T09:30:00+10:00", "Corrected", TEXT)
    infoflow.run(delivered)
    expected = [("007", "Corrected", "s")]
    query = "select announcement_id, announcement_title, story_id from links"
    assert infoflow.query(query) == expected
    for source in ("asx", "rna"):
        shutil.rmtree(delivered.root / source / "2025")
    assert "Nothing new" in infoflow.run(delivered).output
    for source in ("asx", "rna"):
        (delivered.root / source).rmdir()
    assert "is it mounted?" in infoflow.run(delivered, status=2).output
    assert infoflow.query(query) == expected


def test_forget_unloads_a_file_and_a_run_loads_it_again(delivered, infoflow):
    delivered.story("t", "WOM", "2025-07-04T09:35:00+10:00", "Rain", file="rna/2025/extra.csv")
    delivered.label("007", "s", 1)
    infoflow.run(delivered)
    whole = infoflow.tables()
    assert "rna/2025/extra is not loaded" in infoflow("forget", "labels", "rna/2025/extra", status=2).output
    assert infoflow.tables() == whole
    infoflow("forget", "rna\\2025\\extra.csv", "labels/", "asx/2025/007.txt")
    assert infoflow.query("select story_id from pair_scores") == [("s",)]
    assert infoflow.query("select text_status from announcements") == [("missing",)]
    assert infoflow.query("from labels") == []
    infoflow.run(delivered)
    assert infoflow.tables() == whole
    infoflow("forget", "asx", "rna")
    assert infoflow.query("select count(*) from announcements union all select count(*) from stories") == [(0,), (0,)]


def test_forget_clears_a_failed_year_that_has_left_the_dumps(delivered, infoflow):
    delivered.story("t", "WOM", "2025-07-04T09:35:00+10:00", "Rain", file="rna/2019/misfiled.csv")
    infoflow.run(delivered, status=1)
    (delivered.root / "rna/2019/misfiled.csv").rename(delivered.root / "rna/2025/misfiled.csv")
    infoflow("forget", "rna/2019/misfiled.csv")
    infoflow.run(delivered)
    assert infoflow.query("select story_id from stories order by 1") == [("s",), ("t",)]


def test_a_label_of_an_unknown_document_is_kept_and_reported(delivered, infoflow):
    delivered.label("7", "s", 1)
    delivered.label("007", "gone", 1)
    infoflow.run(delivered)
    assert infoflow.query("select cause from unmatched_labels order by announcement_id") == [
        ("unknown story",),
        ("the announcement id has lost its leading zeros, as happens in Excel: it should be 007",),
    ]


def test_a_company_pairs_across_a_change_of_code_but_not_with_its_codes_next_holder(dumps, infoflow):
    dumps.announcement("before", "OLD", "2025-07-03T09:30:00+10:00", text=TEXT)
    dumps.announcement("next holder", "OLD", "2025-07-08T09:30:00+10:00", text=TEXT)
    dumps.story("s", "NEW", "2025-07-05T09:35:00+10:00", "Wombat profit up")
    put(dumps, "renames.csv", "old,new,date\nOLD,NEW,2025-07-04\n")
    infoflow.run(dumps)
    assert infoflow.query("select announcement_id, tickers from pairs") == [("before", ["NEW"])]


def test_another_exchange_works_by_settings_alone(dumps, infoflow):
    dumps.announcement("1", "KIW.NZ", "2025-07-03 09:30", text=TEXT)
    dumps.event("s", "2025-07-03T09:35:00+12:00", "HEADLINE", "Profit up", rics="KIW.NZ")
    dumps.event("t", "2025-07-03T09:35:00+12:00", "HEADLINE", "Another company", rics="KIW.AX")
    infoflow.configure('[exchange]\nsuffix = ".NZ"\nzone = "Pacific/Auckland"')
    infoflow.run(dumps)
    assert infoflow.query("select released_at from announcements") == [(utc("2025-07-02 21:30"),)]
    assert infoflow.query("select story_id, tickers, lag_seconds from pairs") == [("s", ["KIW"], 300)]


def test_check_says_what_would_load_and_what_looks_wrong(delivered, infoflow):
    said = infoflow("check", delivered.root).output
    assert "asx/2025 1 1 1 0 all rna/2025 1 0 2 0 all Nothing looks wrong." in " ".join(said.split())
    delivered.announcement("008", "WOM", "2019-07-03T09:30:00+10:00", listing="asx/2025/announcements.csv")
    delivered.announcement("009", "WOM", "2025, some day")
    delivered.event("u", "2024-07-03T09:35:00Z", "HEADLINE", "Abroad", rics="GSK.L")
    put(delivered, "asx/2025/010.pdf", "pdf")
    put(delivered, "asx/listing.csv", "id")
    put(delivered, "labels/a.csv", "who,what\n")
    said = infoflow("check", delivered.root, status=2).output
    for finding in (
        "1 of 3 rows rejected. Line 4",
        "1 of 3 rows are not of 2025",
        "listed but not there: 1, such as asx/2025/008.pdf",
        "in no listing: 1, such as asx/2025/010.pdf",
        "rna/2024: no event read has a RIC that ends in .AX",
        "asx/listing.csv would not be loaded",
        "labels/a.csv lacks the column announcement_id",
    ):
        assert finding in said
    assert not infoflow.warehouse.root.exists()
