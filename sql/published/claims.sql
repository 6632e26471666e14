-- One row is a numeral that is part of a claim about the future, in any part of an announcement or a story.
--
-- source: announcement or story.
-- document_id: The id of the announcement or story.
-- part: title, body, or alerts (joined by blank lines).
-- part_start: Where it starts in that part, in characters from 0.
-- part_end: Where it ends.
-- numeral: The numeral as written.
-- unit: money, percent or number.
-- value: Its value in plain units: dollars, not cents or millions.
-- category: What kind of number it is, by FinNum-3's names, such as money or relative.
-- p_claim: The probability that it is part of a claim about the future.
-- statement: The sentence that holds it.
-- model_id: The claims model that decided. It says `starter` where none was trained.

select
    source,
    document_id,
    part,
    offset_start as part_start,
    offset_end as part_end,
    numeral,
    unit,
    value,
    category,
    p_claim,
    statement,
    model_id
from stored.numerals
where is_claim
order by source, document_id, sentence, offset_start
