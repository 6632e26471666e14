-- One row is one annotator's current judgement of a pair. A null flag was not judged.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- annotator: Who judged.
-- is_link: Whether the story carries information from the announcement.
-- is_first: Whether the story is the first to carry some of that information.
-- is_back: Whether the story also gives background that was public before.
-- is_anly: Whether the story also adds analysis or comment.
-- is_digest: Whether the story is a digest of snippets about many companies.
-- purpose: sample trains and evaluates, held_out only evaluates, and queue only trains.
-- screen: The annotation screen on which it was made.
-- origin: The file or page that it came from.
-- is_excluded: Whether the annotator is left out of training and evaluation.

select
    announcement_id,
    story_id,
    annotator,
    is_link,
    is_first,
    is_back,
    is_anly,
    is_digest,
    purpose,
    screen,
    origin,
    is_excluded
from stored.labels
