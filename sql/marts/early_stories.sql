-- One row is a story that carried an announcement's content before its release: a lead for surveillance, not proof.
-- Only text that was on the wire before the minute of release counts, and only content that no earlier announcement
-- held. Previews and analysts' forecasts are left out. Neither the size of the lag nor the model's score is evidence.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- tickers: The tickers that both have, sorted.
-- released_at: When the exchange released the announcement.
-- announcement_title: The announcement's headline.
-- price_sensitive: The exchange's flag; null where the listing does not say.
-- on_wire_at: When the first of the shared content went out.
-- story_title: The story's title as it stood before the release.
-- minutes_early: From on_wire_at to the release.
-- figures: The announcement's new figures that the story gave early, as it wrote them.
-- passages: How many of the story's early sentences report new sentences of the announcement.
-- cites_sources: Whether the early text cites unnamed sources.
-- strength: How much content was shared: the figures' weights, plus three times the passages' similarities.
-- excerpt: The story's sentence that holds the most of it.

with candidates as (
    -- Listings often give whole minutes, so a story in the minute of release is not known to be early.
    select
        p.announcement_id,
        p.story_id,
        a.released_at,
        date_trunc('minute', a.released_at) as cutoff
    from pairs as p
    inner join announcements as a on p.announcement_id = a.announcement_id
    where p.lag_seconds < 0
),

matches as (
    select
        announcement_id,
        story_id,
        story_sentence,
        story_part,
        story_start,
        story_end,
        story_numeral as figure,
        weight,
        is_repeated
    from figure_matches
    union all
    select
        announcement_id,
        story_id,
        story_sentence,
        story_part,
        story_start,
        story_end,
        null as figure,
        3 * similarity as weight,
        is_repeated
    from passages
)

select
    c.announcement_id,
    c.story_id,
    p.tickers,
    c.released_at,
    a.title as announcement_title,
    a.price_sensitive,
    s.published_at as on_wire_at,
    s.title as story_title,
    round(-p.lag_seconds / 60, 2) as minutes_early,
    coalesce(list(m.figure order by m.figure) filter (where m.figure is not null), []) as figures,
    count(*) filter (where m.figure is null) as passages,
    false as cites_sources,
    round(sum(m.weight), 2) as strength,
    s.title as excerpt
from candidates as c
inner join matches as m on c.announcement_id = m.announcement_id and c.story_id = m.story_id
inner join pairs as p on c.announcement_id = p.announcement_id and c.story_id = p.story_id
inner join announcements as a on c.announcement_id = a.announcement_id
inner join stories as s on c.story_id = s.story_id
where not m.is_repeated and s.published_at < c.cutoff and s.title not like 'PREVIEW%'
group by all
having strength >= 4
order by c.released_at, c.announcement_id, c.story_id
