-- One row is a day for which news is loaded, whether or not any of it was kept. A day with no event counts if one
-- file has events on both sides of it, at most 31 days apart.
--
-- day: The day, in UTC.

with busy_days as (
    -- Arithmetic on the epoch is many times faster than a cast, which consults the time zone for every event.
    select distinct
        file,
        date '1970-01-01' + (epoch_ms(event_at) // 86400000)::integer as day
    from stored.events
    -- A year whose stories a gate holds back is not loaded yet.
    where year in (select s.year from stories as s)
),

gaps as (
    select
        day,
        lead(day) over (partition by file order by day) - day as days_to_next
    from busy_days
)

select distinct day + unnest(range(if(days_to_next <= 31, days_to_next, 1)))::integer as day
from gaps
order by all
