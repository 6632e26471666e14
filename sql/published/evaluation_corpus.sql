-- One row is a source and year, with its documents and those of them that are labelled (the paper's Tables 1 and 2).
--
-- source: announcements or stories.
-- year: The year of the dump.
-- documents: How many there are. Stories are counted after filtering.
-- coverage: The share of them that have text, from 0 to 1.
-- labelled_documents: How many are named by a label.
-- labelled_coverage: The share of those that have text.

with documents as (
    select
        'announcements' as source,
        a.year,
        a.has_text
    from announcements as a
    where a.announcement_id in (select m.announcement_id from majority_labels as m)
    union all
    select
        'stories' as source,
        s.year,
        coalesce(trim(s.title), '') != '' or coalesce(trim(s.body), '') != '' as has_text
    from stories as s
    where s.story_id in (select m.story_id from majority_labels as m)
)

select
    c.source,
    c.year,
    c.documents,
    c.coverage,
    count(d.source) as labelled_documents,
    avg(d.has_text::integer) as labelled_coverage
from text_coverage as c
left join documents as d on c.source = d.source and c.year = d.year
group by c.source, c.year, c.documents, c.coverage
order by c.source, c.year
