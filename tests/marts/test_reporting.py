from datetime import date, datetime, timedelta

from tests.marts.given import mart

RELEASE = datetime(2025, 3, 3, 12)
MARCH = [{"day": date(2025, 3, day)} for day in range(1, 21)]


def announced(id, at=RELEASE, **columns):
    return {"announcement_id": id, "released_at": at, **columns}


def scored(*candidates):
    """Each is an announcement's id, a story's id, the lag in seconds, and the flags that are set."""
    ids = [{"announcement_id": each[0], "story_id": each[1]} for each in candidates]
    return {
        "stories": [{"story_id": s, "published_at": RELEASE + timedelta(seconds=lag)} for _, s, lag, _ in candidates],
        "pairs": [pair | {"lag_seconds": each[2]} for pair, each in zip(ids, candidates, strict=True)],
        "pair_scores": [
            pair | {f"is_{flag}": True for flag in each[3].split()} for pair, each in zip(ids, candidates, strict=True)
        ],
    }


def test_links_hold_only_linked_pairs_with_both_titles():
    given = scored(("a", "s1", 60, "link"), ("a", "s2", 90, ""))
    given["stories"][0]["title"] = "Profit up"
    rows = mart(
        "links", "story_id, announcement_title, story_title", announcements=[announced("a", title="Results")], **given
    )
    assert rows == [("s1", "Results", "Profit up")]


def test_the_first_report_is_the_earliest_linked_story():
    rows = mart(
        "links first_reports",
        "announcement_id, story_id, minutes_to_first_report, minutes_to_first_report_after_release, linked_stories",
        announcements=[announced("a"), announced("leaked"), announced("quiet")],
        **scored(
            ("a", "unlinked", 10, ""),
            ("a", "tie2", 90, "link"),
            ("a", "tie1", 90, "link"),
            ("leaked", "early", -600, "link"),
            ("leaked", "late", 120, "link"),
        ),
    )
    assert rows == [("a", "tie1", 1.5, 1.5, 2), ("leaked", "early", -10, 2, 2), ("quiet", None, None, None, 0)]


def test_silence_is_told_apart_from_missing_news_and_missing_scores():
    given = scored(("reported", "s1", 60, "link"), ("ignored", "s2", 60, ""))
    given["pairs"].append({"announcement_id": "held", "story_id": "s2"})
    announcements = [announced(id) for id in ("reported", "ignored", "held")] + [announced("alone", tickers=["KOA"])]
    announcements += [announced("last day", "2025-03-20 15:00"), announced("april", "2025-04-10 15:00")]
    rows = mart(
        "links unreported_announcements",
        "announcement_id, reason, candidate_stories",
        announcements=announcements,
        news_days=MARCH,
        **given,
    )
    assert rows == [
        ("alone", "not_reported", 0),
        ("held", "not_scored", 1),
        ("ignored", "not_reported", 1),
        ("last day", "news_partly_loaded", 0),
        ("april", "no_news_loaded", 0),
    ]


def test_an_announcement_whose_pairs_are_held_back_is_not_called_unreported():
    given = {"announcements": [announced("a", "2025-03-10 10:00")], "stories": [{"published_at": "2025-03-10 10:05"}]}
    assert mart("links unreported_announcements", "reason", news_days=MARCH, **given) == [("not_scored",)]


def test_a_month_is_the_exchanges_and_its_coverage_leaves_out_days_with_no_news():
    announcements = [announced("a", tickers=["KOA", "WOM"]), announced("b"), announced("c")]
    announcements += [announced("no news", "2025-03-31 12:00"), announced("still March in UTC", "2025-04-01 08:00")]
    rows = mart(
        "links first_reports unreported_announcements trading_days announcement_sessions ticker_months",
        "ticker, month(month), announcements, assessed, coverage, median_minutes_to_first_report, added_value_share",
        announcements=announcements,
        news_days=MARCH,
        **scored(
            ("a", "s1", 120, "link"), ("a", "s2", 900, "link back anly"), ("b", "s3", 360, "link"), ("c", "s4", 60, "")
        ),
    )
    assert rows == [
        ("KOA", 3, 1, 1, 1, 2, 0.5),
        ("WOM", 3, 4, 3, 0.6667, 4, 0.3333),
        ("WOM", 4, 1, 0, None, None, None),
    ]
