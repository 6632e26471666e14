"""A pair side by side, one announcement or story, and the original document. Ids are in the query string."""

import hashlib
import io
from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, render_template, request, send_file

from infoflow.errors import InputError
from infoflow.explain import Explanation, explain
from infoflow.explain.snapshot import Snapshot
from infoflow.extract.files import Unreachable, content_of
from infoflow.extract.stage import ANNOUNCEMENT_TEXTS
from infoflow.ingest.tables import LISTED_DOCUMENTS
from infoflow.labels.screens import Screen
from infoflow.warehouse.tables import Table
from infoflow.web.formats import local, unwrapped
from infoflow.web.site import Row, for_each_publish, published, site

pages = Blueprint("documents", __name__)
CANDIDATES_SHOWN = 200


@for_each_publish
def _snapshot() -> Snapshot:
    latest = published().row("select run_id from stage_runs where stage = 'publish' order by started_at desc")
    return Snapshot.of_run(site().warehouse, latest["run_id"])


def _announcement() -> Row:
    wanted = request.args.get("id", "")
    found = published().row("from announcements where announcement_id = $id", id=wanted)
    return found or abort(404, f"There is no announcement {wanted}.")


def _story() -> Row:
    wanted = request.args.get("id", "")
    return published().row("from stories where story_id = $id", id=wanted) or abort(404, f"There is no story {wanted}.")


def _stored(table: Table, announcement: Row) -> Row:
    rows = _snapshot().rows(table, announcement["released_at"], announcement_id=announcement["announcement_id"])
    return rows[0] if rows else {}


def _announcement_text(announcement: Row) -> str:
    absent = f"This announcement has no text ({announcement['text_status'].replace('_', ' ')})."
    return unwrapped(_stored(ANNOUNCEMENT_TEXTS, announcement).get("text") or absent)


def _story_text(story: Row) -> str:
    return unwrapped("\n\n".join([*story["alerts"], story["body"] or ""]).strip()) or "This story is only a headline."


def _candidates(own: str, own_id: str, other: str, table: str) -> list[Row]:
    query = f"""
        select announcement_id, story_id, title, lag_seconds, p_link, is_link, is_first, is_back, is_anly
        from (from pairs where {own} = $id)
        join (from pair_scores where {own} = $id) using (announcement_id, story_id)
        join {table} using ({other})
        order by is_link desc, abs(lag_seconds) limit {CANDIDATES_SHOWN}
    """
    return published().rows(query, id=own_id)


def explained(announcement_id: str, story_id: str, run_id: str | None = None) -> Explanation:
    published()
    try:
        return explain(site().warehouse, announcement_id, story_id, run_id)
    except InputError as error:
        abort(404, str(error))


@pages.get("/pair")
def pair() -> str:
    found = explained(request.args.get("announcement", ""), request.args.get("story", ""), request.args.get("run"))
    tickers, screen = [], None
    if found.announcement and found.story:
        tickers = sorted(set(found.announcement.tickers) & set(found.story.tickers))
        screen = Screen.holding((tickers or found.announcement.tickers)[0], local(found.announcement.at).date())
    labels = [row for row in site().log.standing([found.announcement_id]) if row["story_id"] == found.story_id]
    early = published().row(
        "from early_stories where announcement_id = $a and story_id = $s", a=found.announcement_id, s=found.story_id
    )
    return render_template("pair.html", pair=found, tickers=tickers, screen=screen, labels=labels, early=early)


@pages.get("/announcement")
def announcement() -> str:
    found = _announcement()
    return render_template(
        "document.html",
        document=found | {"id": found["announcement_id"], "at": found["released_at"], "kind": "announcement"},
        text=_announcement_text(found),
        candidates=_candidates("announcement_id", found["announcement_id"], "story_id", "stories"),
    )


@pages.get("/story")
def story() -> str:
    found = _story()
    return render_template(
        "document.html",
        document=found | {"id": found["story_id"], "at": found["published_at"], "kind": "story"},
        text=_story_text(found),
        candidates=_candidates("story_id", found["story_id"], "announcement_id", "announcements"),
    )


@pages.get("/announcement/text")
def announcement_text() -> Response:
    return Response(_announcement_text(_announcement()), mimetype="text/plain")


@pages.get("/story/text")
def story_text() -> Response:
    return Response(_story_text(_story()), mimetype="text/plain")


@pages.get("/announcement/original")
def original() -> Response:
    """Only the file that the warehouse lists for this id, and only while its bytes are those that were read."""
    found = _announcement()
    location = _stored(LISTED_DOCUMENTS, found).get("location")
    if not (location and found["document_sha256"]):
        abort(404, "This announcement came with no document.")
    try:
        content = content_of(location)
    except Unreachable:
        abort(404, f"{found['document']} is no longer where it was loaded from. Are the dumps mounted?")
    if hashlib.sha256(content).hexdigest() != found["document_sha256"]:
        abort(409, f"{found['document']} has changed since it was loaded. Run `infoflow run` to load it again.")
    name = PurePosixPath(found["document"])
    kind = "text/plain" if name.suffix.lower() == ".txt" else "application/pdf"
    return send_file(io.BytesIO(content), kind, download_name="".join(filter(str.isprintable, name.name)))
