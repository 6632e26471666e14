-- One row is a pair's result.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- p_link: The probability that the story carries information from the announcement.
-- p_first: The probability that the story is the first to carry some of that information.
-- p_back: The probability that the story also gives background that was public before.
-- p_anly: The probability that the story also adds analysis or comment.
-- is_link: Whether p_link is at least 0.5.
-- is_first: Whether p_first is at least 0.5.
-- is_back: Whether p_back is at least 0.5.
-- is_anly: Whether p_anly is at least 0.5.
-- model_id: The model that gave these scores. It says `starter` where no labels were behind a task.

select
    announcement_id,
    story_id,
    p_link,
    p_first,
    p_back,
    p_anly,
    is_link,
    is_first,
    is_back,
    is_anly,
    model_id
from stored.pair_scores
