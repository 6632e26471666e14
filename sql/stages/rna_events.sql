-- One row is a row of an RNA file, typed, with the reason if it cannot be used.

with typed as (
    select
        rna.unique_story_index as story_id,
        event_type::text as event_type,
        rna.headline_alert_text as headline,
        rna.take_text as take,
        pnac::text as pnac,
        products::text as products,
        topics::text as topics,
        rna.related_rics as rics,
        language::text as language,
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
