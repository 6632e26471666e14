-- One row is a row of this year's listings, with the reason to reject it, or else what becomes of it.

select
    r.file,
    r.line,
    r.reason,
    case
        when r.precedence > 1 then 'duplicate'
        when k.tickers is null then 'outside_universe'
        else 'kept'
    end as outcome
from compared_rows as r
left join kept_tickers as k on r.announcement_id = k.id
where r.year = getvariable('year')
