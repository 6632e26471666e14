-- One row is an announcement, with the earliest story that reported it. The story's columns are null if none did.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- tickers: Bare codes, sorted.
-- released_at: When the exchange released it.
-- announcement_title: Its headline.
-- price_sensitive: The exchange's flag; null where the listing does not say.
-- story_id: The earliest linked story.
-- published_at: The time of that story's first event.
-- story_title: That story's title.
-- minutes_to_first_report: From the release to that story; negative if the story came first.
-- minutes_to_first_report_after_release: From the release to the earliest linked story that did not come before it.
-- linked_stories: How many stories reported it.

with reports as (
    select
        announcement_id,
        arg_min({ 'id': story_id, 'time': published_at, 'title': story_title }, (published_at, story_id)) as story,
        min(lag_seconds) as lag_seconds,
        min(lag_seconds) filter (where lag_seconds >= 0) as lag_after_release_seconds,
        count(*) as linked_stories
    from links
    group by announcement_id
)

select
    a.announcement_id,
    a.tickers,
    a.released_at,
    a.title as announcement_title,
    a.price_sensitive,
    r.story.id as story_id,
    r.story.time as published_at,
    r.story.title as story_title,
    round(r.lag_seconds / 60, 2) as minutes_to_first_report,
    round(r.lag_after_release_seconds / 60, 2) as minutes_to_first_report_after_release,
    coalesce(r.linked_stories, 0) as linked_stories
from announcements as a
left join reports as r on a.announcement_id = r.announcement_id
order by a.released_at, a.announcement_id
