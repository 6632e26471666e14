"""Folds events into stories. A story belongs to the year of the dump that holds its first event."""

from collections.abc import Iterator

from infoflow.context import Context, Stage
from infoflow.ingest.tables import EVENTS, ROW_OUTCOMES, STORIES, STORY_EVENTS, UNIVERSE
from infoflow.resources import stage_sql
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import week_of


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    events = manifest.files(EVENTS.name)
    for year in sorted({file.partition for file in events}):
        reads = {
            EVENTS: [file for file in events if abs(int(file.partition) - int(year)) <= 1],
            UNIVERSE: manifest.files(UNIVERSE.name),
        }
        yield Task(year, year, fold, reads, {"year": int(year)} | context.config.exchange.model_dump(mode="json"))


def fold(job: Job) -> None:
    with job.connect() as connection:
        for step in ("candidate_events", "story_outcomes"):
            connection.execute(f"create table {step} as {stage_sql(step)}")
        job.write(ROW_OUTCOMES, connection.sql(stage_sql("event_outcomes")).pl())
        kept = "from story_outcomes where outcome = 'kept' and year = getvariable('year')"
        weeks = connection.sql(f"select distinct {week_of('published_at')} {kept} order by all").fetchall()
        for (week,) in weeks:
            in_week = f"{kept} and {week_of('published_at')} = ?"
            connection.execute(f"create or replace table kept_stories as {in_week}", [week])
            connection.execute(f"create or replace table kept_events as {stage_sql('kept_events')}")
            job.write(STORIES, connection.sql(stage_sql("stories")).pl(), week)
            job.write(STORY_EVENTS, connection.table("kept_events").pl(), week)


STAGE = Stage("fold", 1, plan, (STORIES, STORY_EVENTS, ROW_OUTCOMES))
