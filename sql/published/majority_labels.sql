-- One row is a labelled pair, settled by the majority of the annotators who are not excluded. A tie is null.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- is_link: Whether most say that the story carries information from the announcement.
-- is_first: Whether most say that the story is the first to carry some of that information.
-- is_back: Whether most say that the story also gives background that was public before.
-- is_anly: Whether most say that the story also adds analysis or comment.
-- is_digest: Whether most say that the story is a digest.
-- purpose: sample trains and evaluates, held_out only evaluates, and queue only trains.
-- annotators: How many judged the pair.

select
    announcement_id,
    story_id,
    is_link,
    is_first,
    is_back,
    is_anly,
    is_digest,
    purpose,
    annotators
from stored.majority_labels
