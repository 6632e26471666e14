-- One row is a numeral in the prose of an announcement or a story.
--
-- storage: view
-- source: announcement or story.
-- document_id: The id of the announcement or story.
-- part: title, alerts or body.
-- offset_start: Where it starts in that part, in characters from 0.
-- offset_end: Where it ends.
-- numeral: The numeral as written.
-- category: What kind of number it is.
-- p_claim: The probability that it is part of a claim about the future.
-- is_claim: Whether it counts as a claim.
-- model_id: The claims model that decided.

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
    model_id
from stored.numerals
