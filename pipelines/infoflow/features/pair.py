"""Pairs each announcement with the stories that share a ticker within the lag window."""

from collections.abc import Iterator

import polars as pl

from infoflow.context import Context, Stage
from infoflow.extract.stage import ANNOUNCEMENTS
from infoflow.ingest.tables import STORIES
from infoflow.resources import stage_sql
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tables import INSTANT, Table
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import within

PAIR = ["announcement_id", "story_id"]
PAIR_COLUMNS = dict.fromkeys(PAIR, pl.String)
PAIRS = Table(
    "pairs",
    PAIR_COLUMNS
    | {
        "tickers": pl.List(pl.String),
        "released_at": INSTANT,
        "published_at": INSTANT,
        "lag_seconds": pl.Int64,
        "story_order": pl.Int32,
        "previous_gap_seconds": pl.Int64,
        "next_gap_seconds": pl.Int64,
    },
)


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    window = context.config.pairing.window_seconds
    for shard in manifest.files(ANNOUNCEMENTS.name):
        reads = {ANNOUNCEMENTS: [shard], STORIES: within(manifest.files(STORIES.name), shard, window, window)}
        yield Task(shard.partition, shard.shard, pair, reads, {"window_seconds": window})


def pair(job: Job) -> None:
    with job.connect() as connection:
        job.write(PAIRS, connection.sql(stage_sql("pairs")).pl())


STAGE = Stage("pair", 1, plan, (PAIRS,))
