"""Gathers one pair's texts, evidence and reasons."""

import math
from dataclasses import fields
from datetime import datetime
from typing import Any

from infoflow.errors import InputError
from infoflow.explain.documents import Stored, read_announcement, read_story
from infoflow.explain.explanation import Explanation, FigureMatch, Passage, Score
from infoflow.explain.segments import Mark
from infoflow.explain.snapshot import Row, Snapshot
from infoflow.features.evidence_stage import FIGURE_MATCHES, PAIR_SENTENCES
from infoflow.models.estimator import TASKS
from infoflow.models.registry import Card, Registry
from infoflow.models.score import PAIR_SCORES
from infoflow.warehouse.database import open_published
from infoflow.warehouse.store import Warehouse

_NOW = """
    select
        (select released_at from announcements where announcement_id = $announcement_id),
        (select published_at from stories where story_id = $story_id)
"""
_PUBLISHES = "select run_id, started_at from stage_runs where stage = 'publish' order by started_at"
_ORIGINS = """
    select announcement_file, announcement_line, story_file, story_line from score_history
    where announcement_id = $announcement_id and story_id = $story_id
        and run_id in (select run_id from stage_runs where stage = 'publish' and started_at <= $until)
    order by published_at desc limit 1
"""


def explain(warehouse: Warehouse, announcement_id: str, story_id: str, run_id: str | None = None) -> Explanation:
    """As published now, or by an earlier run. Raises `InputError` if that has no score for the pair."""
    pair = {"announcement_id": announcement_id, "story_id": story_id}
    with open_published(warehouse) as connection:
        publishes = dict(connection.execute(_PUBLISHES).fetchall())
        ((released_at, published_at),) = connection.execute(_NOW, pair).fetchall()
    now = Snapshot.current(warehouse)
    is_now = run_id in (None, now.run_id)
    then = now if is_now else Snapshot.of_run(warehouse, str(run_id))
    # Since an earlier run, a correction may have moved a document to another week.
    announcement_week, story_week = (released_at, published_at) if is_now else (None, None)
    scored = then.rows(PAIR_SCORES, announcement_week, **pair)
    if not scored:
        raise InputError(_why_unscored(pair, released_at, published_at, None if is_now else run_id))
    run_at = publishes.get(then.run_id, max(publishes.values()))

    announcement = read_announcement(then, announcement_week, announcement_id)
    story = read_story(then, story_week, story_id)
    figures, sentences, passages, notes = [], [], [], []
    if announcement and story and all(then.is_kept(each, announcement.at) for each in (FIGURE_MATCHES, PAIR_SENTENCES)):
        figures = _in_story_order(then.rows(FIGURE_MATCHES, announcement.at, **pair))
        sentences = _in_story_order(then.rows(PAIR_SENTENCES, announcement.at, **pair))
        passages = _passages(sentences, announcement, story)
    else:
        notes.append("This run's evidence has been cleaned up. The scores and their reasons are the run's own.")
    if not (announcement and story):
        notes += _origins(warehouse, pair, run_at)
        announcement = announcement or (released_at and read_announcement(now, released_at, announcement_id))
        story = story or (published_at and read_story(now, published_at, story_id))

    registry = Registry(warehouse)
    card = registry.card(scored[0]["model_id"])
    roles = [_mark(sentence, "story", "role", sentence["role"]) for sentence in sentences]
    return Explanation(
        announcement_id,
        story_id,
        scores=_scores(registry, card, scored[0]),
        model_id=card.model_id,
        model_run_id=card.run_id,
        run_id=then.run_id,
        published_at=run_at,
        announcement=announcement.highlighted(_shared("announcement", figures, sentences)) if announcement else None,
        story=story.highlighted(roles + _shared("story", figures, sentences)) if story else None,
        lag_seconds=math.floor((story.at - announcement.at).total_seconds()) if announcement and story else None,
        figures=[
            FigureMatch(number, *(row[field.name] for field in fields(FigureMatch)[1:]))
            for number, row in enumerate(figures, 1)
        ],
        passages=passages,
        notes=notes,
    )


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


def _origins(warehouse: Warehouse, pair: Row, until: datetime) -> list[str]:
    with open_published(warehouse) as connection:
        origins = connection.execute(_ORIGINS, pair | {"until": until}).fetchall()
    note = (
        "When it was scored, the announcement came from {}, line {}, and the story from {}, line {}. "
        "Where this run's copy is gone, a document is shown as it is now."
    )
    return [note.format(*origin) for origin in origins]


def _in_story_order(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row["story_sentence"], row["story_start"]))


def _aligned(sentences: list[Row]) -> list[tuple[int, Row]]:
    return list(enumerate((sentence for sentence in sentences if sentence["passage"]), 1))


def _mark(row: Row, side: str, kind: Any, value: Any) -> Mark:
    return Mark(row[f"{side}_part"], row[f"{side}_start"], row[f"{side}_end"], kind, value)


def _shared(side: str, figures: list[Row], sentences: list[Row]) -> list[Mark]:
    marks = [_mark(row, side, "figure", number) for number, row in enumerate(figures, 1)]
    return marks + [_mark(row, side, "passage", number) for number, row in _aligned(sentences)]


def _passages(sentences: list[Row], announcement: Stored, story: Stored) -> list[Passage]:
    def text(document: Stored, row: Row, side: str) -> str:
        return document.parts[row[f"{side}_part"]][row[f"{side}_start"] : row[f"{side}_end"]]

    return [
        Passage(
            number,
            text(story, row, "story"),
            text(announcement, row, "announcement"),
            row["passage"],
            row["similarity"],
            row["is_repeated"],
        )
        for number, row in _aligned(sentences)
    ]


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
