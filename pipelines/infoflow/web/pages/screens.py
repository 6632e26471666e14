"""An annotator's list of screens, and the screen itself."""

from datetime import datetime
from typing import Literal

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError

from infoflow.labels.marking import Marking, marks_of
from infoflow.labels.screens import CONTEXT, Assignments, Screen
from infoflow.web import charts, company
from infoflow.web.formats import local
from infoflow.web.pages.people import annotator
from infoflow.web.site import Row, for_each_publish, published, site, zone

pages = Blueprint("screens", __name__, url_prefix="/annotate")


class Change(BaseModel):
    announcement_id: str
    story_id: str
    marks: frozenset[Literal["link", "first", "back", "anly", "digest"]]


class Save(BaseModel):
    action: Literal["mark", "finish", "reopen"]
    changes: list[Change] = []
    pair_count: int  # as the page has them: finishing must not judge pairs that were published since


@for_each_publish
def all_screens() -> list[str]:
    """The name of every screen that has a pair to judge."""
    query = """
        select distinct unnest(tickers) as ticker, timezone($zone, released_at)::date as day
        from announcements semi join pairs using (announcement_id)
    """
    with published().cursor() as cursor:
        days = cursor.execute(query, {"zone": zone().key}).fetchall()
    return [screen.name for screen in {Screen.holding(ticker, day) for ticker, day in days}]


def is_held_out(tickers: list[str], released_at: datetime, drawn: dict[str, bool]) -> bool:
    """An announcement with two tickers is on two screens. If either is shared, it is held out on both."""
    return any(drawn.get(Screen.holding(ticker, local(released_at).date()).name) for ticker in tickers)


def _open(name: str) -> tuple[Screen, list[Row], Marking]:
    try:
        screen = Screen.named(name)
        period = screen.bounds(zone())
    except (ValueError, OverflowError):
        abort(404, "There is no such screen.")
    announcements = company.announcements_of(screen.ticker, period)
    if not announcements:
        abort(404, f"{screen.ticker} has no announcement in the fortnight from {screen.first_day}.")
    drawn = Assignments(site().log).drawn()
    # A screen that someone chose is no random sample, so like the queue it trains and never evaluates.
    usual = "sample" if screen.name in drawn else "queue"
    held_out = {each["id"] for each in announcements if is_held_out(each["tickers"], each["at"], drawn)}
    scores = company.scores_of(announcements)
    purposes = {
        (pair["announcement_id"], pair["story_id"]): "held_out" if pair["announcement_id"] in held_out else usual
        for pair in scores
    }
    return screen, scores, Marking(site().log, screen.name, annotator(), purposes)


@pages.get("/")
def home() -> ResponseReturnValue:
    published()
    name = annotator()
    return render_template(
        "annotate.html", own=[each for each in Assignments(site().log).all() if each.annotator == name]
    )


@pages.post("/next")
def next_screen() -> ResponseReturnValue:
    """The first unfinished screen, or else a newly drawn one."""
    assignments, name = Assignments(site().log), annotator()

    def unfinished() -> list[Screen]:
        return [each.screen for each in assignments.all() if each.annotator == name and each.state != "finished"]

    if not unfinished():
        if not set(all_screens()) - {each.screen.name for each in assignments.all()}:
            flash("Every screen is finished or assigned to someone else.")
            return redirect(url_for("screens.home"))
        assignments.assign(all_screens(), [name], individual=1, shared=0, by=name)
    return redirect(url_for("screens.screen", name=unfinished()[0].name))


@pages.get("/screens/<path:name>")
def screen(name: str) -> ResponseReturnValue:
    screen, scores, marking = _open(name)
    if screen.name != name:
        return redirect(url_for("screens.screen", name=screen.name))
    fortnight, period = screen.bounds(zone()), screen.bounds(zone(), CONTEXT)
    announcements = company.announcements_of(screen.ticker, period)
    stories = company.stories_of(screen.ticker, period, also=[pair["story_id"] for pair in scores])
    is_blind = "held_out" in marking.purposes.values()
    marks, is_finished = marking.read()
    state = {
        "isFinished": is_finished,
        "announcements": [{"id": each["id"], "at": each["at"].timestamp()} for each in announcements],
        "stories": [{"id": each["id"], "at": each["at"].timestamp()} for each in stories],
        "pairs": [
            {
                "announcement": pair["announcement_id"],
                "story": pair["story_id"],
                "marks": sorted(marks.get((pair["announcement_id"], pair["story_id"]), ())),
                "suggested": [] if is_blind else sorted(marks_of(pair)),
            }
            for pair in scores
        ],
    }
    return render_template(
        "screen.html",
        screen=screen,
        fortnight=fortnight,
        announcements=announcements,
        stories=stories,
        is_blind=is_blind,
        is_chosen="queue" in marking.purposes.values(),
        state=state,
        figure=charts.timeline(announcements, stories, [], company.prices_of(screen.ticker, period), period, fortnight),
    )


@pages.post("/screens/<path:name>")
def save(name: str) -> ResponseReturnValue:
    try:
        wanted = Save.model_validate(request.get_json())
    except ValidationError:
        abort(400, "These marks cannot be read.")
    _, _, marking = _open(name)
    if wanted.action == "mark":
        marking.mark({(each.announcement_id, each.story_id): each.marks for each in wanted.changes})
    elif wanted.action == "reopen":
        marking.reopen()
    elif wanted.pair_count == len(marking.purposes):
        marking.finish()
    else:
        abort(409, "New documents were published for this screen. Reload it, read them, and finish it then.")
    return {"saved": True}
