"""Stores every event of the news dumps. Filtering waits for folding, since a ticker may come in a later file."""

from collections.abc import Iterator
from functools import partial

import duckdb

from infoflow.context import Context, Stage
from infoflow.errors import InputError
from infoflow.ingest.dumps import DumpFile, files_by_year, record_input
from infoflow.ingest.tables import EVENTS, INPUT_FILES, REJECTS
from infoflow.resources import stage_sql
from infoflow.warehouse.database import literal
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tasks import Job, Task


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    for year, files in files_by_year(context, "rna").items():
        for file in files:
            if file.name.endswith((".csv", ".csv.gz")):
                settings = {"file": file.name, "year": int(year), "stamp": file.stamp}
                yield Task(year, file.name, partial(load_events, file), settings=settings)


def load_events(file: DumpFile, job: Job) -> None:
    with job.connect() as connection, job.warehouse.scratch() as path:
        try:
            connection.execute(
                "create table rna as from read_csv(?, header = true, all_varchar = true, delim = ',', quote = '\"', "
                "escape = '\"', null_padding = true, parallel = false) with ordinality",
                [file.location],
            )
            connection.execute(f"create view parsed as {stage_sql('rna_events')}")
        except duckdb.Error as error:
            raise InputError(f"{file.name} cannot be read: {error}") from None
        kept = f"select {', '.join(EVENTS.columns)} from parsed where reason is null"
        [(rows,)] = connection.execute(f"copy ({kept}) to {literal(str(path))} (format parquet)").fetchall()
        job.adopt(EVENTS, path, rows)
        job.write(REJECTS, connection.sql("from parsed where reason is not null").pl())
        record_input(job, file, "rna", job.task.partition, len(connection.table("rna")))


STAGE = Stage("load_rna", 1, plan, (EVENTS, INPUT_FILES, REJECTS), keeps_absent=True)
