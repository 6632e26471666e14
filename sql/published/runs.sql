-- One row is a run that did some work.
--
-- run_id: The run.
-- version: The version of infoflow.
-- dumps: The folder of dumps that it was given.
-- settings: All of its settings, as JSON.
-- started_at: When its first stage started.

select
    run_id,
    version,
    dumps,
    settings::json as settings,
    started_at::timestamptz as started_at
from ledger.runs
