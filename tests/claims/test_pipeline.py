import shutil

import polars as pl
import pytest

from infoflow.claims.stage import NUMERALS
from infoflow.quality.gate import read_suite
from infoflow.quality.validation import validate
from infoflow.text.stage import ANNOUNCEMENT, STORY
from infoflow.warehouse.database import connect
from tests.claims.examples import chinese_rows, english_rows, write
from tests.support import Dumps, Infoflow

GUIDANCE = """Acme Mining Limited said today that copper sales from the Dugald mine rose 14.2% to $88.4 million.
The company expects full-year profit of $45,300,000 as the Dugald concentrator reaches capacity.
Acme forecasts copper output of 27,500 tonnes, and expects unit costs to fall 5%.
Acme expects to spend $17.2 million on exploration. We reckon on profit of $63 million.

Expected grades
DD001 120.5 131.0 10.5 2.31
DD002 98.0 104.5 6.5 1.87
"""
REPORT = """Acme Mining Limited said today that copper sales from the Dugald mine rose 14.2 pct to A$88.4 million.
The company expects full-year profit of A$45 million as the Dugald concentrator reaches capacity.
Acme forecasts copper output of 27,500 tonnes, and expects unit costs to fall 5 pct.
One broker expects a dividend of 12.5 cents a share.
"""


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    root = tmp_path_factory.mktemp("claims")
    dumps, infoflow = Dumps(root / "dumps"), Infoflow(root / "warehouse")
    earlier = "The board of Acme expects to spend $17.2 million on exploration."
    dumps.announcement("001", "ACM", "2025-02-03T09:00:00+11:00", "Budget", earlier)
    dumps.announcement("002", "ACM", "2025-03-04T09:00:00+11:00", "Acme expects profit of $45.3 million", GUIDANCE)
    dumps.event("s1", "2025-03-04T09:05:00+11:00", "ALERT", "ACME SEES COPPER OUTPUT 27,500 TONNES", rics="ACM.AX")
    dumps.story("s1", "ACM", "2025-03-04T09:05:00+11:00", "Acme Mining copper sales rise", REPORT)
    dumps.story("s2", "ACM", "2025-03-09T15:00:00+11:00", "Weather", "Farmers expect wheat prices to climb 33 pct.")
    infoflow.run(dumps)
    return dumps, infoflow


def test_offsets_point_into_the_published_texts(published):
    rows = published[1].query("""
        select source, numeral, coalesce(text, body), offset_start, offset_end from numerals
        left join announcement_texts on document_id = announcement_id left join stories on document_id = story_id
    """)
    assert {source for source, *_ in rows} == {"announcement", "story"}
    assert all(text[start:end] == numeral for _, numeral, text, start, end in rows)
    headlines = "select document_id, part, offset_start, numeral, is_claim from headline_numerals order by all"
    assert published[1].query(headlines) == [("002", "title", 24, "45.3", True), ("s1", "alerts", 24, "27,500", True)]


def test_prose_is_labelled_by_the_starter_and_tables_are_left_out(published):
    rows = published[1].query("select numeral, is_claim, model_id from numerals where document_id = '002'")
    claims = {"14.2": False, "88.4": False, "45,300,000": True, "27,500": True, "5": True, "17.2": True, "63": False}
    assert rows == [(numeral, is_claim, "starter") for numeral, is_claim in claims.items()]


def test_company_claims(published):
    rows = published[1].query("""
        select announcement_id, numeral, first_claimed_at < released_at, story_count, first_lag_seconds
        from company_claims where ticker = 'ACM'
    """)
    assert rows == [
        ("001", "17.2", False, 0, None),
        ("002", "45.3", False, 1, 300),
        ("002", "45,300,000", False, 1, 300),
        ("002", "27,500", False, 1, 300),
        ("002", "5", False, 1, 300),
        ("002", "17.2", True, 0, None),
    ]


def test_repeated_claims(published):
    query = "select story_id, lag_seconds, value, story_value, is_exact, rounding_share from repeated_claims"
    assert published[1].query(query + " order by value") == [
        ("s1", 300, 5, 5, True, 0),
        ("s1", 300, 27_500, 27_500, True, 0),
        ("s1", 300, 45_300_000, 45_000_000, False, pytest.approx(-0.3 / 45.3)),
    ]


def test_unannounced_claims(published):
    assert published[1].query("select story_id, announcement_id, numeral, statement from unannounced_claims") == [
        ("s1", "002", "12.5", "One broker expects a dividend of 12.5 cents a share.")
    ]


def test_the_stage_follows_the_current_model_of_its_language_and_the_threshold(published, infoflow, tmp_path):
    shutil.copytree(published[1].warehouse.root, infoflow.warehouse.root)

    def reckoned():
        infoflow.run_stages(published[0], "claims")
        return infoflow.stored("numerals").filter(numeral="63").select("model_id", "is_claim").row(0)

    infoflow("claims", "train", write(tmp_path / "zh.json", chinese_rows()))
    assert reckoned() == ("starter", False)
    model_id = infoflow("claims", "train", write(tmp_path / "en.json", english_rows())).stdout.split()[1]
    assert reckoned() == (model_id, True)
    infoflow.configure("[claims]\nthreshold = 0.9999")
    assert reckoned() == (model_id, False)


PLANTED = {
    None: lambda rows: rows,
    "numerals_accounted": lambda rows: rows.filter(pl.col("document_id") != "s2"),
    "valid_offsets": lambda rows: rows.with_columns(pl.col("offset_end") + 1),
    "valid_labels": lambda rows: rows.with_columns(p_claim=float("nan")),
    "claims_are_quantities": lambda rows: rows.with_columns(unit=pl.lit("date")),
    "claim_share": lambda rows: rows.with_columns(is_claim=True, statement="numeral"),
}


@pytest.mark.parametrize("expectation", PLANTED)
def test_the_suite_catches_planted_bad_data(published, expectation):
    infoflow = published[1]
    tables = {f"input.{source.figures.name}": infoflow.stored(source.figures.name) for source in (ANNOUNCEMENT, STORY)}
    tables["output.numerals"] = PLANTED[expectation](infoflow.stored(NUMERALS.name))
    with connect(infoflow.warehouse) as connection:
        connection.execute("create schema input; create schema output")
        for name, rows in tables.items():
            connection.register("planted", rows.to_arrow())
            connection.execute(f"create table {name} as from planted")
        outcomes, _ = validate(connection, read_suite("claims"), {"max_claim_share": 0.9}, ())
    assert [each.expectation for each in outcomes if each.outcome != "passed"] == ([expectation] if expectation else [])
    assert not any(str(each.observed).startswith("error") for each in outcomes)
