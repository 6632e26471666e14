-- One row is a forward-looking figure in one of a company's announcements, with what the news made of it.
--
-- ticker: The company's bare code. An announcement under two tickers stands under each.
-- released_at: When the exchange released the announcement.
-- announcement_id: The announcement's id, exactly as in its listing.
-- title: The announcement's headline.
-- part: title or body.
-- part_start: Where the numeral starts in that part, in characters from 0.
-- numeral: The numeral as written.
-- unit: money, percent or number.
-- value: Its value in plain units: dollars, not cents or millions.
-- category: What kind of number it is, by FinNum-3's names, such as money or relative.
-- p_claim: The probability that it is part of a claim about the future.
-- statement: The sentence that holds it.
-- first_claimed_at: When the company first claimed this value in this unit, about anything.
-- story_count: The linked stories that repeated it.
-- first_lag_seconds: The lag of the earliest of them; null if there is none.

with listed as (
    select
        announcement_id,
        released_at,
        title,
        unnest(tickers) as ticker
    from announcements
),

uptake as (
    select
        announcement_id,
        unit,
        value,
        count(*) as story_count,
        min(lag_seconds) as first_lag_seconds
    from repeated_claims
    group by announcement_id, unit, value
)

select
    a.ticker,
    a.released_at,
    a.announcement_id,
    a.title,
    c.part,
    c.part_start,
    c.numeral,
    c.unit,
    c.value,
    c.category,
    c.p_claim,
    c.statement,
    min(a.released_at) over (partition by a.ticker, c.unit, c.value) as first_claimed_at,
    coalesce(u.story_count, 0) as story_count,
    u.first_lag_seconds
from claims as c
inner join listed as a on c.document_id = a.announcement_id
left join uptake as u on c.document_id = u.announcement_id and c.unit = u.unit and c.value = u.value
where c.source = 'announcement'
order by a.ticker asc, a.released_at asc, a.announcement_id asc, c.part desc, c.part_start asc
