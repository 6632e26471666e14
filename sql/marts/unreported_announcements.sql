-- One row is an announcement with no linked story, and whether that means that nobody reported it.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- tickers: Bare codes, sorted.
-- released_at: When the exchange released it.
-- announcement_title: Its headline.
-- price_sensitive: The exchange's flag; null where the listing does not say.
-- has_text: Whether its document gave text. If not, only its title could be matched.
-- reason: not_reported where news is loaded for the 24 hours after the release; otherwise news_partly_loaded, or
--     no_news_loaded for none of the lag window after it; not_scored while a gate holds its pairs or scores back.
-- candidate_stories: The stories about its company within the lag window.
-- best_p_link: The highest probability of a link among them.

with unlinked as (
    select
        a.*,
        timezone('UTC', a.released_at)::date as day
    from announcements as a
    where a.announcement_id not in (select l.announcement_id from links as l)
),

news_after as (
    select
        d.day,
        count(n.day) as window_days,
        count(*) filter (where n.day <= d.day + 1) = 2 as covers_24_hours
    from (select distinct day from unlinked) as d
    cross join settings as s
    left join news_days as n on n.day between d.day and d.day + ceil(s.window_seconds / 86400)::integer
    group by d.day
),

candidates as (
    select
        announcement_id,
        count(*) as stories
    from pairs
    group by announcement_id
),

without_candidates as (
    select
        u.announcement_id,
        u.released_at,
        u.day,
        unnest(u.tickers) as ticker
    from unlinked as u
    anti join candidates as c on u.announcement_id = c.announcement_id
),

news as (
    select
        published_at,
        timezone('UTC', published_at)::date as day,
        unnest(tickers) as ticker
    from stories
),

-- While a gate holds pairs back, a story of that day or the next is loaded but is no candidate.
unpaired as (
    select distinct w.announcement_id
    from without_candidates as w
    inner join news as n on w.ticker = n.ticker and n.day between w.day and w.day + 1
    where abs(epoch(n.published_at) - epoch(w.released_at)) <= (select s.window_seconds from settings as s)
),

scores as (
    select
        announcement_id,
        count(*) as stories,
        max(p_link) as best_p_link
    from pair_scores
    group by announcement_id
)

select
    u.announcement_id,
    u.tickers,
    u.released_at,
    u.title as announcement_title,
    u.price_sensitive,
    u.has_text,
    case
        when n.window_days = 0 then 'no_news_loaded'
        when c.stories > coalesce(s.stories, 0) or p.announcement_id is not null then 'not_scored'
        when not n.covers_24_hours then 'news_partly_loaded'
        else 'not_reported'
    end as reason,
    coalesce(c.stories, 0) as candidate_stories,
    s.best_p_link
from unlinked as u
inner join news_after as n on u.day = n.day
left join candidates as c on u.announcement_id = c.announcement_id
left join unpaired as p on u.announcement_id = p.announcement_id
left join scores as s on u.announcement_id = s.announcement_id
order by u.released_at, u.announcement_id
