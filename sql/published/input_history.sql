-- One row is a version of an input file, as a publish first held it. Replaced and forgotten files stay here.
--
-- file: The input file, by its path within the dumps.
-- sha256: The SHA-256 of its bytes.
-- size_bytes: Its size.
-- rows_read: The rows that it held.
-- run_id: The run that published it.
-- published_at: When it did.

select
    file,
    sha256,
    size_bytes,
    rows_read,
    getvariable('run_id') as run_id,
    getvariable('published_at')::timestamptz as published_at
from added.input_files
order by file
