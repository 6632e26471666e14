import csv
import io
import re

import pytest

from infoflow.web.app import create_app
from infoflow.web.formats import lag, unwrapped
from tests.web.visitor import Visitor


def found(visitor, query):
    """The page and its export must agree."""
    rows = list(csv.DictReader(io.StringIO(visitor.get(f"/search.csv?{query}").lstrip("\ufeff"))))
    assert re.search(rf"<h2>{len(rows)} pairs?</h2>", visitor.get(f"/search?{query}"))
    return {(row["announcement_id"], row["story_id"]) for row in rows}


def test_search_filters_by_ticker_date_words_and_label(ana):
    assert found(ana, "ticker=acme.ax") == {(f"0{n}", f"s{n}") for n in range(8)}
    assert found(ana, "ticker=ACME&from=2024-03-05&to=2024-03-06") == {("01", "s1"), ("02", "s2")}
    assert found(ana, "words=GEELONG+says") == {("00", "s0")}
    assert found(ana, "words=Queensland") == set()
    assert found(ana, 'words="in+queensland"&in=text') == {("01", "s1")}
    assert len(found(ana, "ticker=BETA&label=any")) == 4
    assert ("b2", "leak") not in found(ana, "ticker=BETA&label=unlinked")
    assert found(ana, "by=people") == found(ana, "words=%25") == found(ana, "ticker=';drop") == set()


@pytest.mark.parametrize(
    ("address", "status", "message"),
    [
        ("/search?from=3/4/2024", 400, "must be like 2006-03-31"),
        ("/search?label=maybe", 400, "must be one of"),
        ("/search?page=0", 400, "whole number"),
        ("/companies/NONE", 404, "Nothing is loaded for NONE"),
        ("/pair?announcement=00&story=leak", 404, "no score"),
        ("/annotate/screens/ACME:soon", 404, "no such screen"),
        ("/gates/99999", 404, "no such judgement"),
    ],
)
def test_a_bad_address_names_its_cause(ana, address, status, message):
    assert message in ana.get(address, status)


def test_the_overview_leads_to_the_story_that_came_early(ana):
    page = ana.get("/")
    assert "announcement=b2&amp;story=leak" in page
    assert "<b>5 min</b>" in page
    assert "On the wire 4 h before the release" in ana.get("/pair?announcement=b2&story=leak")


def test_the_dictionary_describes_every_published_table(ana, loaded):
    page = ana.get("/dictionary")
    assert all(f'id="{name}"' in page for (name,) in loaded.query("show tables"))
    assert "Story time minus announcement time" in page


def test_a_first_publish_shows_without_a_restart(infoflow, dumps):
    visitor = Visitor(create_app(infoflow.context()), "Ana")
    for address in ("/", "/search", "/companies/", "/models/", "/dictionary", "/annotate/", "/annotate/queue/"):
        assert "Nothing is published yet" in visitor.get(address)
    dumps.announcement("1", "SOLO", "2024-03-04T10:00:00+11:00", "Alone", text="One lonely announcement with no news.")
    infoflow.run(dumps)
    assert "Not reported" in visitor.get("/find?q=solo")
    assert "No pair is waiting" in visitor.get("/annotate/queue/")
    assert "No announcement has a linked story" in visitor.get("/")
    assert "no model until" in visitor.get("/models/")
    assert "No one has a screen" in visitor.get("/annotate/team/")


def test_lags_and_wrapped_lines_read_naturally():
    assert [lag(each) for each in (0, 42, -3720, 90_000)] == ["+0 s", "+42 s", "−1 h 2 min", "+1 d 1 h"]
    line = "The company today reported a record net profit for the six"
    assert unwrapped(f"{line}\nmonths.\nRevenue 12 13\nProfit 4 5") == f"{line} months.\nRevenue 12 13\nProfit 4 5"
