"""Analyses each document once: its sentences and its figures."""

from collections.abc import Iterator
from dataclasses import dataclass

import duckdb
import polars as pl

from infoflow.context import Context, Stage
from infoflow.extract.stage import ANNOUNCEMENT_TEXTS, ANNOUNCEMENTS
from infoflow.ingest.tables import STORIES
from infoflow.text.figures import find_figures
from infoflow.text.sentences import split_sentences
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import same_shard

FINGERPRINT_BYTES = 40  # shorter sentences repeat by chance
BATCH_BYTES = 12_000_000  # of text; analysis takes some twenty times as much memory

# `part` is title, alerts or body. Offsets count within the part, whose alerts are joined by blank lines.
_PLACE = {
    "document_id": pl.String,
    "sentence": pl.Int32,
    "part": pl.String,
    "offset_start": pl.Int32,
    "offset_end": pl.Int32,
    "is_prose": pl.Boolean,
}
_SENTENCE = _PLACE | {"text": pl.String, "fingerprint": pl.UInt64}
_FIGURE = (
    _PLACE
    | {"numeral": pl.String, "unit": pl.String, "is_conversion": pl.Boolean}
    | dict.fromkeys(("value", "step", "tolerance", "table_scale"), pl.Float64)
)


@dataclass(frozen=True)
class Source:
    name: str
    sentences: Table
    figures: Table


ANNOUNCEMENT = Source(
    "announcement", Table("announcement_sentences", _SENTENCE), Table("announcement_figures", _FIGURE)
)
STORY = Source("story", Table("story_sentences", _SENTENCE), Table("story_figures", _FIGURE))


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    for shard in manifest.files(ANNOUNCEMENTS.name):
        reads = {ANNOUNCEMENTS: [shard], ANNOUNCEMENT_TEXTS: same_shard(manifest.files(ANNOUNCEMENT_TEXTS.name), shard)}
        yield Task(shard.partition, f"announcements {shard.shard}", analyse_announcements, reads)
    for shard in manifest.files(STORIES.name):
        yield Task(shard.partition, f"stories {shard.shard}", analyse_stories, {STORIES: [shard]})


def analyse_announcements(job: Job) -> None:
    documents = job.read(ANNOUNCEMENTS).join(job.read(ANNOUNCEMENT_TEXTS), on="announcement_id", how="left")
    _store(job, ANNOUNCEMENT, documents.select(document_id="announcement_id", title="title", body="text"))


def analyse_stories(job: Job) -> None:
    alerts = pl.col("alerts").list.join("\n\n")
    # A story with no headline has its first alert as its title, and that must not count twice.
    title = pl.when(~pl.col("alerts").list.contains(pl.col("title"))).then("title")
    _store(job, STORY, job.read(STORIES).select(document_id="story_id", title=title, alerts=alerts, body="body"))


def analyse(documents: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The sentences and figures of documents given as `document_id` and one column for each part."""
    parts = documents.unpivot(index="document_id", variable_name="part", value_name="text")
    sentences = split_sentences(parts.sort("document_id", maintain_order=True))
    return sentences.with_columns(fingerprint=_fingerprints(sentences)), find_figures(sentences)


def _fingerprints(sentences: pl.DataFrame) -> pl.Series:
    """The same for a sentence however it is wrapped. MD5, because Polars' own hashes change between versions."""
    text = pl.col("text")
    is_long = pl.col("is_prose") & (text.str.len_bytes() >= FINGERPRINT_BYTES)
    unwrapped = sentences.select(pl.when(is_long).then(text).str.replace_many([" ", "\n"], [""]))
    with duckdb.connect() as connection:
        return connection.from_arrow(unwrapped.to_arrow()).select("md5_number_lower(text)").pl().to_series()


def _store(job: Job, source: Source, documents: pl.DataFrame) -> None:
    batch = pl.col("body").str.len_bytes().fill_null(0).cast(pl.Int64).cum_sum() // BATCH_BYTES
    batches = documents.sort("document_id").with_columns(batch=batch).partition_by("batch", include_key=False)
    sentences, figures = zip(*map(analyse, batches), strict=True)
    week = job.task.name.split()[-1]
    job.write(source.sentences, pl.concat(sentences), week)
    job.write(source.figures, pl.concat(figures), week)


STAGE = Stage("analyse", 1, plan, (ANNOUNCEMENT.sentences, ANNOUNCEMENT.figures, STORY.sentences, STORY.figures))
