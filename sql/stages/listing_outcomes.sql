-- One row is a row of this year's listings, with its tickers in the universe and what becomes of it.

with this_year as (
    select
        *,
        (released_at at time zone getvariable('zone'))::date as local_date
    from listing_rows
    where year = getvariable('year')
),

row_tickers as (
    select
        announcement_id,
        local_date,
        unnest(tickers) as ticker
    from this_year
),

kept_tickers as (
    select
        r.announcement_id,
        list_sort(list(distinct r.ticker)) as tickers
    from row_tickers as r
    left join universe as u
        on
            r.ticker = u.ticker
            and r.local_date between coalesce(u.from_date, '0001-01-01') and coalesce(u.to_date, '9999-12-31')
    where u.ticker is not null or not exists (select 1 from universe)
    group by r.announcement_id
)

select
    t.* replace (k.tickers as tickers),
    case
        when
            t.announcement_id in (
                select e.announcement_id from listing_rows as e
                where e.year < getvariable('year')
            )
            then 'duplicate'
        when row_number() over (partition by t.announcement_id order by t.file desc, t.line desc) > 1 then 'duplicate'
        when k.tickers is null then 'outside_universe'
        else 'kept'
    end as outcome
from this_year as t
left join kept_tickers as k on t.announcement_id = k.announcement_id
