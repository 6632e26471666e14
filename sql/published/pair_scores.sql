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
-- is_digest: Whether the story is a digest about many companies, in which only the passage about this one counts.
-- model_id: The model that gave these scores. It says `starter` where no labels were behind a task.

select
    s.announcement_id,
    s.story_id,
    s.p_link,
    s.p_first,
    s.p_back,
    s.p_anly,
    s.is_link,
    s.is_first,
    s.is_back,
    s.is_anly,
    f.digest = 1 as is_digest,
    s.model_id
from stored.pair_scores as s
left join stored.pair_features as f on s.announcement_id = f.announcement_id and s.story_id = f.story_id
order by s.announcement_id, s.story_id
