"""What is loaded, how fast the news was, and what came early."""

from flask import Blueprint, render_template

from infoflow.web import charts
from infoflow.web.arguments import page_argument
from infoflow.web.pages.gates import latest_judgements
from infoflow.web.pages.models import claims_model, current_tasks
from infoflow.web.site import Row, for_each_publish, published

pages = Blueprint("overview", __name__)
EARLY_ON_OVERVIEW = 8
PAGE_ROWS = 50
DELAYS = {"< 1 min": 1, "1–5 min": 5, "5–15 min": 15, "15–60 min": 60, "1–4 h": 240, "4–24 h": 1440}  # in minutes


def _delay_chart() -> charts.Figure:
    query = """
        select len(list_filter($ends, lambda ending: minutes_to_first_report >= ending)) as bin, count(*) as reports
        from first_reports where story_id is not null group by bin
    """
    counts = {row["bin"]: row["reports"] for row in published().rows(query, ends=[0, *DELAYS.values()])}
    labels = ["Before release", *DELAYS, "Later"]
    colours = [charts.EARLY] + [charts.ANNOUNCEMENT] * (len(labels) - 1)
    return charts.bars(labels, [counts.get(place, 0) for place in range(len(labels))], colours)


@for_each_publish
def summary() -> Row:
    totals = published().row("""
        select
            (select count(*) from announcements) as announcements,
            (select avg(has_text::integer) from announcements) as coverage,
            (select count(*) from stories) as stories,
            (select count(*) from pairs) as pairs,
            (select count(*) from links) as links,
            (select count(*) from rejects) as rejects,
            (select count(*) from input_files) as files,
            (select count(*) from early_stories) as early,
            count(story_id) as reported,
            60 * median(minutes_to_first_report_after_release) as median_seconds,
            min(released_at) as first_at,
            max(released_at) as last_at
        from first_reports
    """)
    coverage = published().rows("from text_coverage order by year desc, source")
    return {"totals": totals, "coverage": coverage, "figure": _delay_chart()}


def _early(limit: int, offset: int = 0) -> list[Row]:
    query = "from early_stories order by strength desc, announcement_id, story_id limit $limit offset $offset"
    return published().rows(query, limit=limit, offset=offset)


@pages.get("/")
def overview() -> str:
    return render_template(
        "overview.html",
        **summary(),
        early=_early(EARLY_ON_OVERVIEW),
        gates=latest_judgements(),
        tasks=current_tasks(),
        claims_model=claims_model(),
        run=published().last_run,
    )


@pages.get("/early")
def early() -> str:
    page = page_argument()
    rows = _early(PAGE_ROWS, (page - 1) * PAGE_ROWS)
    return render_template("early.html", early=rows, total=summary()["totals"]["early"], page=page, size=PAGE_ROWS)


@pages.get("/rejects")
def rejects() -> str:
    page = page_argument()
    rows = published().rows("from rejects limit $limit offset $offset", limit=PAGE_ROWS, offset=(page - 1) * PAGE_ROWS)
    return render_template("rejects.html", rows=rows, total=summary()["totals"]["rejects"], page=page, size=PAGE_ROWS)
