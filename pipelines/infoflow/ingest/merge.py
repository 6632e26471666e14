"""Merges listings into one row for each announcement, and finds its document.

An announcement belongs to the first year whose dump lists it.
"""

from collections.abc import Iterator

from infoflow.context import Context, Stage
from infoflow.ingest.steps import create, ticker_reads
from infoflow.ingest.tables import DOCUMENT_FILES, LISTED, LISTED_DOCUMENTS, LISTING_ROWS, REJECTS, ROW_OUTCOMES
from infoflow.resources import stage_sql
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import week_of


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    listings, documents = manifest.files(LISTING_ROWS.name), manifest.files(DOCUMENT_FILES.name)
    for year in sorted({int(file.partition) for file in listings}):
        # Earlier years say which ids are taken. The next may hold more of an announcement at the year's end.
        reads = ticker_reads(manifest) | {
            LISTING_ROWS: [file for file in listings if int(file.partition) <= year + 1],
            DOCUMENT_FILES: [file for file in documents if int(file.partition) in (year, year + 1)],
        }
        yield Task(str(year), str(year), merge, reads, {"year": year, "zone": context.config.exchange.zone.key})


def merge(job: Job) -> None:
    with job.connect() as connection:
        create(connection, "compared_rows", "merged_rows")
        connection.execute(
            "create view tagged as select announcement_id as id, released_at as tagged_at, codes from merged_rows"
        )
        create(connection, "kept_tickers", "listing_outcomes")
        outcomes = connection.table("listing_outcomes")
        job.write(REJECTS, outcomes.filter("reason is not null").order("file, line, reason").pl())
        counts = outcomes.filter("reason is null").aggregate("file, outcome, count(*) as row_count")
        job.write(ROW_OUTCOMES, counts.order("file, outcome").pl())
        listed = connection.sql(stage_sql("listed")).select(f"*, {week_of('released_at')} as week").pl()
    for (week,), rows in listed.sort("week", "announcement_id").partition_by("week", as_dict=True).items():
        job.write(LISTED, rows, week)
        job.write(LISTED_DOCUMENTS, rows.drop_nulls("location"), week)


STAGE = Stage("merge", 1, plan, (LISTED, LISTED_DOCUMENTS, ROW_OUTCOMES, REJECTS))
