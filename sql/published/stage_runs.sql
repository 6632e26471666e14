-- One row is one stage in one run.
--
-- run_id: The run.
-- stage: The stage.
-- started_at: When it started.
-- seconds: How long it took, with its gate; summed over workers.
-- tasks: The shards that it built.

select
    run_id,
    stage,
    min(started_at)::timestamptz as started_at,
    sum(seconds) as seconds,
    sum(tasks)::bigint as tasks
from ledger.stage_runs
group by run_id, stage
order by min(started_at)
