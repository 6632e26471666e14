-- One row is one expectation in one run.
--
-- run_id: The run.
-- gate: The stage that the gate follows.
-- partition: The year that was judged, or `all`.
-- validation_id: Names this judgement of the partition.
-- expectation: The expectation's name.
-- description: What it expects, in plain words.
-- severity: fail holds the partition back; warn does not.
-- threshold: What would pass.
-- observed: What was found.
-- outcome: passed, failed, warned, waived or not_applicable.
-- advice: What to do if it is not met.
-- success: Whether it was met; null if there was nothing to judge.
-- failing_rows: Some of the offending rows, as JSON.
-- judged_at: When it was judged.
-- is_latest: Whether this is the gate's latest judgement of the partition.

select
    v.run_id,
    v.gate,
    v.partition,
    v.validation_id,
    r.expectation,
    r.description,
    r.severity,
    r.threshold,
    r.observed,
    r.outcome,
    r.advice,
    case when r.outcome != 'not_applicable' then r.outcome = 'passed' end as success,
    r.failing_rows::json as failing_rows,
    v.judged_at::timestamptz as judged_at,
    v.validation_id = max(v.validation_id) over (partition by v.gate, v.partition) as is_latest
from ledger.gate_results as r
inner join ledger.validations as v on r.validation_id = v.validation_id
order by v.validation_id, r.expectation
