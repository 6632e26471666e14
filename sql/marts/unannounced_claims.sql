-- One row is a claim in a linked story whose figure none of the story's announcements gives, such as an analyst's
-- forecast. Left out are digests, and stories with an announcement that has no text to check.
--
-- story_id: The story's key in the news feed.
-- announcement_id: The announcement that the story most probably reports.
-- tickers: The tickers that both have, sorted.
-- published_at: The time of the story's first event.
-- lag_seconds: Story time minus announcement time.
-- story_title: The story's last headline, or its first alert.
-- company_count: The companies that the story is tagged with. With several, the claim may be about another.
-- part: title, body, or alerts (joined by blank lines).
-- part_start: Where the numeral starts in that part, in characters from 0.
-- numeral: The numeral as written.
-- unit: money, percent or number.
-- value: Its value in plain units: dollars, not cents or millions.
-- category: What kind of number it is, by FinNum-3's names, such as money or relative.
-- p_claim: The probability that it is part of a claim about the future.
-- statement: The story's sentence.

with checkable as (
    select l.*
    from links as l
    inner join announcements as a on l.announcement_id = a.announcement_id
    inner join pair_scores as p on l.announcement_id = p.announcement_id and l.story_id = p.story_id
    qualify
        bool_and(a.has_text and not p.is_digest) over (partition by l.story_id)
        and row_number() over (partition by l.story_id order by l.p_link desc, l.announcement_id asc) = 1
),

matched as (
    select
        m.story_id,
        m.story_part,
        m.story_start
    from figure_matches as m
    inner join links as l on m.announcement_id = l.announcement_id and m.story_id = l.story_id
),

-- A sum as plain as $3 million is too weak to be evidence of a link, yet the announcement did give it.
sums as (
    select
        l.story_id,
        n.value
    from numerals as n
    inner join links as l on n.document_id = l.announcement_id
    where n.source = 'announcement' and n.unit = 'money'
)

select
    l.story_id,
    l.announcement_id,
    l.tickers,
    l.published_at,
    l.lag_seconds,
    l.story_title,
    s.company_count,
    c.part,
    c.part_start,
    c.numeral,
    c.unit,
    c.value,
    c.category,
    c.p_claim,
    c.statement
from claims as c
inner join checkable as l on c.document_id = l.story_id
inner join stories as s on c.document_id = s.story_id
anti join matched as m on c.document_id = m.story_id and c.part = m.story_part and c.part_start = m.story_start
anti join repeated_claims as r on c.document_id = r.story_id and c.unit = r.unit and c.value = r.story_value
anti join sums on c.document_id = sums.story_id and c.unit = 'money' and c.value = sums.value
where c.source = 'story'
order by l.published_at, l.story_id, c.part, c.part_start
