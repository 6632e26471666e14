-- One row is a gate failure that a person accepted.
--
-- gate: The gate.
-- partition: The year, or `all`.
-- expectation: The expectation that failed.
-- input_key: The hash of the data that it covers.
-- waived_by: Who accepted it.
-- reason: Why.
-- waived_at: When.

select
    gate,
    partition,
    expectation,
    input_key,
    waived_by,
    reason,
    waived_at::timestamptz as waived_at
from ledger.waivers
