-- One row counts the rows of one file that had one outcome. With `rejects`, they add up to the rows read.
--
-- file: The input file, by its path within the dumps.
-- outcome: kept, duplicate, or the rule that filtered them.
-- row_count: How many rows.

select
    file,
    outcome,
    row_count
from stored.row_outcomes
order by file, outcome
