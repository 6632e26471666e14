-- One row is a day on which the exchange trades, from a month before the first announcement to a month after the last.
-- These are the weekdays, less the ASX's regular holidays (in Sydney's zone only), less any day that `prices` lacks
-- although it has five companies or more on three days of the week before and of the week after.
--
-- day: The date, in the exchange's zone.
-- day_number: Counts trading days from 1, so that an event window is a difference of these.
-- opens_at: When normal trading starts.
-- closes_at: When it ends.

with span as (
    select
        timezone('UTC', min(released_at))::date - 31 as first_day,
        timezone('UTC', max(released_at))::date + 31 as last_day
    from announcements
),

days as (
    select first_day + unnest(range(last_day - first_day + 1))::integer as day
    from span
),

-- Easter is the Sunday after the paschal full moon, whose date repeats every 19 years from 1900 to 2199.
moons as (
    select
        day,
        make_date(year(day), 3, 21)
        + [24, 13, 2, 21, 10, 28, 18, 7, 26, 15, 4, 23, 12, 1, 20, 9, 27, 17, 6][year(day) % 19 + 1] as full_moon
    from days
),

asx_holidays as (
    select day
    from moons
    where
        day - (full_moon + 7 - dayofweek(full_moon)::integer) in (-2, 1)
        or strftime(day, '%m-%d') in ('01-01', '01-26', '04-25', '12-25', '12-26')
        -- New Year's Day, Australia Day, Christmas Day and Boxing Day move off a weekend. Anzac Day does not.
        or strftime(day, '%m-%d %a') in (
            '01-02 Mon', '01-03 Mon', '01-27 Mon', '01-28 Mon', '12-27 Mon', '12-27 Tue', '12-28 Mon', '12-28 Tue'
        )
        -- The sovereign's birthday.
        or (strftime(day, '%m %a') = '06 Mon' and dayofmonth(day) between 8 and 14)
),

priced_days as (
    select
        d.day,
        count(p.ticker) as companies
    from days as d
    left join prices as p on d.day = p.date
    group by d.day
),

closures as (
    select day
    from priced_days
    qualify
        companies = 0
        and count_if(companies >= 5) over (order by day rows between 7 preceding and current row) >= 3
        and count_if(companies >= 5) over (order by day rows between current row and 7 following) >= 3
)

select
    d.day,
    row_number() over (order by d.day) as day_number,
    timezone(s.zone, d.day + s.opens_at) as opens_at,
    timezone(s.zone, d.day + s.closes_at) as closes_at
from days as d
cross join settings as s
where
    isodow(d.day) <= 5
    and d.day not in (select c.day from closures as c)
    and not (s.zone = 'Australia/Sydney' and d.day in (select h.day from asx_holidays as h))
order by d.day
