-- One row is a company's closing price on one day.
--
-- ticker: The bare code.
-- date: The trading day.
-- close: The closing price.

select
    ticker,
    date,
    arg_max(close, (file, line)) as close
from stored.prices
group by ticker, date
order by ticker, date
