"""Merges a year's listings into one row for each announcement, and finds its document."""

from collections.abc import Iterator

from infoflow.context import Context, Stage
from infoflow.ingest.tables import DOCUMENT_FILES, LISTED, LISTED_DOCUMENTS, LISTING_ROWS, ROW_OUTCOMES, UNIVERSE
from infoflow.resources import stage_sql
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import week_of


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    listings = manifest.files(LISTING_ROWS.name)
    for year in sorted({file.partition for file in listings}):
        reads = {
            LISTING_ROWS: [file for file in listings if file.partition <= year],
            DOCUMENT_FILES: [file for file in manifest.files(DOCUMENT_FILES.name) if file.partition == year],
            UNIVERSE: manifest.files(UNIVERSE.name),
        }
        yield Task(year, year, merge, reads, {"year": int(year), "zone": context.config.exchange.zone.key})


def merge(job: Job) -> None:
    with job.connect() as connection:
        connection.execute(f"create table judged_rows as {stage_sql('listing_outcomes')}")
        outcomes = connection.sql(
            "select file, outcome, count(*) as row_count from judged_rows group by all order by all"
        )
        job.write(ROW_OUTCOMES, outcomes.pl())
        listed = connection.sql(stage_sql("listed")).select(f"*, {week_of('released_at')} as week").pl()
    for (week,), rows in listed.sort("announcement_id").partition_by("week", as_dict=True).items():
        job.write(LISTED, rows, week)
        job.write(LISTED_DOCUMENTS, rows.drop_nulls("location"), week)


STAGE = Stage("merge", 1, plan, (LISTED, LISTED_DOCUMENTS, ROW_OUTCOMES))
