"""Takes a snapshot of the label log, and settles each pair by the annotators' majority."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from infoflow.context import Context, Stage
from infoflow.extract.stage import ANNOUNCEMENTS
from infoflow.features.pair import PAIR, PAIR_COLUMNS, PAIRS
from infoflow.ingest.tables import LABEL_ROWS, STORIES
from infoflow.labels.log import FLAGS, LabelLog
from infoflow.resources import stage_sql
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tables import INSTANT, Table
from infoflow.warehouse.tasks import WHOLE, Job, Task

_FLAGS = dict.fromkeys(FLAGS, pl.Boolean)
LABELS = Table(
    "labels",
    PAIR_COLUMNS
    | _FLAGS
    | dict.fromkeys(("annotator", "screen", "purpose", "origin"), pl.String)
    | {"judged_at": INSTANT, "is_excluded": pl.Boolean},
)
MAJORITY_LABELS = Table("majority_labels", PAIR_COLUMNS | _FLAGS | {"purpose": pl.String, "annotators": pl.Int32})
UNMATCHED_LABELS = Table("unmatched_labels", PAIR_COLUMNS | dict.fromkeys(("annotator", "origin", "cause"), pl.String))
_IMPLY_LINK = ("is_first", "is_back", "is_anly")


def import_files(context: Context, manifest: Manifest) -> None:
    """Appends the committed label files to the log. A file that was forgotten withdraws its judgements."""
    log = LabelLog(context.warehouse)
    imported = log.imported()
    files = {file.shard: file for file in manifest.files(LABEL_ROWS.name)}
    for name in sorted(files.keys() | imported.keys()):
        sha256 = files[name].sha256 if name in files else ""
        if imported.get(name) != sha256:
            rows = context.warehouse.scan(LABEL_ROWS, [files[name]] if name in files else [])
            rows = rows.with_columns(pl.col("judged_at").dt.to_string("%Y-%m-%dT%H:%M:%S%.6f%:z"))
            log.import_file(name, sha256, rows.collect().to_dicts())


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    with context.warehouse.lock("manifest"):  # an older manifest would import an older file
        import_files(context, context.warehouse.manifest())
    log = LabelLog(context.warehouse)
    if revision := log.revision():
        reads = {table: manifest.files(table.name) for table in (ANNOUNCEMENTS, STORIES, PAIRS)}
        yield Task(WHOLE, WHOLE, partial(snapshot, log), reads, {"revision": revision})


def majority(labels: pl.DataFrame) -> pl.DataFrame:
    """A tie is unlabelled. A pair that anyone judged as held out is held out."""
    implied = pl.any_horizontal(_IMPLY_LINK)
    purposes = pl.col("purpose")
    return (
        labels.filter(~pl.col("is_excluded"))
        .with_columns(is_link=pl.when(implied).then(True).otherwise("is_link"))
        .group_by(PAIR)
        .agg(
            *(pl.when(pl.col(flag).mean() != 0.5).then(pl.col(flag).mean() > 0.5) for flag in FLAGS),
            purpose=pl.when((purposes == "held_out").any())
            .then(pl.lit("held_out"))
            .when((purposes == "queue").all())
            .then(pl.lit("queue"))
            .otherwise(pl.lit("sample")),
            annotators=pl.len(),
        )
        # Those who saw no link may have left the rest empty, and so not outvoted one who saw FIRST.
        .with_columns(pl.when(flag).then("is_link").otherwise(flag).alias(flag) for flag in _IMPLY_LINK)
        .sort(PAIR)
    )


def snapshot(log: LabelLog, job: Job) -> None:
    labels = log.current()
    job.write(LABELS, labels)
    job.write(MAJORITY_LABELS, majority(labels))
    with job.connect() as connection:
        connection.register("labels", labels.to_arrow())
        job.write(UNMATCHED_LABELS, connection.sql(stage_sql("unmatched_labels")).pl())


STAGE = Stage("labels", 1, plan, (LABELS, MAJORITY_LABELS, UNMATCHED_LABELS))
