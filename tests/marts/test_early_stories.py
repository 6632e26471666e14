"""One leak, and each rule that can clear it. The release is at noon."""

import pytest

from tests.marts.given import mart

LEAD = "Wombat will pay A$412.5 million\nfor Koala Zinc."
FIGURE = {"story_sentence": 0, "story_numeral": "412.5", "story_value": 412.5e6, "announcement_value": 412.5e6}


def at(time):
    return f"2025-03-03 {time}"


def take(time, text=LEAD, headline="Wombat near deal", kind="STORY_TAKE_OVERWRITE"):
    return {"event_at": at(time), "event_type": kind, "headline": headline, "take": text}


def leak(lead=LEAD, published="11:00", **changes):
    return {
        "announcements": [{"released_at": at("12:00:40")}],
        "stories": [{"published_at": at(published), "body": lead, "title": "A later headline"}],
        "story_events": [take(published, lead)],
        "pairs": [{"lag_seconds": -3640}],
        "figure_matches": [FIGURE | {"weight": 4}],
        "passages": [{"story_sentence": 0, "similarity": 0.7}],
        "sentence_roles": [{"story_sentence": 0, "story_start": 0, "story_end": len(lead)}],
    } | changes


def early(given, columns="figures, passages, strength"):
    return mart("early_stories", columns, **given)


def with_another(released_at, **changes):
    given = leak(**changes)
    given["announcements"].append({"announcement_id": "other", "released_at": released_at})
    return given


def test_a_leak_is_reported_as_it_stood_with_no_score_at_all():
    columns = "story_title, minutes_early, figures, passages, strength, excerpt"
    assert early(leak(), columns) == [("Wombat near deal", 60.67, ["412.5"], 1, 15, LEAD.replace("\n", " "))]


def test_six_days_early_is_as_strong_as_an_hour():
    assert early(leak(announcements=[{"released_at": "2025-03-09 12:00"}])) == early(leak()) != []


@pytest.mark.parametrize(
    "given",
    [
        pytest.param(leak(published="12:00:10"), id="in the minute of release"),
        pytest.param(leak(story_events=[take("11:00", "Wombat is halted."), take("12:05")]), id="body came later"),
        pytest.param(leak(story_events=[take("11:00", "It has 1412.55 acres."), take("12:05")]), id="another number"),
        pytest.param(leak(story_events=[take("11:00", headline="RPT-PREVIEW-Wombat")]), id="called a preview"),
        pytest.param(leak("Wombat is expected to report A$412.5 million."), id="reads as a preview"),
        pytest.param(leak("Analysts put the price at A$412.5 million."), id="a forecast"),
        pytest.param(leak(figure_matches=[FIGURE | {"weight": 4, "is_repeated": True}]), id="repeated"),
        pytest.param(leak(figure_matches=[], passages=[{"story_sentence": 0, "similarity": 0.4}]), id="too little"),
        pytest.param(leak(passages=[{"story_sentence": 0, "similarity": 0.35}]), id="one figure among other words"),
    ],
)
def test_what_is_not_a_leak(given):
    assert early(given) == []


def test_the_time_is_that_of_the_content_and_a_sentence_may_span_takes():
    events = [take("11:00", None, kind="HEADLINE"), take("11:30", "Wombat will pay")]
    events.append(take("11:50", "A$412.5 million for Koala Zinc.", kind="STORY_TAKE_APPEND"))
    assert early(leak(story_events=events), "minutes_early, passages") == [(10.67, 1)]


def test_a_figure_counts_though_its_sentence_was_rewritten_after_the_release():
    events = [take("11:00", "The price is A$412.5 mln."), take("12:05")]
    assert early(leak(story_events=events)) == [(["412.5"], 0, 8)]


def test_unnamed_sources_lower_the_threshold():
    weak = {"figure_matches": [], "passages": [{"story_sentence": 0, "similarity": 0.4}]}
    assert early(leak("Wombat will buy Koala, two sources said.", **weak), "cites_sources") == [(True,)]


@pytest.mark.parametrize(("other_time", "leaks"), [("10:00", 0), ("11:30", 0), ("12:00:40", 1), ("13:00", 1)])
def test_only_an_earlier_announcement_accounts_for_the_content(other_time, leaks):
    given = with_another(at(other_time))
    for table in ("figure_matches", "passages"):
        given[table].append(given[table][0] | {"announcement_id": "other"})
    assert len(early(given)) == leaks


def test_a_rival_that_fits_the_sentence_poorly_does_not_account_for_it():
    given = with_another(at("10:00"))
    given["passages"].append({"announcement_id": "other", "story_sentence": 0, "similarity": 0.3})
    assert early(given) == [(["412.5"], 1, 15)]


@pytest.mark.parametrize(("numeral", "ticker", "leaks"), [("412.5", "WOM", 0), ("412.5", "EMU", 1), ("400", "WOM", 1)])
def test_a_precise_figure_that_the_company_gave_months_ago_is_old(numeral, ticker, leaks):
    value = float(numeral) * 1e6
    given = with_another(
        "2024-11-01",
        lead=LEAD.replace("412.5", numeral),
        figure_matches=[FIGURE | {"story_numeral": numeral, "announcement_value": value, "weight": 4}],
        announcement_figures=[{"announcement_id": "other", "value": value}],
    )
    given["announcements"][1]["tickers"] = [ticker]
    assert len(early(given)) == leaks
