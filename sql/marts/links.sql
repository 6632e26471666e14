-- One row is a story that carries information from an announcement, with both titles and times.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- tickers: The tickers that both have, sorted.
-- released_at: When the exchange released the announcement.
-- announcement_title: The announcement's headline.
-- price_sensitive: The exchange's flag; null where the listing does not say.
-- published_at: The time of the story's first event.
-- story_title: The story's last headline, or its first alert.
-- lag_seconds: Story time minus announcement time.
-- p_link: The probability that the story carries information from the announcement.
-- p_first: The probability that the story is the first to carry some of that information.
-- p_back: The probability that the story also gives background that was public before.
-- p_anly: The probability that the story also adds analysis or comment.
-- is_first: Whether p_first is at least 0.5.
-- is_back: Whether p_back is at least 0.5.
-- is_anly: Whether p_anly is at least 0.5.
-- is_digest: Whether the story is a digest about many companies.
-- model_id: The model that gave these scores.

select
    a.announcement_id,
    s.story_id,
    p.tickers,
    a.released_at,
    a.title as announcement_title,
    a.price_sensitive,
    s.published_at,
    s.title as story_title,
    p.lag_seconds,
    scores.p_link,
    scores.p_first,
    scores.p_back,
    scores.p_anly,
    scores.is_first,
    scores.is_back,
    scores.is_anly,
    scores.is_digest,
    scores.model_id
from pair_scores as scores
inner join pairs as p on scores.announcement_id = p.announcement_id and scores.story_id = p.story_id
inner join announcements as a on scores.announcement_id = a.announcement_id
inner join stories as s on scores.story_id = s.story_id
where scores.is_link
order by a.released_at, a.announcement_id, s.published_at, s.story_id
