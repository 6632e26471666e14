-- One row is an announcement, with the trading session that could first react to it and the company's other
-- announcements that would confound an event study.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- tickers: Bare codes, sorted.
-- released_at: When the exchange released it.
-- local_time: The same, on the exchange's clock.
-- price_sensitive: The exchange's flag; null where the listing does not say.
-- session: pre_open, trading, after_close, or closed on a weekend or holiday.
-- event_date: Day 0: the first trading day that closes after the release.
-- confounders: How many other announcements share a ticker and have an event date within one trading day.
-- same_day_confounders: Those of them that have the same event date.
-- sensitive_confounders: Those of them that are flagged as price sensitive.
-- confounder_ids: Their ids, sorted.

with dated as (
    select
        a.announcement_id,
        a.tickers,
        a.released_at,
        timezone((select s.zone from settings as s), a.released_at) as local_time,
        a.price_sensitive,
        t.day as event_date,
        t.day_number,
        t.opens_at
    from announcements as a
    asof left join trading_days as t on a.released_at < t.closes_at
),

by_ticker as (
    select
        announcement_id,
        price_sensitive,
        day_number,
        unnest(tickers) as ticker
    from dated
),

event_windows as (
    select
        announcement_id,
        ticker,
        day_number,
        day_number + unnest([-1, 0, 1]) as nearby_day_number
    from by_ticker
),

neighbours as (
    select distinct
        own.announcement_id,
        other.announcement_id as other_id,
        other.price_sensitive,
        other.day_number = own.day_number as is_same_day
    from event_windows as own
    inner join by_ticker as other on own.ticker = other.ticker and own.nearby_day_number = other.day_number
    where own.announcement_id != other.announcement_id
),

confounded as (
    select
        announcement_id,
        count(*) as confounders,
        count(*) filter (where is_same_day) as same_day_confounders,
        count(*) filter (where price_sensitive) as sensitive_confounders,
        list_sort(list(other_id)) as confounder_ids
    from neighbours
    group by announcement_id
)

select
    d.announcement_id,
    d.tickers,
    d.released_at,
    d.local_time,
    d.price_sensitive,
    case
        when d.released_at >= d.opens_at then 'trading'
        when d.local_time::date = d.event_date then 'pre_open'
        when d.local_time::date in (select t.day from trading_days as t) then 'after_close'
        else 'closed'
    end as session, -- noqa: RF04
    d.event_date,
    coalesce(c.confounders, 0) as confounders,
    coalesce(c.same_day_confounders, 0) as same_day_confounders,
    coalesce(c.sensitive_confounders, 0) as sensitive_confounders,
    coalesce(c.confounder_ids, []) as confounder_ids
from dated as d
left join confounded as c on d.announcement_id = c.announcement_id
order by d.released_at, d.announcement_id
