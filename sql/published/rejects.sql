-- One row is an input row that could not be used.
--
-- file: The input file, by its path within the dumps.
-- line: The line of that file on which the row starts.
-- reason: What is wrong with it.

select
    file,
    line,
    reason
from stored.rejects
order by file, line, reason
