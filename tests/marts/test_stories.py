from tests.marts.given import mart


def story(id, at, **columns):
    return {"story_id": id, "published_at": f"2025-03-{at}", **columns}


def test_updates_form_a_chain_and_a_reused_code_does_not():
    stories = [
        story("first", "03 10:00", pnac="n1", deleted=True),
        story("no code", "03 10:10"),
        story("no code either", "03 10:20"),
        story("update 1", "03 10:30", pnac="n1", tickers=["KOA"]),
        story("update 2", "03 12:00", pnac="n1", tickers=["KOA", "WOM"]),
        story("other company", "03 13:00", pnac="n1", tickers=["EMU"], deleted=True),
        story("weeks later", "24 10:00", pnac="n1", tickers=["EMU"]),
    ]
    events = [{"story_id": each["story_id"], "event_at": each["published_at"]} for each in stories]
    columns = "chain_id, chain_position, chain_length, previous_story_id, is_latest, minutes_since_chain_start"
    assert mart("story_chains", columns, stories=stories, story_events=events) == [
        ("first", 1, 3, None, False, 0),
        ("no code", 1, 1, None, True, 0),
        ("no code either", 1, 1, None, True, 0),
        ("first", 2, 3, "first", False, 30),
        ("first", 3, 3, "update 1", True, 120),
        ("other company", 1, 1, None, True, 0),
        ("weeks later", 1, 1, None, True, 0),
    ]


def test_novelty_is_against_the_companys_earlier_stories_within_the_window():
    told = "Profit climbed to 13.5 million"
    stories = [
        story("first", "03 10:00", alerts=[told.upper()]),
        story("reworded", "03 11:00", title="At 13.5 million, profit has climbed", tickers=["KOA", "WOM"]),
        story("extended", "03 12:00", body=f"{told}, helped by record copper prices."),
        story("other company", "03 13:00", title=told, tickers=["EMU"]),
        story("no terms", "03 14:00", title="Up"),
        story("weeks later", "24 10:00", title=told),
    ]
    assert mart("story_novelty", "terms, new_terms, novelty", stories=stories) == [
        (4, 4, 1),
        (4, 0, 0),
        (8, 4, 0.5),
        (4, 4, 1),
        (0, 0, None),
        (4, 4, 1),
    ]
