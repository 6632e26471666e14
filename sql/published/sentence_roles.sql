-- One row is a story sentence, with its role towards one candidate announcement.
--
-- storage: view
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- story_sentence: The story's sentence, numbered from 0.
-- story_part: The part of the story that holds the sentence: title, body, or alerts (joined by blank lines).
-- story_start: Where it starts in that part, in characters from 0.
-- story_end: Where it ends.
-- role: reported (from the announcement), background, analysis or other.

select
    announcement_id,
    story_id,
    story_sentence,
    story_part,
    story_start,
    story_end,
    role
from stored.pair_sentences
