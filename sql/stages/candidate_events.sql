-- One row is an event of a story that has, in any of its events, something like a RIC of the exchange.

with candidates as (
    select distinct story_id
    from events
    where contains(upper(rics), upper(getvariable('suffix')))
)

select
    *,
    hash(event_type, headline, take, rics, products, topics, language) as content
from events
where story_id in (select c.story_id from candidates as c)
