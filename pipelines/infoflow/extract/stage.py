"""Gives every listed announcement an extraction outcome, and its text where there is one, with what OCR has read."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from infoflow.config import Config
from infoflow.context import Context, Stage
from infoflow.extract.tables import ANNOUNCEMENT_TEXTS, ANNOUNCEMENTS, OCR_READINGS, READINGS, SCANS
from infoflow.ingest.tables import LISTED, LISTED_DOCUMENTS
from infoflow.warehouse.manifest import Manifest, Result
from infoflow.warehouse.store import key_of
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import same_shard

__all__ = ["ANNOUNCEMENTS", "ANNOUNCEMENT_TEXTS", "STAGE"]

OCR_ENGINE = "rapidocr"


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    settings = context.config.extract.model_dump(exclude={"workers"}) | {"ocr": context.config.ocr.enabled}
    for shard in manifest.files(LISTED.name):
        reads = {table: same_shard(manifest.files(table.name), shard) for table in (LISTED_DOCUMENTS, OCR_READINGS)}
        reads[LISTED] = [shard]
        yield Task(shard.partition, shard.shard, partial(extract, context.config, manifest), reads, settings)


def extract(config: Config, manifest: Manifest, job: Job) -> None:
    from infoflow.extract.reader import Reader

    listed = job.read(LISTED)
    documents = listed.select("announcement_id", "document").join(
        job.read(LISTED_DOCUMENTS).select("announcement_id", "location", "stamp"), on="announcement_id"
    )
    rows = Reader(config.extract, STAGE.version, _earlier(job, manifest, documents)).read(documents.to_dicts())
    readings = pl.DataFrame(rows, schema=READINGS.columns).sort("announcement_id")
    outcomes = _with_ocr(readings.drop("document"), job.read(OCR_READINGS), config.ocr.enabled)
    announcements = listed.join(outcomes, on="announcement_id", how="left", maintain_order="left").with_columns(
        pl.col("text_status").fill_null("missing"),
        detail=pl.when(pl.col("text_status").is_null()).then(pl.lit("It is not in the dumps.")).otherwise("detail"),
    )
    job.write(ANNOUNCEMENTS, announcements)
    job.write(ANNOUNCEMENT_TEXTS, announcements.drop_nulls("text"))
    job.write(READINGS, readings.with_columns(text=pl.when("needs_ocr").then("text")))
    job.write(SCANS, readings.filter("needs_ocr"))
    job.warehouse.keep_receipt(Result(key=_last_build_key(job), files=job.files))


def _last_build_key(job: Job) -> str:
    """Finds the shard's last build again even if its gate held it back."""
    return key_of(STAGE.name, "last build", job.task.partition, job.task.name)


def _earlier(job: Job, manifest: Manifest, documents: pl.DataFrame) -> Iterator[dict[str, object]]:
    """Earlier readings that may be of these documents, which a corrected listing can bring from another week."""
    sources = [
        (week == job.task.name, result)
        for year, partition in sorted(manifest.stages.get(STAGE.name, {}).items())
        for week, result in sorted(partition.results.items())
        if year == job.task.partition or week == job.task.name
    ]
    last = job.warehouse.receipt(_last_build_key(job))
    if last and all(last.files != result.files for _, result in sources):
        sources.append((True, last))

    def scan(table: Table, result: Result) -> pl.LazyFrame:
        return job.warehouse.scan(table, [file for file in result.files if file.table == table.name])

    wanted = pl.any_horizontal(
        pl.col(name).is_in(documents[name].implode()) for name in ("announcement_id", "document")
    )
    found = pl.collect_all(scan(READINGS, result).filter(wanted | is_own_week) for is_own_week, result in sources)
    for (_, result), readings in zip(sources, found, strict=True):
        if not readings.is_empty():
            both = readings.join(scan(ANNOUNCEMENT_TEXTS, result).collect(), on="announcement_id", how="left")
            text = pl.when("needs_ocr").then("text").otherwise("text_right")
            yield from READINGS.conform(both.with_columns(text=text)).iter_rows(named=True)


def _with_ocr(readings: pl.DataFrame, ocr: pl.DataFrame, is_enabled: bool) -> pl.DataFrame:
    # A scan that has gained a story is in two of OCR's tasks until both are rebuilt.
    latest = ocr.sort("pages_read", maintain_order=True).unique(["announcement_id", "sha256"], keep="last")
    both = readings.join(latest, on=["announcement_id", "sha256"], how="left", suffix="_by_ocr", maintain_order="left")
    status = pl.when("needs_ocr").then(pl.col("ocr_status").fill_null("waiting" if is_enabled else "off"))
    is_read = pl.when(status == "read")
    return both.with_columns(
        ocr_status=status,
        ocr_confidence=is_read.then("confidence"),
        text_status=is_read.then(pl.lit("text")).otherwise("text_status"),
        engine=is_read.then(pl.lit(OCR_ENGINE)).otherwise("engine"),
        text=is_read.then("text_by_ocr").otherwise("text"),
        pages_unread=is_read.then("pages_unread_by_ocr").otherwise("pages_unread"),
        detail=is_read.then("detail_by_ocr").otherwise(pl.coalesce("detail_by_ocr", "detail")),
    )


STAGE = Stage("extract", 1, plan, (ANNOUNCEMENTS, ANNOUNCEMENT_TEXTS, READINGS, SCANS))
