"""The list of companies, and one company's timeline."""

from datetime import date, datetime, time, timedelta
from typing import Any

from flask import Blueprint, abort, render_template

from infoflow.labels.screens import Screen
from infoflow.web import charts, company
from infoflow.web.arguments import day_argument
from infoflow.web.formats import local
from infoflow.web.site import Row, for_each_publish, published, zone

pages = Blueprint("companies", __name__, url_prefix="/companies")
USUAL_DOCUMENTS = 400  # a timeline opens on about this many of the latest
ROWS_SHOWN = 200


@for_each_publish
def all_companies() -> dict[str, Row]:
    rows = published().rows("""
        with documents as (
            select unnest(tickers) as ticker, released_at as "at", true as is_announcement,
                announcement_id in (select announcement_id from pair_scores where is_link) as is_reported
            from announcements
            union all
            select unnest(tickers), published_at, false, false from stories
        )
        select ticker, count_if(is_announcement) as announcements, count_if(not is_announcement) as stories,
            count_if(is_reported) as reported, min("at") as first_at, max("at") as last_at
        from documents group by ticker order by announcements + stories desc, ticker
    """)
    return {row["ticker"]: row for row in rows}


@pages.get("/")
def companies() -> str:
    found = list(all_companies().values())
    return render_template("companies.html", companies=found[:ROWS_SHOWN], tickers=sorted(all_companies()))


def _usual_first_day(about: Row) -> date:
    share = min(1, USUAL_DOCUMENTS / (about["announcements"] + about["stories"]))
    return local(about["last_at"] - (about["last_at"] - about["first_at"]) * share).date() - timedelta(days=1)


@pages.get("/<path:ticker>")
def timeline(ticker: str) -> str:
    about = all_companies().get(ticker.upper()) or abort(404, f"Nothing is loaded for {ticker}.")
    ticker = about["ticker"]
    last = day_argument("to") or local(about["last_at"]).date() + timedelta(days=1)
    first = day_argument("from") or min(_usual_first_day(about), last)
    if first > last:
        abort(400, f"The period ends on {last}, before it starts on {first}.")
    period = datetime.combine(first, time(), zone()), datetime.combine(last + timedelta(days=1), time(), zone())
    announcements = company.announcements_of(ticker, period)
    links = company.scores_of(announcements, only_links=True)
    stories = company.stories_of(ticker, period, also=[link["story_id"] for link in links])

    by_id: dict[str, dict[str, Any]] = {each["id"]: each | {"links": []} for each in announcements}
    stories_by_id = {each["id"]: each for each in stories}
    for link in links:
        announcement, story = by_id[link["announcement_id"]], stories_by_id[link["story_id"]]
        link.update(released_at=announcement["at"], published_at=story["at"], title=story["title"])
        announcement["links"].append(link)
    return render_template(
        "company.html",
        about=about,
        first=first,
        last=last,
        length=last - first + timedelta(days=1),
        one_day=timedelta(days=1),
        announcements=list(by_id.values())[::-1][:ROWS_SHOWN],
        counts={"announcements": len(announcements), "stories": len(stories), "links": len(links)},
        figure=charts.timeline(announcements, stories, links, company.prices_of(ticker, period), period),
        screen_of=lambda instant: Screen.holding(ticker, local(instant).date()).name,
    )
