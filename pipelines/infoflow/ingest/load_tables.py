"""Loads the optional tables of a folder of dumps: labels, universe, renames and prices."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from infoflow.config import Config
from infoflow.context import Context, Stage
from infoflow.ingest.dumps import DumpFile, files_of_no_year, is_settled
from infoflow.ingest.ignored import plan_ignored
from infoflow.ingest.rows import IS_USABLE, Write, input_files, write_rows
from infoflow.ingest.side_tables import READERS
from infoflow.ingest.source import opened
from infoflow.ingest.tables import IGNORED_FILES, INPUT_FILES, REJECTS, ROW_OUTCOMES
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tasks import WHOLE, Job, Task


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    if context.dumps is None:
        return
    files = files_of_no_year(context)
    settings = context.config.model_dump(mode="json", include={"exchange", "limits"})
    for file in files:
        if file.kind in READERS and is_settled(context, file):
            yield Task(
                WHOLE, file.name, partial(_build, context.config, file), settings=settings | {"stamp": file.stamp}
            )
    yield from plan_ignored(context, WHOLE, files, manifest.partition(STAGE.name, WHOLE))


def _build(config: Config, file: DumpFile, job: Job) -> None:
    load_table(file, config, job.write)


def load_table(file: DumpFile, config: Config, write: Write) -> None:
    table, read = READERS[file.kind]
    with opened(file) as source:
        rows = read(source, config).with_columns(file=pl.lit(file.name))
    write(INPUT_FILES, input_files([(source, len(rows))], file.kind, None))
    write_rows(write, table, rows.filter(~IS_USABLE | (pl.col("outcome") == "kept")))
    write(ROW_OUTCOMES, rows.filter(IS_USABLE).group_by("file", "outcome").len("row_count").sort("outcome"))


_TABLES = (*(table for table, _ in READERS.values()), INPUT_FILES, REJECTS, ROW_OUTCOMES, IGNORED_FILES)
STAGE = Stage("load_tables", 1, plan, _TABLES, keeps_absent=True)
