-- One row is an event of a kept story.
--
-- storage: view
-- story_id: The story's key in the news feed.
-- event_at: When it went out on the wire.
-- event_type: ALERT, HEADLINE, STORY_TAKE_OVERWRITE, STORY_TAKE_APPEND or DELETE.
-- headline: The headline or alert that it carried.
-- take: The body text that it carried.
-- file: The input file, by its path within the dumps.
-- line: The line of that file on which the row starts.

select
    story_id,
    event_at,
    event_type,
    headline,
    take,
    file,
    line
from stored.story_events
