-- One row is a file or folder in the dumps that was not loaded.
--
-- file: Its path within the dumps.
-- reason: Why it was not loaded.

select
    file,
    reason
from stored.ignored_files
order by file, reason
