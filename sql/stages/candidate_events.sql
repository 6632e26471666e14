-- One row is an event of a story that has, in any of its events, a RIC of the exchange.

with candidates as (
    select distinct story_id
    from events
    where contains(upper(rics) || ' ', upper(getvariable('suffix')) || ' ')
)

select
    *,
    row_number() over (
        partition by story_id, event_at, event_type, hash(headline, take, rics) order by file, line
    ) > 1 as is_duplicate
from events
where story_id in (select c.story_id from candidates as c)
