"""The quick queue: one pair at a time, the most informative first, judged for LINK alone."""

from dataclasses import dataclass, field

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from infoflow.labels.marking import Pair
from infoflow.labels.queue import LENGTH, most_informative
from infoflow.labels.screens import Assignments
from infoflow.web.pages.documents import explained
from infoflow.web.pages.people import annotator
from infoflow.web.pages.screens import is_held_out
from infoflow.web.site import Row, for_each_publish, published, site

pages = Blueprint("queue", __name__, url_prefix="/annotate/queue")
pages.record_once(lambda state: state.app.extensions.update(queue=Offers()))
ANSWERS = {"link": True, "unlinked": False, "undo": None}
ORIGIN = "queue"


@dataclass
class Offers:
    """By annotator. Losing these in a restart costs nothing but a repeated offer."""

    shown: dict[str, Pair] = field(default_factory=dict)
    skipped: dict[str, set[Pair]] = field(default_factory=dict)


@for_each_publish
def _ranked() -> dict[Pair, Row]:
    query = f"""
        select announcement_id, story_id, p_link, tickers, released_at
        from (
            select announcement_id, story_id, p_link
            from pair_scores anti join majority_labels using (announcement_id, story_id)
            order by abs(p_link - 0.5) limit {LENGTH}
        ) join announcements using (announcement_id)
    """
    with published().cursor() as cursor:
        rows = most_informative(cursor.sql(query).pl()).to_dicts()
    return {(row["announcement_id"], row["story_id"]): row for row in rows}


def _next_pair(name: str) -> Pair | None:
    offers, log = current_app.extensions["queue"], site().log
    judged = log.standing({announcement_id for announcement_id, _ in _ranked()})
    passed = {(row["announcement_id"], row["story_id"]) for row in judged if row["is_link"] is not None}
    passed |= offers.skipped.get(name, set())
    taken = {pair for who, pair in offers.shown.copy().items() if who != name}
    drawn = Assignments(log).drawn()
    # A pair that another annotator is looking at comes last.
    for pair in sorted(_ranked(), key=taken.__contains__):
        if pair not in passed and not is_held_out(_ranked()[pair]["tickers"], _ranked()[pair]["released_at"], drawn):
            offers.shown[name] = pair
            return pair
    return None


def _own_judgement(name: str, pair: Pair) -> Row:
    own = [row for row in site().log.standing([pair[0]]) if (row["story_id"], row["annotator"]) == (pair[1], name)]
    return own[0] if own else {}


@pages.get("/")
def queue() -> str:
    published()
    name = annotator()
    pair = _next_pair(name)
    last = request.args.get("last_announcement", ""), request.args.get("last_story", "")
    return render_template("queue.html", pair=pair and explained(*pair), last=_own_judgement(name, last))


@pages.post("/")
def answer() -> ResponseReturnValue:
    name, answer = annotator(), request.form["answer"]
    pair = request.form["announcement"], request.form["story"]
    if answer == "skip":
        current_app.extensions["queue"].skipped.setdefault(name, set()).add(pair)
        return redirect(url_for("queue.queue"))
    query = """
        select a.tickers, released_at
        from (from pairs where announcement_id = $a and story_id = $s) join announcements as a using (announcement_id)
    """
    about = published().row(query, a=pair[0], s=pair[1])
    if answer not in ANSWERS or not about:
        abort(400, "That is not an answer for a pair in the queue.")
    before = _own_judgement(name, pair)
    if before.get("is_link") is not None and before["origin"] != ORIGIN:
        abort(409, "You have since judged this pair on a screen, and that judgement stands.")
    if is_held_out(about["tickers"], about["released_at"], Assignments(site().log).drawn()):
        abort(409, "This pair is now on a shared screen, which is judged blind. Go back to the queue.")
    judgement = {"announcement_id": pair[0], "story_id": pair[1], "annotator": name, "purpose": "queue"}
    site().log.append([judgement | {"is_link": ANSWERS[answer], "is_digest": before.get("is_digest")}], ORIGIN)
    return redirect(url_for("queue.queue", last_announcement=pair[0], last_story=pair[1]))
