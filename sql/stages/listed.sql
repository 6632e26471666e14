-- One row is a kept announcement, with where its document lies if it came with one.

select
    m.* exclude (codes),  -- noqa: RF02
    k.tickers
from merged_rows as m
inner join kept_tickers as k on m.announcement_id = k.id
