"""Gathers one pair's texts, evidence and reasons."""

import math
from dataclasses import fields
from datetime import datetime
from typing import Any, TypeVar

import duckdb

from infoflow.claims.stage import NUMERALS
from infoflow.errors import InputError
from infoflow.explain.explanation import Claim, Document, Explanation, FigureMatch, Part, Passage, Score
from infoflow.explain.segments import Mark, cut
from infoflow.explain.snapshot import Row, Snapshot
from infoflow.extract.stage import ANNOUNCEMENT_TEXTS, ANNOUNCEMENTS
from infoflow.features.evidence_stage import FIGURE_MATCHES, PAIR_SENTENCES
from infoflow.ingest.tables import STORIES
from infoflow.models.estimator import TASKS
from infoflow.models.registry import Card, Registry
from infoflow.models.score import PAIR_SCORES
from infoflow.warehouse.database import open_published
from infoflow.warehouse.store import Warehouse

Kind = TypeVar("Kind", Claim, FigureMatch, Passage)

EVIDENCE_GONE = "The evidence of this run has been cleaned up. The scores and their reasons are the run's own."
DOCUMENT_GONE = "This run's copy of the {} has been cleaned up. Its text, file and line are shown as they are now."


def explain(warehouse: Warehouse, announcement_id: str, story_id: str, run_id: str | None = None) -> Explanation:
    """As published now, or by an earlier run. Raises `InputError` if that has no score for the pair."""
    pair = {"announcement_id": announcement_id, "story_id": story_id}
    with open_published(warehouse) as connection:
        latest_run = _value(connection, "select arg_max(run_id, started_at) from stage_runs where stage = 'publish'")
        released_at = _value(
            connection, "select released_at from announcements where announcement_id = ?", announcement_id
        )
        published_at = _value(connection, "select published_at from stories where story_id = ?", story_id)
    now = Snapshot.of_run(warehouse, latest_run)
    then = now if run_id in (None, latest_run) else Snapshot.of_run(warehouse, str(run_id))
    # A correction may have moved a document to another week since an earlier run.
    scored = then.rows(PAIR_SCORES, released_at if then is now else None, **pair)
    if not scored:
        raise InputError(_why_unscored(pair, released_at, published_at, None if then is now else run_id))

    notes = []
    announcement = _announcement(then, released_at if then is now else None, announcement_id)
    story = _story(then, published_at if then is now else None, story_id)
    at = announcement["released_at"] if announcement else None
    figures, sentences = [], []
    if announcement and story and then.is_kept(FIGURE_MATCHES, at) and then.is_kept(PAIR_SENTENCES, at):
        figures = _in_story_order(then.rows(FIGURE_MATCHES, at, **pair))
        sentences = _in_story_order(then.rows(PAIR_SENTENCES, at, **pair))
    else:
        notes.append(EVIDENCE_GONE)
    if not announcement and released_at and (announcement := _announcement(now, released_at, announcement_id)):
        notes.append(DOCUMENT_GONE.format("announcement"))
    if not story and published_at and (story := _story(now, published_at, story_id)):
        notes.append(DOCUMENT_GONE.format("story"))

    passages = [sentence for sentence in sentences if sentence["passage"]]
    roles = [_mark(sentence, "story", "role", sentence["role"]) for sentence in sentences]
    registry = Registry(warehouse)
    card = registry.card(scored[0]["model_id"])
    return Explanation(
        announcement_id,
        story_id,
        scores=_scores(registry, card, scored[0]),
        model_id=card.model_id,
        model_run_id=card.run_id,
        run_id=then.run_id,
        published_at=then.published_at,
        announcement=_document(announcement, _shared("announcement", figures, passages)),
        story=_document(story, roles + _shared("story", figures, passages)),
        lag_seconds=math.floor((story["at"] - announcement["at"]).total_seconds()) if announcement and story else None,
        figures=[_made(FigureMatch, row, number=number) for number, row in enumerate(figures, 1)],
        passages=[
            _made(
                Passage,
                row,
                number=number,
                kind=row["passage"],
                story_text=_slice(story, row, "story"),
                announcement_text=_slice(announcement, row, "announcement"),
            )
            for number, row in enumerate(passages, 1)
        ],
        notes=notes,
    )


def _value(connection: duckdb.DuckDBPyConnection, query: str, *parameters: str) -> Any:
    row = connection.execute(query, parameters).fetchone()
    return row and row[0]


def _why_unscored(pair: Row, released_at: datetime | None, published_at: datetime | None, run_id: str | None) -> str:
    announcement, story = f"announcement {pair['announcement_id']}", f"story {pair['story_id']}"
    if run_id:
        return f"Run {run_id} published no score for {announcement} and {story}."
    if released_at is None:
        return f"There is no {announcement}. Give the announcement's id first, with any leading zeros."
    if published_at is None:
        return f"There is no {story}."
    return (
        f"There is no score for {announcement} and {story}. A pair must share a ticker within the lag window; "
        "if these do, `infoflow status` shows the gate that holds their scores back."
    )


def _announcement(snapshot: Snapshot, at: datetime | None, announcement_id: str) -> Row | None:
    for row in snapshot.rows(ANNOUNCEMENTS, at, announcement_id=announcement_id):
        at = row["released_at"]
        if snapshot.is_kept(ANNOUNCEMENT_TEXTS, at):
            texts = snapshot.rows(ANNOUNCEMENT_TEXTS, at, announcement_id=announcement_id)
            parts = {"title": row["title"], "body": texts[0]["text"] if texts else None}
            return row | _located(snapshot, "announcement", announcement_id, at, parts)
    return None


def _story(snapshot: Snapshot, at: datetime | None, story_id: str) -> Row | None:
    for row in snapshot.rows(STORIES, at, story_id=story_id):
        # With no headline, the title is only the first alert again.
        title = None if row["title"] in row["alerts"] else row["title"]
        parts = {"title": title, "alerts": "\n\n".join(row["alerts"]), "body": row["body"]}
        return row | _located(snapshot, "story", story_id, row["published_at"], parts)
    return None


def _located(snapshot: Snapshot, source: str, document_id: str, at: datetime, parts: Row) -> Row:
    claims = snapshot.rows(NUMERALS, at, source=source, document_id=document_id, is_claim=True)
    return {"id": document_id, "at": at, "texts": parts, "claim_rows": claims}


def _in_story_order(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row["story_sentence"], row["story_start"]))


def _mark(row: Row, side: str, kind: Any, value: Any) -> Mark:
    return Mark(row[f"{side}_part"], row[f"{side}_start"], row[f"{side}_end"], kind, value)


def _shared(side: str, figures: list[Row], passages: list[Row]) -> list[Mark]:
    kinds = {"figure": figures, "passage": passages}
    return [_mark(row, side, kind, number) for kind, rows in kinds.items() for number, row in enumerate(rows, 1)]


def _slice(document: Row | None, row: Row, side: str) -> str:
    text = document and document["texts"][row[f"{side}_part"]]
    return (text or "")[row[f"{side}_start"] : row[f"{side}_end"]]


def _made(dataclass: type[Kind], row: Row, **given: Any) -> Kind:
    return dataclass(**{field.name: (row | given)[field.name] for field in fields(dataclass)})


def _document(row: Row | None, marks: list[Mark]) -> Document | None:
    if row is None:
        return None
    claims = row["claim_rows"]
    marks = marks + [Mark(claim["part"], claim["offset_start"], claim["offset_end"], "claim") for claim in claims]
    parts = [
        Part(name, cut(text, [mark for mark in marks if mark.part == name]))
        for name, text in row["texts"].items()
        if text
    ]
    return Document(
        *(row[name] for name in ("id", "tickers", "at", "title", "file", "line")),
        parts=parts,
        claims=[_made(Claim, claim) for claim in claims],
        document=row.get("document"),
        text_status=row.get("text_status", "text"),
    )


def _scores(registry: Registry, card: Card, scored: Row) -> list[Score]:
    reasons = registry.load(card.model_id).reasons(scored["inputs"])
    reasons = sorted((reason for reason in reasons if reason.log_odds), key=lambda reason: -abs(reason.log_odds))
    scored_by = {decision.task: decision.scored_by for decision in card.tasks}
    return [
        Score(
            task,
            scored[f"p_{task}"],
            scored[f"is_{task}"],
            scored_by.get(task, "starter"),
            [reason for reason in reasons if reason.task == task],
        )
        for task in TASKS
    ]
