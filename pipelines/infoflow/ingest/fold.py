"""Folds events into stories. A story belongs to the first year whose dump holds any of its events."""

from collections.abc import Iterator

from infoflow.context import Context, Stage
from infoflow.ingest import load_rna
from infoflow.ingest.steps import create, ticker_reads
from infoflow.ingest.tables import EVENTS, ROW_OUTCOMES, STORIES, STORY_EVENTS
from infoflow.resources import stage_sql
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import week_of


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    loaded = [
        (year, set(result.facts.get(load_rna.KEY_PREFIXES, ())), result.files)
        for year, partition in sorted(manifest.stages.get(load_rna.STAGE.name, {}).items())
        for _, result in sorted(partition.results.items())
    ]
    settings = context.config.exchange.model_dump(mode="json", include={"suffix", "zone", "language", "code"})
    for year in sorted({year for year, prefixes, _ in loaded if prefixes}):
        own = set().union(*(prefixes for each, prefixes, _ in loaded if each == year))
        events = [
            file for _, prefixes, files in loaded if prefixes & own for file in files if file.table == EVENTS.name
        ]
        yield Task(year, year, fold, ticker_reads(manifest) | {EVENTS: events}, settings | {"year": int(year)})


def fold(job: Job) -> None:
    with job.connect() as connection:
        create(connection, "candidate_events", "candidate_stories")
        connection.execute(
            "create view tagged as select story_id as id, published_at as tagged_at, codes from candidate_stories"
        )
        create(connection, "kept_tickers", "story_outcomes", "ordered_events")
        job.write(ROW_OUTCOMES, connection.sql(stage_sql("event_outcomes")).pl())
        kept = f"select *, {week_of('published_at')} as week from story_outcomes"
        connection.execute(f"create table kept_stories as {kept} where outcome = 'kept' and year = getvariable('year')")
        create(connection, "kept_events")
        for (week,) in connection.sql("select distinct week from kept_stories order by week").fetchall():
            connection.execute("create or replace table week_events as from kept_events where week = ?", [week])
            job.write(STORIES, connection.sql(stage_sql("stories")).pl(), week)
            job.write(STORY_EVENTS, connection.table("week_events").order("story_id, position").pl(), week)


STAGE = Stage("fold", 1, plan, (STORIES, STORY_EVENTS, ROW_OUTCOMES))
