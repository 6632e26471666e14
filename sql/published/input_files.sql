-- One row is a loaded file.
--
-- file: The input file, by its path within the dumps.
-- source: asx, rna, labels, universe, renames or prices.
-- year: The year of its dump, where it has one.
-- sha256: The SHA-256 of its bytes.
-- size_bytes: Its size.
-- rows_read: The rows that it holds.

select
    file,
    source,
    year,
    sha256,
    size_bytes,
    rows_read
from stored.input_files
order by file
