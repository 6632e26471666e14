"""Loads announcement listings, and notes the documents that lie beside them."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import polars as pl

from infoflow.config import Config
from infoflow.context import Context, Stage
from infoflow.ingest.archives import members
from infoflow.ingest.dumps import DumpFile, Kind, files_by_year
from infoflow.ingest.ignored import note_ignored, plan_ignored
from infoflow.ingest.listings import metadata_rows, read_listing, read_metadata
from infoflow.ingest.rows import Write, input_files, write_rows
from infoflow.ingest.source import Source, opened
from infoflow.ingest.tables import DOCUMENT_FILES, IGNORED_FILES, INPUT_FILES, LISTING_ROWS, REJECTS
from infoflow.ingest.unpacked import unpack, unpacked_folder
from infoflow.warehouse.manifest import Manifest, Result
from infoflow.warehouse.store import key_of
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job, Task

# The tables of a folder's own task, each with the column that names the file that a row came from.
FOLDER_TABLES = {DOCUMENT_FILES: "document", LISTING_ROWS: "file", INPUT_FILES: "file", REJECTS: "file"}


def folder_task(year: str) -> str:
    return f"asx/{year}/"


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    settings = context.config.model_dump(mode="json", include={"exchange", "listing", "limits"})
    for year, files in files_by_year(context, "asx").items():
        committed = manifest.partition(STAGE.name, year)
        for file in files:
            if file.kind is Kind.LISTING:
                yield Task(year, file.name, partial(_listing, context, file), settings=settings | {"stamp": file.stamp})
            elif file.kind is Kind.ARCHIVE:
                unpacked = {"stamp": file.stamp, "into": str(unpacked_folder(context.warehouse))}
                yield Task(year, file.name, partial(_archive, context, file), settings=settings | unpacked)
        if loose := [file for file in files if file.kind in (Kind.DOCUMENT, Kind.METADATA)]:
            yield _plan_folder(context, year, loose, settings, committed.results.get(folder_task(year)))
        yield from plan_ignored(context, year, files, committed)


def _plan_folder(context: Context, year: str, files: list[DumpFile], settings: object, earlier: Result | None) -> Task:
    """One task for a year's documents and metadata files, which adds to its own earlier result.

    While the folder stays as that result saw it, the task keeps the key that it had then, and so is not redone.
    """
    stamps = hashlib.sha256("\0".join(file.location + file.stamp for file in files).encode(errors="replace"))
    seen = {"folder": key_of(stamps.hexdigest(), settings), "adds_to": earlier and earlier.key}
    if earlier and earlier.facts.get("folder") == seen["folder"]:
        seen = earlier.facts
    return Task(year, folder_task(year), partial(_folder, context, files, earlier), settings=seen)


def load_listing(source: Source, year: str, config: Config, write: Write) -> None:
    rows = read_listing(source, config)
    write(INPUT_FILES, input_files([(source, len(rows))], "asx", year))
    write_rows(write, LISTING_ROWS, rows.with_columns(year=int(year)))


def load_metadata(files: Sequence[tuple[Source, dict[str, str]]], year: str, config: Config, write: Write) -> None:
    if files:
        rows = metadata_rows({source.name: fields for source, fields in files}, config)
        write(INPUT_FILES, input_files([(source, 1) for source, _ in files], "asx", year))
        write_rows(write, LISTING_ROWS, rows.with_columns(year=int(year)))


def _documents(files: Iterable[DumpFile]) -> pl.DataFrame:
    rows = [(file.name, file.location, file.stamp) for file in files]
    return pl.DataFrame(rows, schema=DOCUMENT_FILES.columns, orient="row")


def _listing(context: Context, file: DumpFile, job: Job) -> None:
    with opened(file) as source:
        load_listing(source, job.task.partition, context.config, job.write)


def _folder(context: Context, files: list[DumpFile], earlier: Result | None, job: Job) -> None:
    """A file that has left the folder keeps its rows."""
    found = {DOCUMENT_FILES: _documents(file for file in files if file.kind is Kind.DOCUMENT)}
    metadata = []
    for file in files:
        if file.kind is Kind.METADATA:
            with opened(file) as source:
                metadata.append((source, read_metadata(source, context.config)))

    def collect(table: Table, rows: pl.DataFrame) -> None:
        found[table] = table.conform(rows)

    load_metadata(metadata, job.task.partition, context.config, collect)
    present = pl.Series([file.name for file in files]).implode()
    for table, name in FOLDER_TABLES.items():
        stored = [file for file in earlier.files if file.table == table.name] if earlier else []
        absent = job.warehouse.scan(table, stored).filter(~pl.col(name).is_in(present)).collect()
        job.write(table, pl.concat([absent, found.get(table, table.empty())]).sort(name))
    job.facts.update(job.task.settings)


def _archive(context: Context, file: DumpFile, job: Job) -> None:
    config, year = context.config, job.task.partition
    documents, metadata, ignored = [], [], []
    for member, source in members(file, config):
        if source is None:
            ignored.append(member)
        elif member.kind is Kind.LISTING:
            load_listing(source, year, config, job.write)
        elif member.kind is Kind.METADATA:
            metadata.append((source, read_metadata(source, config)))
        else:
            documents.append(unpack(source, job.warehouse))
    load_metadata(metadata, year, config, job.write)
    job.write(DOCUMENT_FILES, _documents(sorted(documents)))
    note_ignored(context, ignored, job)


STAGE = Stage("load_asx", 1, plan, (*FOLDER_TABLES, IGNORED_FILES), keeps_absent=True)
