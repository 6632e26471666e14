-- One row is a row of an RNA file, typed, with the reason if it cannot be used.

with typed as (
    select
        rna.unique_story_index as story_id,
        rna.event_type,
        rna.headline_alert_text as headline,
        rna.take_text as take,
        rna.pnac,
        rna.products,
        rna.topics,
        rna.related_rics as rics,
        rna.language,
        getvariable('file') as file,
        getvariable('year')::integer as year,
        try_cast(rna.date || ' ' || rna.time as timestamptz) as event_at,
        rna.ordinality + 1 as line
    from rna
)

select
    *,
    case
        when story_id is null then 'no story key'
        when event_at is null then 'the date or time is missing or unreadable'
    end as reason
from typed
