"""Stores what each story shares with each candidate announcement: figures, passages and a role for each sentence."""

from collections.abc import Iterator

import polars as pl

from infoflow.context import Context, Stage
from infoflow.extract.stage import ANNOUNCEMENTS
from infoflow.features import pair
from infoflow.features.evidence import find_evidence
from infoflow.features.pair import PAIR_COLUMNS, PAIRS
from infoflow.features.summary import MEASURES
from infoflow.ingest.tables import STORIES
from infoflow.text import stage as analyse
from infoflow.text.stage import ANNOUNCEMENT, STORY
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import same_shard, within

BATCH_PAIRS = 15_000  # bounds memory in a reporting week
BOILERPLATE_SECONDS = 14 * 7 * 86_400  # far enough back to hold the last quarterly report


def _place(side: str) -> dict[str, type[pl.DataType]]:
    return {f"{side}_sentence": pl.Int32, f"{side}_part": pl.String, f"{side}_start": pl.Int32, f"{side}_end": pl.Int32}


FIGURE_MATCHES = Table(
    "figure_matches",
    PAIR_COLUMNS
    | _place("story")
    | _place("announcement")
    | {"story_numeral": pl.String, "announcement_numeral": pl.String, "unit": pl.String}
    | {"story_value": pl.Float64, "announcement_value": pl.Float64, "weight": pl.Float32}
    | {"is_exact": pl.Boolean, "is_shown": pl.Boolean, "is_repeated": pl.Boolean},
)
PAIR_SENTENCES = Table(
    "pair_sentences",
    PAIR_COLUMNS
    | _place("story")
    | _place("announcement")
    | {"role": pl.String, "passage": pl.String, "similarity": pl.Float32, "is_repeated": pl.Boolean},
)


PAIR_EVIDENCE = Table(
    "pair_evidence",
    PAIR_COLUMNS
    | {"tickers": pl.List(pl.String), "lag_seconds": pl.Int64, "carried": pl.List(pl.Int32)}
    | dict.fromkeys(MEASURES, pl.Float32),
)


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    window = context.config.pairing.window_seconds
    for shard in manifest.files(PAIRS.name):
        reads = {table: same_shard(manifest.files(table.name), shard) for table in (PAIRS, ANNOUNCEMENT.figures)}
        for table in (ANNOUNCEMENTS, ANNOUNCEMENT.sentences):
            reads[table] = within(manifest.files(table.name), shard, BOILERPLATE_SECONDS, 0)
        for table in (STORIES, STORY.sentences, STORY.figures):
            reads[table] = within(manifest.files(table.name), shard, window, window)
        yield Task(shard.partition, shard.shard, gather, reads)


def gather(job: Job) -> None:
    pairs = job.read(PAIRS)
    batch = pl.int_range(pl.len()).min().over("announcement_id") // BATCH_PAIRS
    batches = pairs.with_columns(batch=batch).partition_by("batch", include_key=False)
    found = [find_evidence(job.scan, each) for each in batches]
    job.write(FIGURE_MATCHES, pl.concat(each.figure_matches for each in found))
    job.write(PAIR_SENTENCES, pl.concat(each.sentences for each in found))
    job.write(PAIR_EVIDENCE, pl.concat(each.summary for each in found))


STAGE = Stage("evidence", 1, plan, (FIGURE_MATCHES, PAIR_SENTENCES, PAIR_EVIDENCE), after=(pair.STAGE, analyse.STAGE))
