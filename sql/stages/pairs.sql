-- One row is an announcement and a story that share a ticker within the lag window.
-- Lag is a difference of epochs, so clock changes do not touch it. Time is cut into buckets as long as the window
-- and the bucket is part of the join's key, which keeps a busy ticker from being compared with itself in full.

with announced as (
    select
        announcement_id,
        released_at,
        unnest(tickers) as ticker
    from announcements
),

announced_buckets as (
    select
        *,
        floor(epoch(released_at) / getvariable('window_seconds')) + unnest([-1, 0, 1]) as bucket
    from announced
),

reported as (
    select
        story_id,
        published_at,
        unnest(tickers) as ticker,
        floor(epoch(published_at) / getvariable('window_seconds')) as bucket
    from stories
),

paired as (
    select
        a.announcement_id,
        s.story_id,
        a.released_at,
        s.published_at,
        list_sort(list(a.ticker)) as tickers,
        floor(epoch(s.published_at) - epoch(a.released_at))::bigint as lag_seconds
    from announced_buckets as a
    inner join reported as s on a.ticker = s.ticker and a.bucket = s.bucket
    where abs(epoch(s.published_at) - epoch(a.released_at)) <= getvariable('window_seconds')
    group by a.announcement_id, s.story_id, a.released_at, s.published_at
)

select
    *,
    row_number() over candidates as story_order,
    lag_seconds - lag(lag_seconds) over candidates as previous_gap_seconds,
    lead(lag_seconds) over candidates - lag_seconds as next_gap_seconds
from paired
window candidates as (partition by announcement_id order by published_at, story_id)
order by announcement_id, story_id
