-- One row is a numeral in the prose of an announcement's text or a story's body. Those of titles and alerts are in
-- headline_numerals.
--
-- storage: view
-- source: announcement or story.
-- document_id: The id of the announcement or story.
-- part: Always body, so that this table and headline_numerals have the same columns.
-- offset_start: Where it starts in announcement_texts.text or stories.body, in characters from 0.
-- offset_end: Where it ends.
-- numeral: The numeral as written.
-- category: What kind of number it is, by FinNum-3's names, such as money, relative or date.
-- p_claim: The probability that it is part of a claim about the future.
-- is_claim: Whether p_claim reaches the threshold, 0.5 by default.
-- model_id: The claims model that decided. It says `starter` where none was trained.
-- unit: money, percent, number, date or code.
-- value: Its value in plain units: dollars, not cents or millions.

select
    source,
    document_id,
    part,
    offset_start,
    offset_end,
    numeral,
    category,
    p_claim,
    is_claim,
    model_id,
    unit,
    value
from stored.numerals
where part = 'body'
