LOADING = ("load_tables", "load_asx", "load_rna", "merge", "fold", "extract", "pair")
DAY = 86_400


def test_pairs_by_ticker_and_elapsed_time(dumps, infoflow):
    dumps.announcement("two", "AAA BBB", "2025-04-05T12:00:00+11:00")  # the clocks go back the next morning
    dumps.story("before", "AAA", "2025-04-05T11:59:30+11:00", "a")
    dumps.story("both", "BBB AAA CCC", "2025-04-06T12:00:00+10:00", "b")
    dumps.story("edge", "BBB", "2025-04-12T11:00:00+10:00", "c")
    dumps.story("beyond", "BBB", "2025-04-12T11:00:01+10:00", "d")
    dumps.story("other", "CCC", "2025-04-05T12:01:00+11:00", "e")
    dumps.announcement("year-end", "CCC", "2024-12-31T10:00:00+11:00")
    dumps.story("new-year", "CCC", "2025-01-02T10:00:00+11:00", "f")
    infoflow.run_stages(dumps, *LOADING)
    pairs = infoflow.stored("pairs").sort("announcement_id", "story_order").drop("released_at", "published_at")
    assert pairs.rows() == [
        ("two", "before", ["AAA"], -30, 1, None, DAY + 3630),
        ("two", "both", ["AAA", "BBB"], DAY + 3600, 2, DAY + 3630, 6 * DAY - 3600),
        ("two", "edge", ["BBB"], 7 * DAY, 3, 6 * DAY - 3600, None),
        ("year-end", "new-year", ["CCC"], 2 * DAY, 1, None, None),
    ]


def test_the_window_is_a_setting(dumps, infoflow):
    infoflow.configure("pairing.window_days = 20")
    dumps.announcement("a", "AAA", "2025-03-31T12:00:00Z")
    dumps.story("inside", "AAA", "2025-03-11T12:00:00Z", "a")
    dumps.story("outside", "AAA", "2025-04-20T12:00:01Z", "b")
    infoflow.run_stages(dumps, *LOADING)
    assert infoflow.stored("pairs")["story_id"].to_list() == ["inside"]
