-- One row is a run that did some work.
--
-- run_id: The run.
-- version: The version of infoflow.
-- dumps: The folder of dumps that it was given.
-- settings: All of its settings, as JSON.
-- started_at: When its first stage started.

with stages as (
    select
        run_id,
        min(started_at) as started_at
    from ledger.stage_runs
    group by run_id
)

select
    noted.run_id,
    noted.version,
    noted.dumps,
    noted.settings::json as settings,
    least(noted.started_at, stages.started_at)::timestamptz as started_at
from ledger.runs as noted
left join stages on noted.run_id = stages.run_id
order by least(noted.started_at, stages.started_at)
