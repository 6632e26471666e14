"""Gives every listed announcement an extraction outcome, and its text where there is one."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

import polars as pl

from infoflow.config.extract import Extract
from infoflow.context import Context, Stage
from infoflow.ingest.tables import LISTED, LISTED_DOCUMENTS
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import same_shard

_OUTCOME = {"text_status": pl.String, "pages": pl.Int32, "engine": pl.String, "detail": pl.String, "sha256": pl.String}
ANNOUNCEMENTS = Table("announcements", LISTED.columns | _OUTCOME)
ANNOUNCEMENT_TEXTS = Table("announcement_texts", {"announcement_id": pl.String, "text": pl.String})


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    settings = context.config.extract
    for shard in manifest.files(LISTED.name):
        reads = {LISTED: [shard], LISTED_DOCUMENTS: same_shard(manifest.files(LISTED_DOCUMENTS.name), shard)}
        yield Task(
            shard.partition, shard.shard, partial(extract, settings), reads, settings.model_dump(exclude={"workers"})
        )


def extract(settings: Extract, job: Job) -> None:
    from infoflow.extract.document import Extraction, read_document
    from infoflow.extract.pool import Lost, map_with_deadline

    documents = job.read(LISTED_DOCUMENTS)
    calls = [(location, settings.engine) for location in documents["location"]]
    rows = []
    for result in map_with_deadline(read_document, calls, settings.deadline_seconds, settings.workers):
        if isinstance(result, Lost):
            result = None, Extraction("timed_out" if result.timed_out else "corrupt")
        rows.append(asdict(result[1]) | {"sha256": result[0]})
    outcomes = pl.DataFrame(rows, schema=_OUTCOME | {"text": pl.String}).with_columns(documents["announcement_id"])
    announcements = job.read(LISTED).join(outcomes, on="announcement_id", how="left", maintain_order="left")
    job.write(ANNOUNCEMENTS, announcements.with_columns(pl.col("text_status").fill_null("missing")))
    job.write(ANNOUNCEMENT_TEXTS, announcements.drop_nulls("text"))


STAGE = Stage("extract", 1, plan, (ANNOUNCEMENTS, ANNOUNCEMENT_TEXTS))
