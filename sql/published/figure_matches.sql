-- One row is a figure in a story that a candidate announcement also gives, by value.
--
-- storage: view
-- announcement_id: The announcement's id, exactly as in its listing.
-- story_id: The story's key in the news feed.
-- story_sentence: The story's sentence, numbered from 0.
-- story_part: The part of the story that holds the numeral: title, body, or alerts (joined by blank lines).
-- story_start: Where it starts in that part, in characters from 0.
-- story_end: Where it ends.
-- announcement_part: The part of the announcement that holds the numeral: title, body, or alerts (joined by blank
--     lines).
-- announcement_start: Where it starts in that part, in characters from 0.
-- announcement_end: Where it ends.
-- story_numeral: The numeral as the story wrote it.
-- announcement_numeral: The numeral as the announcement wrote it.
-- unit: money, percent or number.
-- story_value: The story's value in plain units: dollars, not cents or millions.
-- announcement_value: The announcement's value in the same units.
-- is_exact: True if the story gave the value exactly, false if it rounded it.
-- is_repeated: Whether the announcement's sentence was already in an earlier announcement of the company.
-- weight: How unlikely the match is by chance: about the figure's significant digits.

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
    story_numeral,
    announcement_numeral,
    unit,
    story_value,
    announcement_value,
    is_exact,
    is_repeated,
    weight
from stored.figure_matches
where is_shown
