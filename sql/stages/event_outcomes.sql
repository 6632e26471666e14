-- One row counts the events of one of this year's files that had one outcome.

with outcomes as (
    select
        e.file,
        if(e.is_duplicate and s.outcome = 'kept', 'duplicate', s.outcome) as outcome
    from ordered_events as e
    inner join story_outcomes as s on e.story_id = s.story_id
    where e.year = getvariable('year')
    union all
    select
        file,
        'no_exchange_ticker' as outcome
    from events
    where year = getvariable('year') and story_id not in (select s.story_id from story_outcomes as s)
)

select
    file,
    outcome,
    count(*) as row_count
from outcomes
group by file, outcome
order by file, outcome
