-- One row is a story in its final form.
--
-- story_id: The story's key in the news feed.
-- tickers: Bare codes, sorted.
-- published_at: The time of its first event.
-- title: Its last headline, or its first alert if no headline came.
-- body: Its last overwrite and the appends after it.
-- alerts: Its alerts, in order.
-- topics: The feed's topic codes, sorted.
-- deleted: Whether the feed deleted it, as every UPDATE does to the story before it.
-- pnac: The feed's code that an UPDATE shares with the story that it replaces.
-- company_count: The companies, of any exchange, that it is tagged with.
-- year: The year of the dump that it came from.
-- file: The input file, by its path within the dumps.
-- line: The line of that file on which the row starts.

select
    story_id,
    tickers,
    published_at,
    title,
    body,
    alerts,
    topics,
    deleted,
    pnac,
    company_count,
    year,
    file,
    line
from stored.stories
order by published_at, story_id
