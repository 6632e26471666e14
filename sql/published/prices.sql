-- One row is a company's closing price on one day. Where files differ, the one whose name sorts last stands.
--
-- ticker: The bare code; the latest, if the company changed it.
-- date: The trading day.
-- close: The closing price.

with renamed as (
    select
        coalesce(r.ticker, p.ticker) as ticker,
        p.date,
        p.close,
        p.file,
        p.line
    from stored.prices as p
    left join stored.renames as r
        on p.ticker = r.code and p.date < r.changed_on and p.date >= coalesce(r.from_date, '0001-01-01')
)

select
    ticker,
    date,
    arg_max(close, (file, line)) as close
from renamed
group by ticker, date
order by ticker, date
