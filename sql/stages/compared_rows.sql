-- One row is a listing's row, of any year, whose id this year's listings use, beside the first use of that id.
-- It is the same announcement if it lies within a day of that one and shares its time, title or a ticker.

with uses as (
    select
        *,
        row_number() over (order by year, file, line, announcement_id, released_at, tickers, title) as row_id
    from listing_rows
    where announcement_id in (
        select own.announcement_id from listing_rows as own
        where own.year = getvariable('year')
    )
),

first_uses as (
    select *
    from uses
    qualify row_number() over (partition by announcement_id order by year, released_at, row_id) = 1
),

compared as (
    select
        u.*,
        f.year as first_year,
        case
            when z.announcement_id is not null
                then format(
                    'id {} is {} without its leading zeros, as Excel saves it', u.announcement_id, z.announcement_id
                )
            when
                epoch(u.released_at) - epoch(f.released_at) not between -86400 and 86400
                or (
                    u.released_at = f.released_at or u.title = f.title or list_has_any(u.tickers, f.tickers)
                ) is not true
                then format(
                    'id {} is reused: {}, line {}, gives it to an announcement by {} at {} UTC',
                    u.announcement_id, f.file, f.line, f.tickers[1], strftime(f.released_at, '%Y-%m-%d %H:%M')
                )
        end as reason
    from uses as u
    inner join first_uses as f on u.announcement_id = f.announcement_id
    left join first_uses as z
        on
            starts_with(z.announcement_id, '0')
            and u.announcement_id = ltrim(z.announcement_id, '0')
            and u.released_at = z.released_at
            and u.tickers = z.tickers
    qualify row_number() over (partition by u.row_id order by z.announcement_id) = 1
)

select
    *,
    row_number() over (
        partition by announcement_id order by reason is not null asc, year asc, file desc, row_id asc
    ) as precedence
from compared
