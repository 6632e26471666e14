"""No file is passed over in silence: each is noted with the reason, and the gate warns."""

from collections.abc import Iterator, Sequence
from functools import partial

import polars as pl

from infoflow.context import Context
from infoflow.ingest.dumps import DumpFile, Kind
from infoflow.ingest.tables import IGNORED_FILES
from infoflow.warehouse.manifest import Partition
from infoflow.warehouse.tasks import Job, Task

TASK = "ignored files"
NAMED_IN_PROGRESS = 5


def note_ignored(context: Context, files: Sequence[DumpFile], job: Job) -> None:
    rows = sorted((file.name, file.why_ignored) for file in files)
    job.write(IGNORED_FILES, pl.DataFrame(rows, schema=IGNORED_FILES.columns, orient="row"))
    for name, why in rows[:NAMED_IN_PROGRESS]:
        context.report(f"Not loaded: {name!r}: {why}.")
    if len(rows) > NAMED_IN_PROGRESS:
        context.report(f"Not loaded: {len(rows) - NAMED_IN_PROGRESS} more, listed in the table `ignored_files`.")


def plan_ignored(context: Context, partition: str, files: Sequence[DumpFile], committed: Partition) -> Iterator[Task]:
    """Also planned once there are none left, to clear the earlier list."""
    ignored = [file for file in files if file.kind is Kind.IGNORED]
    if ignored or TASK in committed.results:
        settings = {"files": [(file.name, file.why_ignored) for file in ignored]}
        yield Task(partition, TASK, partial(note_ignored, context, ignored), settings=settings)
