-- One row is a story sentence and the announcement sentence that it reports.
--
-- storage: view
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- story_sentence: The story's sentence, numbered from 0.
-- story_part: The part of the story that holds the sentence: title, body, or alerts (joined by blank lines).
-- story_start: Where it starts in that part, in characters from 0.
-- story_end: Where it ends.
-- announcement_part: The part of the announcement that holds the sentence: title, body, or alerts (joined by blank
--     lines).
-- announcement_start: Where it starts in that part, in characters from 0.
-- announcement_end: Where it ends.
-- similarity: The share of the story sentence that is found there, from 0 to 1.
-- is_repeated: Whether the announcement's sentence was already in an earlier announcement of the company.
-- kind: verbatim or reworded.

select
    announcement_id,
    story_id,
    story_sentence,
    story_part,
    story_start,
    story_end,
    announcement_part,
    announcement_start,
    announcement_end,
    similarity,
    is_repeated,
    passage as kind
from stored.pair_sentences
where passage is not null
