"""Queries for a company's documents, which the timeline and the annotation screen share."""

import json
from datetime import datetime

from infoflow.web.site import Row, published

Period = tuple[datetime, datetime]


def announcements_of(ticker: str, period: Period) -> list[Row]:
    query = """
        select announcement_id as id, released_at as "at", title, tickers, price_sensitive, text_status
        from announcements
        where released_at >= $start and released_at < $end and list_contains(tickers, $ticker)
        order by released_at, announcement_id
    """
    return published().rows(query, ticker=ticker, start=period[0], end=period[1])


def stories_of(ticker: str, period: Period, also: list[str]) -> list[Row]:
    query = """
        select story_id as id, published_at as "at", title, deleted
        from stories
        where (published_at >= $start and published_at < $end and list_contains(tickers, $ticker))
            or story_id in (select unnest($also::json::text[]))
        order by published_at, story_id
    """
    return published().rows(query, ticker=ticker, start=period[0], end=period[1], also=json.dumps(also))


def prices_of(ticker: str, period: Period) -> list[Row]:
    query = "select date, close from prices where ticker = $ticker and date >= $start and date < $end order by date"
    return published().rows(query, ticker=ticker, start=period[0].date(), end=period[1].date())


def scores_of(announcements: list[Row], only_links: bool = False) -> list[Row]:
    """Each pair of these announcements, with its scores where it has any."""
    query = f"""
        with wanted as (select unnest($ids::json::text[]) as announcement_id)
        select announcement_id, story_id, p_link, is_link, is_first, is_back, is_anly
        from (from pairs semi join wanted using (announcement_id))
        left join (from pair_scores semi join wanted using (announcement_id)) using (announcement_id, story_id)
        {"where is_link" * only_links}
    """
    return published().rows(query, ids=json.dumps([each["id"] for each in announcements]))
