-- One row is a source and year, with the share of its documents that have text (the paper's Table 2). A story's
-- headline and alerts count as text.
--
-- source: announcements or stories.
-- year: The year of the dump.
-- documents: How many there are.
-- with_text: How many have text.
-- coverage: Their share, from 0 to 1.
-- read_by_ocr: How many have text from OCR.
-- waiting_for_ocr: How many OCR has yet to read.

with documents as (
    select
        'announcements' as source,
        year,
        has_text,
        ocr_status
    from announcements
    union all
    select
        'stories' as source,
        year,
        coalesce(trim(title), '') != '' or coalesce(trim(body), '') != '' as has_text,
        null as ocr_status
    from stories
)

select
    source,
    year,
    count(*) as documents,
    count(*) filter (where has_text) as with_text,
    avg(has_text::integer) as coverage,
    count(*) filter (where ocr_status = 'read') as read_by_ocr,
    count(*) filter (where ocr_status = 'waiting') as waiting_for_ocr
from documents
group by source, year
order by source, year
