-- One row is an announcement or story with a ticker in the universe, if there is a universe.
-- A company that changed its code goes by its latest, so that its documents pair across the change.

with written as (
    select
        id,
        (tagged_at at time zone getvariable('zone'))::date as day,
        unnest(codes) as code
    from tagged
),

renamed as (
    select
        w.*,
        coalesce(r.ticker, w.code) as ticker
    from written as w
    left join renames as r
        on w.code = r.code and w.day < r.changed_on and w.day >= coalesce(r.from_date, '0001-01-01')
),

periods as (
    select
        ticker,
        coalesce(from_date, '0001-01-01') as from_date,
        coalesce(to_date, '9999-12-31') as to_date
    from universe
),

-- The universe may know a company by any code that it has had.
members as (
    select * from periods
    union all
    select
        r.ticker,
        p.from_date,
        p.to_date
    from periods as p
    inner join renames as r on p.ticker = r.code and p.from_date < r.changed_on
)

select
    r.id,
    list_sort(list(distinct r.ticker)) as tickers
from renamed as r
left join members as m on r.ticker = m.ticker and r.day between m.from_date and m.to_date
where m.ticker is not null or not exists (select 1 from universe)
group by r.id
