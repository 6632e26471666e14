-- One row is a story with a RIC of the exchange: its time, its tickers, and whether it is kept.

with folded as (
    select
        story_id,
        min(year) as year,
        min(event_at) as published_at,
        bool_or(upper(language) = upper(getvariable('language'))) as in_language,
        bool_or(list_contains(string_split(products, ' '), 'TEST')) as is_test,
        list_distinct(flatten(list(string_split(upper(rics), ' ')))) as rics
    from candidate_events
    group by story_id
),

story_rics as (
    select
        story_id,
        (published_at at time zone getvariable('zone'))::date as local_date,
        unnest(rics) as ric
    from folded
),

story_tickers as (
    select
        story_id,
        local_date,
        left(ric, -length(getvariable('suffix'))) as ticker
    from story_rics
    where ends_with(ric, upper(getvariable('suffix'))) and not starts_with(ric, '.')
),

kept_tickers as (
    select
        s.story_id,
        list_sort(list(distinct s.ticker)) as tickers
    from story_tickers as s
    left join universe as u
        on
            s.ticker = u.ticker
            and s.local_date between coalesce(u.from_date, '0001-01-01') and coalesce(u.to_date, '9999-12-31')
    where u.ticker is not null or not exists (select 1 from universe)
    group by s.story_id
)

select
    f.story_id,
    f.year,
    f.published_at,
    k.tickers,
    len(list_filter(f.rics, lambda ric: regexp_matches(ric, '^\w+\.\w+$'))) as company_count,  -- noqa: RF02
    case
        when f.story_id not in (select t.story_id from story_tickers as t) then 'no_exchange_ticker'
        when f.is_test then 'test_story'
        when f.in_language is not true then 'other_language'
        when k.tickers is null then 'outside_universe'
        else 'kept'
    end as outcome
from folded as f
left join kept_tickers as k on f.story_id = k.story_id
