-- One row is a pair's scores as one publish gave them, with the rows that they came from. A publish adds the pairs
-- of each week in which a score changed, and no row is ever removed.
--
-- storage: view
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- p_link: The probability that the story carries information from the announcement.
-- p_first: The probability that the story is the first to carry some of that information.
-- p_back: The probability that the story also gives background that was public before.
-- p_anly: The probability that the story also adds analysis or comment.
-- model_id: The model that gave these scores; see `models`.
-- run_id: The run that published them; see `runs`.
-- published_at: When it did.
-- announcement_file: The announcement's listing, by its path within the dumps.
-- announcement_line: The line of the listing on which its row starts.
-- announcement_file_sha256: The SHA-256 that the listing had then.
-- document: The announcement's document, by its path within the dumps.
-- story_file: The file that holds the story's first event.
-- story_line: The line of that file on which the event starts.
-- story_file_sha256: The SHA-256 that the file had then.

select
    scores.announcement_id,
    scores.story_id,
    scores.p_link,
    scores.p_first,
    scores.p_back,
    scores.p_anly,
    scores.model_id,
    getvariable('run_id') as run_id,
    getvariable('published_at')::timestamptz as published_at,
    announcements.file as announcement_file,
    announcements.line as announcement_line,
    listings.sha256 as announcement_file_sha256,
    announcements.document,
    stories.file as story_file,
    stories.line as story_line,
    feeds.sha256 as story_file_sha256
from added.pair_scores as scores
left join announcements on scores.announcement_id = announcements.announcement_id
left join stories on scores.story_id = stories.story_id
left join input_files as listings on announcements.file = listings.file
left join input_files as feeds on stories.file = feeds.file
