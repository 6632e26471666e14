-- One row is an amount in an announcement, in its prose or its tables. Dates and codes are left out.
--
-- storage: view
-- announcement_id: The announcement's id, exactly as in its listing.
-- part: title or body.
-- offset_start: Where the numeral starts in that part, in characters from 0.
-- offset_end: Where it ends.
-- numeral: The numeral as written.
-- unit: money, percent or number.
-- value: Its value in plain units: dollars, not cents or millions. A table's heading is not applied.
-- is_prose: Whether it stands in a sentence and not in a table.

select
    document_id as announcement_id,
    part,
    offset_start,
    offset_end,
    numeral,
    unit,
    value,
    is_prose
from stored.announcement_figures
where unit not in ('date', 'code')
