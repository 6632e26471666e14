"""Loads announcement listings, and notes the documents that lie beside them."""

import posixpath
from collections.abc import Iterator
from functools import partial

import polars as pl

from infoflow.context import Context, Stage
from infoflow.ingest.dumps import DumpFile, files_by_year, record_input
from infoflow.ingest.small_table import flag, instant, read_table, without_rejects
from infoflow.ingest.tables import DOCUMENT_FILES, INPUT_FILES, LISTING_ROWS, REJECTS
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.store import key_of
from infoflow.warehouse.tasks import Job, Task


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    settings = {"zone": context.config.exchange.zone.key, "mapping": context.config.listing.model_dump()}
    for year, files in files_by_year(context, "asx").items():
        for file in files:
            if file.name.endswith(".csv"):
                build = partial(load_listing, context, file)
                yield Task(year, file.name, build, settings=settings | {"stamp": file.stamp})
        if documents := [file for file in files if file.name.endswith((".pdf", ".txt"))]:
            stamps = key_of([(file.location, file.stamp) for file in documents])
            yield Task(year, f"asx/{year}/", partial(note_documents, documents), settings={"stamps": stamps})


def load_listing(context: Context, file: DumpFile, job: Job) -> None:
    names = context.config.listing
    rows = read_table(
        file, [names.id, names.tickers, names.released_at], [names.title, names.file, names.price_sensitive]
    )
    record_input(job, file, "asx", job.task.partition, len(rows))
    rows = rows.with_columns(
        announcement_id=names.id,
        tickers=pl.col(names.tickers).str.to_uppercase().str.extract_all(r"\S+"),
        released_at=instant(names.released_at, context.config.exchange.zone.key),
        title=names.title,
        price_sensitive=flag(names.price_sensitive),
        document=posixpath.dirname(file.name) + "/" + pl.coalesce(names.file, pl.col(names.id) + ".pdf"),
        year=int(job.task.partition),
    )
    problems = {
        "no id": pl.col("announcement_id").is_null(),
        "no ticker": pl.col("tickers").is_null(),
        "the release time is missing or unreadable": pl.col("released_at").is_null(),
    }
    job.write(LISTING_ROWS, without_rejects(job, rows, problems))


def note_documents(documents: list[DumpFile], job: Job) -> None:
    rows = [(file.name, file.location, file.stamp) for file in documents]
    job.write(DOCUMENT_FILES, pl.DataFrame(rows, schema=DOCUMENT_FILES.columns, orient="row"))


STAGE = Stage("load_asx", 1, plan, (LISTING_ROWS, DOCUMENT_FILES, INPUT_FILES, REJECTS), keeps_absent=True)
