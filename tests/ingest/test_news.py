import gzip
import json
import tempfile
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infoflow.config import Config
from infoflow.ingest.load_rna import read_news
from tests.ingest.reading import LOAD_NEWS, put, rows, utc
from tests.support import RNA_COLUMNS, Dumps, Infoflow

STORY = ("story_id", "tickers", "published_at", "title", "body", "alerts", "deleted")
EVENTS = [
    ("a", "2024-12-31T23:58:00Z", "ALERT", "WOMBAT PROFIT UP", "", ""),
    ("a", "2024-12-31T23:59:00Z", "ALERT", "WOMBAT LIFTS DIVIDEND", "", ".AXJO"),
    ("a", "2025-01-01T00:01:00Z", "STORY_TAKE_OVERWRITE", "", "A draft.", "AUD="),
    ("a", "2025-01-01T00:02:00Z", "HEADLINE", "Wombat profit", "", "WOM.AX"),
    ("a", "2025-01-01T00:03:00Z", "STORY_TAKE_OVERWRITE", "", 'Profit "rose",\nit said.', ""),
    ("a", "2025-01-01T00:04:00Z", "STORY_TAKE_APPEND", "", "More follows.", "koa.ax"),
    ("a", "2025-01-01T00:05:00Z", "HEADLINE", "Wombat profit rises", "", ""),
    ("a", "2025-01-01T00:06:00Z", "DELETE", "", "", ""),
    ("b", "2025-01-01T01:00:00Z", "ALERT", "KOALA HALTED", "", "KOA.AX"),
    ("c", "2025-01-01T01:00:00Z", "HEADLINE", "Abroad", "", "GSK.l"),
    ("never seen", "2025-01-01T01:00:00Z", "DELETE", "", "", ""),
]
FOLDED = [
    (
        "a",
        ["KOA", "WOM"],
        utc("2024-12-31 23:58"),
        "Wombat profit rises",
        'Profit "rose",\nit said.\nMore follows.',
        ["WOMBAT PROFIT UP", "WOMBAT LIFTS DIVIDEND"],
        True,
    ),
    ("b", ["KOA"], utc("2025-01-01 01:00"), "KOALA HALTED", None, ["KOALA HALTED"], False),
]
FILES = ["rna/2024/x.csv", "rna/2025/y.csv", "rna/2025/z.csv"]


@settings(derandomize=True, deadline=None, max_examples=8)
@given(
    st.permutations(EVENTS),
    st.lists(st.sets(st.sampled_from(FILES), min_size=1), min_size=len(EVENTS), max_size=len(EVENTS)),
    st.permutations(FILES),
)
def test_any_split_of_the_events_into_files_in_any_order_folds_to_the_same_stories(events, homes, arrivals):
    with tempfile.TemporaryDirectory() as folder:
        dumps, infoflow = Dumps(Path(folder, "dumps")), Infoflow(Path(folder, "warehouse"))
        for file in arrivals:
            for event, home in zip(events, homes, strict=True):
                if file in home:
                    dumps.event(*event, file=file)
            infoflow.run_stages(dumps, "load_rna", "fold")
        assert rows(infoflow, "stories", *STORY) == FOLDED
        assert len(infoflow.stored("story_events")) == 9
        assert infoflow.stored("row_outcomes")["row_count"].sum() == sum(map(len, homes))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    st.lists(st.lists(st.sampled_from(["a", '"', ",", "\n", "é", "\n2025-07-03,10:00"]), min_size=1), min_size=1),
    st.integers(20, 400),
)
def test_any_text_is_read_whole_wherever_the_blocks_are_cut(texts, block_bytes):
    takes = ["".join(parts) for parts in texts]
    with tempfile.TemporaryDirectory() as folder:
        for take in takes:
            Dumps(folder).event("s", "2025-07-03T10:00:00Z", "STORY_TAKE_APPEND", take=take, file="x.csv")
        data = Path(folder, "x.csv").read_bytes()
    chunks = (data[start : start + block_bytes] for start in range(0, len(data), block_bytes))
    found = pl.concat(each.select("take", "reason") for each in read_news(chunks, "x.csv", Config()))
    assert found.rows() == [(take, None) for take in takes]


def test_each_filter_is_counted_by_its_name(dumps, infoflow):
    at = "2025-07-03T10:00:00+10:00"
    dumps.story("kept", "WOM", at, "Up")
    dumps.story("german", "WOM", at, "Hoch", LANGUAGE="DE")
    dumps.story("test", "WOM", at, "Ignore", PRODUCTS="TEST")
    dumps.story("small", "EMU", at, "Up")
    dumps.event("index", at, "HEADLINE", "Shares up", rics=".AXJO")
    put(dumps, "universe.csv", "ticker,from,to\nWOM,,\nEMU,2020-01-01,2025-07-02\n")
    infoflow.run_stages(dumps, *LOAD_NEWS)
    assert rows(infoflow, "stories", "story_id") == [("kept",)]
    counted = infoflow.stored("row_outcomes").filter(pl.col("file") != "universe.csv").select("outcome", "row_count")
    outcomes = ["kept", "other_language", "test_story", "outside_universe", "no_exchange_ticker"]
    assert dict(counted.rows()) == dict.fromkeys(outcomes, 1)


def test_the_2003_export_has_other_names_and_day_first_dates(dumps, infoflow):
    header = ",".join(["MSG_DATE", "MSG_TIME", *RNA_COLUMNS[2:5], "STORY_DATE", *RNA_COLUMNS[6:]])
    headline = "02/01/2003,00:10:05.250,k,HEADLINE,n1,,,Up,,,,,WOM.AX,,,,,RTRS,EN"
    short_delete = "02/01/2003,00:20:00.000,k,DELETE,n1,,"
    put(dumps, "rna/2003/old.csv.gz", gzip.compress(f"{header}\r\n{headline}\r\n{short_delete}\r\n".encode()))
    infoflow.run_stages(dumps, *LOAD_NEWS)
    assert rows(infoflow, "stories", *STORY) == [("k", ["WOM"], utc("2003-01-02 00:10:05.250"), "Up", None, [], True)]


def item(key, minute, **fields):
    times = {"firstCreated": "2025-07-03T00:00:00.000Z", "versionCreated": f"2025-07-03T00:0{minute}:00.000Z"}
    usual = {"language": "en", "provider": "NS:RTRS", "subjects": ["N2:AU", "R:WOM.AX"], "urgency": 3, "body": ""}
    return {"altId": key, "pubStatus": "stat:usable"} | times | usual | fields


ITEMS = [
    item("n1", 0, urgency=1, headline="WOMBAT UP"),
    item("n1", 5, headline="Wombat up", body="Profit rose."),
    item("n2", 0, provider="NS:ASX", headline="The announcement itself"),
]
WRAPPED = ",\n".join(json.dumps({"guid": "g", "timestamps": [], "data": each}) for each in ITEMS)
ARCHIVE = f'{{"RIC":"MRN_STORY","Items":[\n{WRAPPED}\n]}}\n'.encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("items.jsonl", "\n".join(map(json.dumps, ITEMS))),
        ("STORY.RTRS.2025-07.REC.JSON.txt.gz", gzip.compress(ARCHIVE)),
    ],
    ids=["lines", "archive"],
)
def test_machine_readable_news_folds_alike_and_relayed_announcements_are_no_news(dumps, infoflow, name, content):
    put(dumps, f"rna/2025/{name}", content)
    infoflow.run_stages(dumps, *LOAD_NEWS)
    assert rows(infoflow, "stories", *STORY) == [
        ("20250703000000n1", ["WOM"], utc("2025-07-03 00:00"), "Wombat up", "Profit rose.", ["WOMBAT UP"], False)
    ]
    assert rows(infoflow, "row_outcomes", "outcome", "row_count") == [("kept", 2), ("relayed_announcement", 1)]


def test_a_bad_row_is_rejected_by_its_line_and_the_rest_loads(dumps, infoflow):
    at = "2025-07-03T10:00:00+10:00"
    dumps.story("first", "WOM", at, "Up", "Two\nlines")
    dumps.story("timeless", "WOM", at, "Up", TIME="noon")
    dumps.event("odd", at, "RUMOUR", rics="WOM.AX")
    with (dumps.root / "rna/2025/2025-07.csv").open("a") as file:
        file.write('2025-07-03,00:00:00.000,open,HEADLINE,n,,,"Never closed\n')
    dumps.story("last", "WOM", at, "Up")
    infoflow.run_stages(dumps, *LOAD_NEWS)
    assert rows(infoflow, "stories", "story_id") == [("first",), ("last",)]
    rejects = rows(infoflow, "rejects", "line", "reason")
    assert [(line, reason[:19]) for line, reason in rejects] == [
        (5, "'2025-07-03 noon' c"),
        (6, "EVENT_TYPE 'RUMOUR'"),
        (7, "a quote is opened a"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.csv.gz", gzip.compress(",".join(RNA_COLUMNS).encode())[:-9], "truncated"),
        ("cut.JSON.txt", ARCHIVE[:-4], "truncated"),
        ("prices.csv", "ticker,date,close\n", "lacks the column TIME"),
        ("empty.csv", "", "is empty"),
    ],
    ids=["gzip", "json", "columns", "empty"],
)
def test_a_file_that_cannot_be_read_stops_the_run_and_is_named(dumps, infoflow, name, content, cause):
    put(dumps, f"rna/2025/{name}", content)
    said = infoflow.run(dumps, status=2).output
    assert f"Error: rna/2025/{name}" in said
    assert cause in said
