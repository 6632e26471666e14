-- One row is a code that a company has given up. Every other table knows the company by its latest code.
--
-- code: The old code.
-- ticker: The company's latest code.
-- from_date: The first day on which the old code meant this company; null if it always had.
-- changed_on: The first day on which it no longer did.

select
    code,
    ticker,
    from_date,
    changed_on
from stored.renames
order by code, changed_on
