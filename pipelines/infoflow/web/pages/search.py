"""Finds pairs by ticker, date, words and label. The filters are in the address, so a search can be shared."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from infoflow.web.arguments import choice_argument, day_argument, page_argument
from infoflow.web.downloads import csv_download
from infoflow.web.pages.companies import all_companies
from infoflow.web.site import published, run_config, zone

pages = Blueprint("search", __name__)
PAGE_ROWS = 50
MAX_WORDS = 12
LABELS = {
    "link": ("LINK", "is_link"),
    "first": ("FIRST", "is_first"),
    "back": ("BACK", "is_back"),
    "anly": ("ANLY", "is_anly"),
    "unlinked": ("Not linked", "not is_link"),
    "any": ("Any pair", "true"),
}
SOURCES = {"model": ("The model", "pair_scores"), "people": ("Annotators", "majority_labels")}
SCOPES = {"headlines": "Headlines", "text": "Full text (slower)"}
_NEWEST_FIRST = "order by released_at desc, announcement_id, story_id"


@dataclass(frozen=True)
class Matching:
    """SQL for the ids of the matching pairs. What the user typed is only ever in `parameters`."""

    query: str
    parameters: dict[str, Any]


def _tickers(typed: str) -> list[str]:
    """`bhp`, `BHP.AX` and `ASX:BHP` are all BHP."""
    suffix = run_config().exchange.suffix.upper()
    return [code.rpartition(":")[2].removesuffix(suffix) for code in re.findall(r"[^\s,;]+", typed.upper())]


def _words() -> list[str]:
    typed = re.sub("[“”]", '"', request.args.get("words", ""))
    words = [phrase or word for phrase, word in re.findall(r'"([^"]+)"|([^\s"]+)', typed)]
    if len(words) > MAX_WORDS:
        abort(400, f"A search takes at most {MAX_WORDS} words. Put a phrase in quotes.")
    return [word for word in words if word.strip()]


def _matching() -> Matching:
    parameters: dict[str, Any] = {}
    of_announcement, of_story = ["true"], ["true"]
    if tickers := _tickers(request.args.get("ticker", "")):
        parameters["tickers"] = tickers
        of_announcement.append("list_has_any(tickers, $tickers)")
        of_story.append("list_has_any(tickers, $tickers)")
    for name, comparison, days in (("from", ">=", 0), ("to", "<", 1)):
        if day := day_argument(name):
            parameters[f"{name}_at"] = datetime.combine(day + timedelta(days=days), time(), zone())
            of_announcement.append(f"released_at {comparison} ${name}_at")

    of_pair = [LABELS[choice_argument("label", LABELS)][1]]
    if tickers:
        of_pair.append("story_id in (select story_id from told)")
    in_full = choice_argument("in", SCOPES) == "text"
    for number, word in enumerate(_words()):
        # Bodies are hard-wrapped, so a phrase may cross a line.
        parameters[f"word{number}"] = "(?i)" + r"\s+".join(re.escape(part) for part in word.split())
        has = f"regexp_matches({{}}, $word{number})".format
        story = [has("title"), *[has("body"), has("array_to_string(alerts, ' ')")] * in_full]
        places = [
            f"announcement_id in (select announcement_id from announced where {has('title')})",
            f"story_id in (select story_id from told where {' or '.join(story)})",
        ]
        if in_full:
            texts = "announcement_texts semi join announced using (announcement_id)"
            places.append(f"announcement_id in (select announcement_id from {texts} where {has('text')})")
        of_pair.append(f"({' or '.join(places)})")
    query = f"""
        with announced as not materialized (from announcements where {" and ".join(of_announcement)}),
        told as not materialized (from stories where {" and ".join(of_story)})
        select announcement_id, story_id, released_at
        from {SOURCES[choice_argument("by", SOURCES)][1]} join announced using (announcement_id)
        where {" and ".join(of_pair)}
    """
    return Matching(query, parameters)


def _described(pairs: str) -> str:
    return f"""
        select announcement_id, story_id, array_to_string(p.tickers, ' ') as tickers, a.released_at,
            a.title as announcement_title, s.published_at, s.title as story_title, lag_seconds,
            p_link, p_first, p_back, p_anly, is_link, is_first, is_back, is_anly, model_id
        from (select announcement_id, story_id from ({pairs}))
        join pairs as p using (announcement_id, story_id)
        join pair_scores using (announcement_id, story_id)
        join announcements as a using (announcement_id)
        join stories as s using (story_id)
        {_NEWEST_FIRST}
    """


@pages.get("/search")
def search() -> str:
    matching, page = _matching(), page_argument()
    shown = f"{matching.query} {_NEWEST_FIRST} limit {PAGE_ROWS} offset {(page - 1) * PAGE_ROWS}"
    return render_template(
        "search.html",
        rows=published().rows(_described(shown), **matching.parameters),
        total=published().row(f"select count(*) as total from ({matching.query})", **matching.parameters)["total"],
        page=page,
        size=PAGE_ROWS,
        labels={name: title for name, (title, _) in LABELS.items()},
        sources={name: title for name, (title, _) in SOURCES.items()},
        scopes=SCOPES,
    )


@pages.get("/search.csv")
def export() -> Response:
    matching = _matching()
    return csv_download(published().cursor().sql(_described(matching.query), params=matching.parameters), "pairs")


@pages.get("/find")
def find() -> ResponseReturnValue:
    """The box in the header: a ticker opens its timeline, and anything else is searched for."""
    typed = request.args.get("q", "").strip()
    tickers = _tickers(typed)
    if len(tickers) == 1 and tickers[0] in all_companies():
        return redirect(url_for("companies.timeline", ticker=tickers[0]))
    return redirect(url_for("search.search", words=typed or None))
